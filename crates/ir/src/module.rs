use crate::image::{ImageAccess, ImageShape};
use crate::{Arena, Block, Expr, ExprKind, Format, Id, Space, StmtKind, TypeId, Types, walk_stmts};
use clport_source::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub type FunctionId = Id<Function>;
pub type GlobalId = Id<Global>;
pub type VarId = Id<Var>;

/// How the name of a local array starts that the work-group functions pass their values through.
pub const WORK_GROUP_SCRATCH: &str = "work_group_";

/// One compiled source. No function calls itself, however indirectly.
#[derive(Clone, Debug)]
pub struct Module {
    pub types: Types,
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
    pub kernels: Vec<Kernel>,
    /// One whose parameters are understood is among `kernels` too, for a native driver to run.
    pub refused: Vec<Refused>,
    /// The globals in `Space::Global`: they keep their values from one launch to the next, and all kernels
    /// share them. Clones of a module share the list, by which a device knows them for one program.
    pub variables: Arc<[GlobalId]>,
    pub formats: Vec<Format>,
    /// `-cl-fast-relaxed-math` was given.
    pub fast_math: bool,
    /// The source's asynchronous copies, and the barriers that are its `wait_group_events`.
    pub group_copies: Vec<GroupCopy>,
    pub waits: Vec<Span>,
    /// The least alignment that a `typedef` gives a type in place of a greater one.
    pub loosest_alignment: Option<u32>,
    /// By where a name starts in the source. `None` for a macro that is no constant. Each kernel's copy of
    /// the module shares it.
    pub named_constants: Arc<FxHashMap<(FileId, u32), Option<NamedConstant>>>,
}

/// A kernel that needs something which we lack.
#[derive(Clone, Debug)]
pub struct Refused {
    pub kernel: String,
    pub error: Diagnostic,
}

/// A call of `async_work_group_copy`.
#[derive(Clone, Debug)]
pub struct GroupCopy {
    pub span: Span,
    /// The waits that may be given its event. `None` if any may.
    pub awaited_by: Option<Vec<Span>>,
}

/// One use of a macro or an enumerator. The IR has only its value.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedConstant {
    pub name: Arc<str>,
    pub scalar: crate::Scalar,
    pub bits: u64,
}

/// A `__constant`, `__global` or `__local` variable, wherever it was declared. String literals too.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub space: Space,
    pub ty: TypeId,
    /// A folded expression, which may hold addresses of other globals. With none, a `__global` starts as zeros.
    pub init: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// Parameters are variables: they may be assigned to, and have their address taken.
    pub params: Vec<VarId>,
    pub result: TypeId,
    pub vars: Arena<Var>,
    pub body: Block,
    /// It changes nothing but its own variables, so an expression may call it.
    pub pure: bool,
    /// It is ours, not the user's: its name is as in `sin_f32`, and its spans are `Span::NONE`.
    pub library: bool,
    /// The lines of the comment above it.
    pub comment: Vec<String>,
    pub span: Span,
}

/// A variable in private memory.
#[derive(Clone, Debug)]
pub struct Var {
    /// Shared, since passes copy whole functions.
    pub name: Arc<str>,
    pub ty: TypeId,
    /// The compiler made it, so a later pass may fold it away.
    pub temporary: bool,
    pub span: Span,
}

/// What a host must know to launch a function.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub name: String,
    pub function: FunctionId,
    /// One for each parameter of the function.
    pub params: Vec<Parameter>,
    pub required_group_size: Option<[u32; 3]>,
    pub required_sub_group_size: Option<u32>,
    /// The local size need not divide the global size: the last groups are then smaller.
    pub takes_remainders: bool,
    /// As `CL_KERNEL_ATTRIBUTES` gives them: `reqd_work_group_size(8,1,1) vec_type_hint(float4)`.
    pub attributes: String,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// As the source has it: `__global const real *`.
    pub type_name: String,
    pub kind: ParameterKind,
    pub declared: Declared,
    pub span: Span,
}

/// A parameter as `clGetKernelArgInfo` describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declared {
    /// Where a pointer points. `Global` for an image, and `Private` for a value.
    pub space: Space,
    /// With typedefs kept, and no qualifiers: `real*`, `uint*`, `struct s*`, `image2d_t`.
    pub type_name: String,
    /// Only a pointer has these three. What is `__constant` is `const`.
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    /// A `__global` or `__constant` pointer.
    Buffer {
        element: TypeId,
        is_const: bool,
    },
    Local {
        element: TypeId,
    },
    Value(TypeId),
    /// In the function, a `__global uint *` to the layout of [`crate::image`].
    Image {
        shape: ImageShape,
        access: ImageAccess,
    },
    /// In the function, a `U32` of the bits in [`crate::image::sampler`].
    Sampler,
}

impl Module {
    pub fn new(address_bits: u32) -> Self {
        Module {
            types: Types::new(address_bits),
            globals: Arena::default(),
            functions: Arena::default(),
            kernels: Vec::new(),
            refused: Vec::new(),
            variables: Arc::new([]),
            formats: Vec::new(),
            fast_math: false,
            group_copies: Vec::new(),
            waits: Vec::new(),
            loosest_alignment: None,
            named_constants: Arc::default(),
        }
    }

    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// Fails with the reason if the kernel of this name is refused.
    pub fn check_supported(&self, kernel: &str) -> Result<(), Diagnostic> {
        let refused = self.refused.iter().find(|it| it.kernel == kernel);
        refused.map_or(Ok(()), |it| Err(it.error.clone()))
    }

    /// The refused kernels whose parameters are not understood.
    pub fn unread_kernels(&self) -> impl Iterator<Item = &Refused> {
        self.refused.iter().filter(|it| self.kernel(&it.kernel).is_none())
    }

    pub fn first_supported(&self) -> Option<&Kernel> {
        self.kernels.iter().find(|it| self.check_supported(&it.name).is_ok())
    }

    /// Whether some kernel is refused, and none is left.
    pub fn is_all_refused(&self) -> bool {
        !self.refused.is_empty() && self.first_supported().is_none()
    }

    /// Where a place is; `None` for a value.
    pub fn space_of(&self, place: &Expr) -> Option<Space> {
        match &place.root().kind {
            ExprKind::Var(_) => Some(Space::Private),
            ExprKind::Global(global) => Some(self.globals[*global].space),
            ExprKind::Deref(pointer) => Some(self.types.pointee(pointer.ty)?.0),
            _ => None,
        }
    }
}

impl Kernel {
    pub fn sub_group_size(&self) -> u32 {
        self.required_sub_group_size.unwrap_or(crate::sub_group::USUAL_SIZE)
    }
}

impl Function {
    pub fn new(name: impl Into<String>, result: TypeId) -> Self {
        Function {
            name: name.into(),
            params: Vec::new(),
            result,
            vars: Arena::default(),
            body: Vec::new(),
            pure: false,
            library: false,
            comment: Vec::new(),
            span: Span::NONE,
        }
    }

    /// Adds a parameter, and gives the place that names it.
    pub fn add_param(&mut self, name: &str, ty: TypeId) -> Expr {
        let var = self.vars.add(Var { temporary: false, ..Var::temporary(name, ty) });
        self.params.push(var);
        Expr::var(var, ty)
    }

    /// Whether the body deserves [`Function::pure`], given that flag on the functions it calls.
    pub fn body_is_pure(&self, functions: &Arena<Function>) -> bool {
        let mut pure = true;
        walk_stmts(&self.body, &mut |stmt| {
            pure &= match &stmt.kind {
                StmtKind::Assign(place, _) => matches!(place.root().kind, ExprKind::Var(_)),
                StmtKind::Call { function, .. } => functions[*function].pure,
                StmtKind::Atomic { .. } | StmtKind::Printf { .. } => false,
                StmtKind::Barrier(_) | StmtKind::Fence(..) => false,
                StmtKind::SubGroup { .. } => false,
                _ => true,
            }
        });
        pure
    }
}

impl Var {
    pub fn temporary(name: &str, ty: TypeId) -> Self {
        Var { name: name.into(), ty, temporary: true, span: Span::NONE }
    }
}
