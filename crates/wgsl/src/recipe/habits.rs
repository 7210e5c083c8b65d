//! What a kernel can tell of its launch, and so which launches can share a shader.

use super::Recipe;
use crate::family::{Family, Group, Pooled};
use crate::ir_ext::type_contains;
use crate::passes::extract::extract;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::image::{ImageAccess, ImageShape};
use clport_ir::*;
use clport_source::Diagnostic;

pub struct Habits {
    pub dimensions: usize,
    sees_group: bool,
    pub has_sub_groups: bool,
    /// It compares pointers, or may make numbers of them.
    pub sees_addresses: bool,
    /// The parameters that it compares with null itself.
    tested: Vec<usize>,
}

impl Habits {
    pub fn of(module: &Module, kernel: &Kernel) -> Habits {
        let (module, kernel) = extract(module, kernel);
        let unit = Unit::new(module, kernel.function);
        let Module { types, globals, functions, .. } = &unit.module;
        let is_pointer = |ty| types.pointee(ty).is_some();
        // Work-items that wait for one another might not get on in groups of another shape.
        let mut sees_group = [Form::Barrier, Form::Atomic, Form::Fence, Form::SubGroup]
            .iter()
            .any(|&it| unit.has(it))
            || globals.iter().any(|(_, global)| global.space == Space::Local)
            || kernel.params.iter().any(|it| matches!(it.kind, ParameterKind::Local { .. }));
        let (mut dimensions, mut sees_addresses) = (1, false);
        unit.for_each_expr(|expr| match &expr.kind {
            ExprKind::WorkItem(query, dimension) => {
                use Query::*;
                sees_group |=
                    matches!(query, LocalId | GroupId | LocalSize | EnqueuedLocalSize | NumGroups);
                dimensions = dimensions.max(usize::from(*dimension) + 1);
            }
            ExprKind::Unary(UnaryOp::Volatile, _) => sees_group = true,
            ExprKind::Binary(_, left, _) => sees_addresses |= is_pointer(left.ty),
            ExprKind::Convert(from) => {
                sees_addresses |= is_pointer(from.ty) && !is_pointer(expr.ty)
            }
            _ => {
                sees_addresses |= !is_pointer(expr.ty) && type_contains(types, expr.ty, &is_pointer)
            }
        });
        let (entry, mut tested) = (&functions[unit.entry], Vec::new());
        walk_exprs(&entry.body, &mut |expr| {
            let ExprKind::Binary(_, a, b) = &expr.kind else { return };
            for (pointer, null) in [(a, b), (b, a)] {
                let is_it = |&param: &VarId| pointer.kind == ExprKind::Var(param);
                if is_pointer(pointer.ty) && is_null(null) {
                    tested.extend(entry.params.iter().position(is_it));
                }
            }
        });
        tested.sort_unstable();
        tested.dedup();
        Habits {
            dimensions,
            sees_group,
            has_sub_groups: unit.has(Form::SubGroup),
            sees_addresses,
            tested,
        }
    }

    /// The family of most launches, and its shader.
    pub fn usual(
        &self,
        kernel: &Kernel,
        make: impl Fn(&Family) -> Result<Recipe, Diagnostic>,
    ) -> Result<(Family, Recipe), Diagnostic> {
        let mut usual = self.usual_family(kernel);
        let recipe = match make(&usual) {
            Err(_) if usual.has_textures => {
                usual.has_textures = false;
                make(&usual)
            }
            made => made,
        };
        Ok((usual, recipe?))
    }

    fn usual_family(&self, kernel: &Kernel) -> Family {
        let images = kernel.params.iter().filter_map(|param| match param.kind {
            ParameterKind::Image { shape, access } => Some((shape, access)),
            _ => None,
        });
        // WebGPU can both read and write a texture in only three formats.
        let fits = |(shape, access)| {
            !matches!(shape, ImageShape::D1Array | ImageShape::D1Buffer)
                && access != ImageAccess::ReadWrite
        };
        Family {
            group: match kernel.required_group_size {
                _ if !self.sees_group => Group::Free,
                Some(size) => Group::Fixed(size),
                None => Group::Local,
            },
            pooled: Pooled::These(Vec::new()),
            nullable: self.tested.clone(),
            has_textures: images.clone().count() > 0 && images.into_iter().all(fits),
            takes_remainders: false,
            least_items: None,
            is_last_resort: false,
        }
    }

    /// Those that are tried after the `usual` one. The `fixed` groups have shaders of their own.
    pub fn rarer_families(
        &self,
        kernel: &Kernel,
        usual: &Family,
        fixed: Vec<Group>,
        same: &[Vec<usize>],
    ) -> Vec<Family> {
        let with = |group| Family { group, ..usual.clone() };
        let mut after = Vec::from_iter((usual.group == Group::Local).then(|| with(Group::Ganged)));
        let groups: Vec<_> = fixed.into_iter().chain([usual.group]).collect();
        for set in same {
            let pooled = Pooled::These(set.clone());
            after.extend(groups.iter().map(|&it| Family { pooled: pooled.clone(), ..with(it) }));
        }
        let is_buffer =
            |at: &usize| matches!(kernel.params[*at].kind, ParameterKind::Buffer { .. });
        let buffers: Vec<_> = memory_parameters(kernel).filter(is_buffer).collect();
        let has_own_textures = usual.has_textures && !buffers.is_empty();
        for has_textures in [true, false].into_iter().filter(|&it| !it || has_own_textures) {
            after.extend(groups.iter().map(|&group| Family {
                group,
                pooled: Pooled::All,
                nullable: if self.sees_addresses { buffers.clone() } else { Vec::new() },
                has_textures,
                takes_remainders: false,
                least_items: None,
                is_last_resort: true,
            }));
        }
        if kernel.takes_remainders && usual.group != Group::Free {
            // Their barriers must wait for invocations that have left, so they come last.
            let even = groups.iter().map(|&group| with(group)).chain(after.clone());
            after.extend(even.map(|it| Family { takes_remainders: true, ..it }));
        }
        after
    }
}

fn is_null(pointer: &Expr) -> bool {
    match &pointer.kind {
        ExprKind::Convert(from) => is_null(from),
        kind => matches!(kind, ExprKind::Zero | ExprKind::Constant(0)),
    }
}

pub fn memory_parameters(kernel: &Kernel) -> impl Iterator<Item = usize> {
    (0..kernel.params.len()).filter(|&at| {
        matches!(kernel.params[at].kind, ParameterKind::Buffer { .. } | ParameterKind::Image { .. })
    })
}
