//! From the IR of one launch to an [`Executable`].
//!
//! Nothing recurses in OpenCL, so each function has registers and private objects of its own.
//! Scalars and vectors live in registers, one a lane, unless their address is needed; arrays and
//! records always live in memory.

mod aggregate;
mod constant;
mod entry;
mod expr;
mod function;
mod guess;
mod math;
mod operation;
mod place;
mod rules;
mod stmt;
mod sub_group;
mod vary;

use crate::Options;
use crate::code::{
    Executable, Features, IN_LIBRARY, Instr, Label, Op, RESERVED_REGISTERS, Reg, Site,
};
use crate::object::{Home, Object, Objects, pointer};
use crate::variables::Variables;
use clport_ir::{FunctionId, GlobalId, Module, Type, TypeId, Types};
use clport_runtime::{Launch, Plan};
use clport_source::{Diagnostic, Span};
use function::{Frame, Signature};
use rustc_hash::FxHashMap;

pub fn compile<'a>(
    plan: &Plan,
    launch: &'a Launch,
    module: &'a Module,
    options: &Options,
    variables: Variables,
) -> Result<Executable<'a>, Diagnostic> {
    let exe = Executable {
        module,
        launch,
        code: Vec::new(),
        labels: Vec::new(),
        sites: vec![Span::NONE],
        group_copies: Vec::new(),
        registers: RESERVED_REGISTERS,
        constants: Vec::new(),
        objects: Objects::default(),
        lasting_objects: 0,
        first_values: Vec::new(),
        features: Features::default(),
        sub_group_size: (module.kernel(&launch.kernel).and_then(|it| it.required_sub_group_size))
            .unwrap_or(options.sub_group_size),
        forgives_fences: plan.forgives_fences,
        variation: options.variation,
        mixes_spaces: options.mixes_spaces,
        copied_bytes: 0,
    };
    let mut compiler = Compiler {
        exe,
        types: &module.types,
        constants: FxHashMap::default(),
        sites: [(Span::NONE, IN_LIBRARY)].into_iter().collect(),
        globals: FxHashMap::default(),
        signatures: FxHashMap::default(),
        pending: Vec::new(),
        frame: Frame::default(),
        may_misalign: !options.mixes_spaces && rules::may_misalign(module),
    };
    compiler.variables(variables);
    compiler.entry(plan)?;
    while let Some(function) = compiler.pending.pop() {
        compiler.function(function);
    }
    crate::limits::check(&compiler.exe)?;
    Ok(compiler.exe)
}

struct Compiler<'a> {
    exe: Executable<'a>,
    types: &'a Types,
    constants: FxHashMap<u64, Reg>,
    sites: FxHashMap<Span, Site>,
    globals: FxHashMap<GlobalId, usize>,
    signatures: FxHashMap<FunctionId, Signature>,
    /// Called, and not yet compiled.
    pending: Vec<FunctionId>,
    frame: Frame,
    may_misalign: bool,
}

impl Compiler<'_> {
    fn emit(&mut self, instr: Instr) {
        self.exe.code.push(instr);
    }

    fn label(&mut self) -> Label {
        self.exe.labels.push(0);
        self.exe.labels.len() - 1
    }

    fn place_label(&mut self, label: Label) {
        self.exe.labels[label] = self.exe.code.len();
    }

    /// What the front end made up is laid at the statement around it.
    fn site(&mut self, span: Span) -> Site {
        if let Some(site) = self.frame.group_copy {
            return site;
        }
        let span = if span.is_none() { self.frame.statement } else { span };
        *self.sites.entry(span).or_insert_with(|| {
            self.exe.sites.push(span);
            self.exe.sites.len() as Site - 1
        })
    }

    fn permanent(&mut self) -> Reg {
        self.exe.registers += 1;
        self.exe.registers - 1
    }

    /// A register that is ours until the innermost [`Self::scoped`] ends.
    fn temporary(&mut self) -> Reg {
        let register = self.frame.free.pop().unwrap_or_else(|| self.permanent());
        self.frame.taken.push(register);
        register
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let mark = self.frame.taken.len();
        body(self);
        self.frame.free.extend(self.frame.taken.drain(mark..));
    }

    fn constant(&mut self, bits: u64) -> Reg {
        if let Some(&register) = self.constants.get(&bits) {
            return register;
        }
        let register = self.permanent();
        self.constants.insert(bits, register);
        self.exe.constants.push((bits, register));
        register
    }

    fn compute(&mut self, op: Op, operands: &[Reg]) -> Reg {
        if let Some(varied) = self.varied(op, operands) {
            return varied;
        }
        let to = self.temporary();
        let from = [0, 1, 2].map(|i| *operands.get(i).unwrap_or(&operands[0]));
        self.emit(Instr::Compute { op, to, from });
        to
    }

    /// A copy that outlasts changes to `from`, and that may be assigned to.
    fn duplicate(&mut self, from: Reg) -> Reg {
        let to = self.temporary();
        self.emit(Instr::Define { to, from });
        to
    }

    fn add_object(&mut self, name: &str, home: Home, ty: TypeId, span: Span) -> usize {
        self.exe.objects.add(Object::new(name, home, ty, self.types.size(ty), span))
    }

    fn address_of(&mut self, object: usize) -> Reg {
        self.constant(pointer(object, 0))
    }

    fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Array(..) | Type::Record(_))
    }

    /// Whether this is a pointer that takes less room in memory than in a register.
    fn is_narrow_pointer(&self, ty: TypeId) -> bool {
        self.types.address_size == 4 && self.types.pointee(ty).is_some()
    }
}
