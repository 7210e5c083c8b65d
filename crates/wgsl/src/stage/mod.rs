//! The IR after each pass as a kernel of its own, which the interpreter can run. The first stage that
//! gives a wrong number names the pass at fault.

mod natives;
mod records;

use crate::dispatch::bytes_of;
use crate::interface::Interface;
use crate::level::Level;
use crate::lower::{Observer, lower};
use crate::passes::pipeline::Pass;
use crate::passes::variables::hold_pointers;
use crate::unit::{Home, Unit};
use crate::{Content, Launch, Options, Value};
use clport_ir::*;
use clport_source::{Code, Diagnostic, Span};

/// A stage's buffers are the launch's own, and so are never pooled.
const BINDINGS: u32 = 1 << 16;

/// A kernel as one pass left it.
#[derive(Clone, Debug)]
pub struct Stage {
    pub pass: &'static str,
    /// It has one kernel. There is none if the pass changed nothing.
    pub module: Option<Module>,
    /// One for each parameter of that kernel.
    pub inputs: Vec<Input>,
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub offset: [u32; 3],
}

/// What a parameter of a stage is given.
#[derive(Clone, Debug)]
pub enum Input {
    /// What the source's parameter at this position is.
    Parameter(usize),
    /// A buffer that starts with these words, and has zeros after them.
    Buffer { words: Vec<u32>, bytes: u64 },
    /// The same, but one for all launches of the program.
    Variables { words: Vec<u32>, bytes: u64 },
    /// A value, whose bytes [`Input::value`] gives.
    Value(Value),
}

impl Input {
    /// `arguments` is as for [`crate::Manifest::dispatches`].
    pub fn value(value: Value, launch: &Launch, arguments: &[clport_runtime::Argument]) -> Vec<u8> {
        bytes_of(value, launch, arguments, [0; 3])
    }
}

/// One for each pass, for `launch` in place of that of `options`. The verifier runs between them.
pub fn stages(
    module: &Module,
    kernel: &Kernel,
    options: &Options,
    launch: &Launch,
) -> Result<Vec<Stage>, Diagnostic> {
    if hold_pointers(module, &module.variables) {
        let message =
            "the passes cannot be followed where a variable of the program holds a pointer";
        return Err(Diagnostic::error(Code::Unsupported, message));
    }
    let mut options = Options { launch: Some(launch.clone()), ..options.clone() };
    options.target.max_storage_buffers = BINDINGS;
    let mut recorder = Recorder { launch, stages: Vec::new(), last: String::new() };
    lower(module, kernel, &options, None, &mut recorder)?;
    Ok(recorder.stages)
}

struct Recorder<'a> {
    launch: &'a Launch,
    stages: Vec<Stage>,
    /// The last stage, as text.
    last: String,
}

impl Observer for Recorder<'_> {
    const VERIFIES: bool = true;

    fn after(&mut self, pass: &Pass, unit: &Unit, kernel: &Kernel) {
        let Launch { mut global, mut local, mut offset, .. } = *self.launch;
        if pass.gives >= Level::Launched {
            (local, offset) = (unit.workgroup_size(), [0; 3]);
            global = [0, 1, 2].map(|d| global[d].div_ceil(unit.group_size[d].size) * local[d]);
        }
        let (module, inputs) = runnable(unit, kernel, pass.gives).unzip();
        let text = format!(
            "{local:?} {offset:?} {}",
            module.as_ref().map_or(String::new(), Module::to_string)
        );
        let is_new = std::mem::replace(&mut self.last, text) != self.last;
        let (module, inputs) = (module.filter(|_| is_new), inputs.unwrap_or_default());
        self.stages.push(Stage { pass: pass.name, module, inputs, global, local, offset });
    }

    fn forget(&mut self) {
        (self.stages, self.last) = Default::default();
    }
}

/// `None` while a table holds the address of a buffer, which the interpreter cannot know beforehand.
fn runnable(unit: &Unit, kernel: &Kernel, level: Level) -> Option<(Module, Vec<Input>)> {
    let names_buffer =
        |it: &Expr| matches!(it.kind, ExprKind::Global(id) if unit.homes.contains_key(&id));
    if unit.module.globals.iter().any(|(_, it)| it.init.iter().any(|init| init.any(&names_buffer)))
    {
        return None;
    }
    let mut module = unit.module.clone();
    natives::define(&mut module, &unit.natives);
    if level >= Level::Words {
        records::lay_out(&mut module.types);
    }
    let mut start = Start::new(&kernel.name);
    let mut arguments = start.parameters(unit, kernel);
    let Interface { buffers, values, variables, .. } = Interface::of(unit);
    let private = variables.into_iter().filter(|&id| module.globals[id].space == Space::Private);
    let lent: Vec<_> = buffers
        .into_iter()
        .chain(values.members.iter().map(|it| it.global))
        .chain(private)
        .collect();
    let handles: Vec<_> =
        lent.iter().map(|&id| start.handle(&mut module, id, unit.homes.get(&id))).collect();
    let reached = unit.reached_from(unit.entry);
    for id in module.functions.ids().filter(|id| !unit.natives.contains(id)).collect::<Vec<_>>() {
        match reached.contains(&id) {
            true => hand_down(&mut module.functions[id], unit, &lent, &handles),
            false => module.functions[id] = Function::new("unused", TypeId::VOID),
        }
    }
    arguments.extend(handles);
    let Start { mut function, params, inputs } = start;
    function.body.push(StmtKind::Call { function: unit.entry, arguments, result: None }.into());
    let function = module.functions.add(function);
    module.kernels = vec![Kernel {
        name: kernel.name.clone(),
        function,
        params,
        required_group_size: None,
        required_sub_group_size: Some(
            unit.sub_groups.map_or(kernel.sub_group_size(), |it| it.least),
        ),
        takes_remainders: true,
        attributes: String::new(),
    }];
    Some((module, inputs))
}

/// The kernel of a stage, which calls the unit's entry point.
struct Start {
    function: Function,
    params: Vec<Parameter>,
    inputs: Vec<Input>,
}

impl Start {
    fn new(name: &str) -> Start {
        Start {
            function: Function::new(name, TypeId::VOID),
            params: Vec::new(),
            inputs: Vec::new(),
        }
    }

    fn take(&mut self, name: &str, ty: TypeId, kind: ParameterKind, input: Input) -> Expr {
        self.params.push(Parameter {
            name: name.into(),
            type_name: String::new(),
            kind,
            declared: Default::default(),
            span: Span::NONE,
        });
        self.inputs.push(input);
        self.function.add_param(name, ty)
    }

    /// The arguments for the entry point's own parameters: the source's at first, and later built-ins.
    fn parameters(&mut self, unit: &Unit, kernel: &Kernel) -> Vec<Expr> {
        let entry = &unit.module.functions[unit.entry];
        let argument = |(at, &param): (usize, &VarId)| {
            let ty = entry.vars[param].ty;
            let Some((&query, _)) = unit.builtins.iter().find(|(_, var)| **var == param) else {
                let Parameter { name, kind, .. } = &kernel.params[at];
                return self.take(name, ty, *kind, Input::Parameter(at));
            };
            let lanes = (0..3).map(|d| Expr::new(ExprKind::WorkItem(query, d), TypeId::U32));
            Expr::new(ExprKind::Construct(lanes.collect()), ty)
        };
        entry.params.iter().enumerate().map(argument).collect()
    }

    /// What stands for a global that the interpreter has no place for: its value, or a pointer to it.
    fn handle(&mut self, module: &mut Module, id: GlobalId, home: Option<&Home>) -> Expr {
        let Global { name, space, ty, .. } = module.globals[id].clone();
        let pointer = module.types.pointer(space, ty);
        let input = match home {
            Some(&Home::Value(value)) => {
                // Until its type is a word, it has the bytes that C gives it.
                let value = match value {
                    Value::Widened { parameter, .. }
                        if ty.lane().is_some_and(|it| it.size() < 4) =>
                    {
                        Value::Argument { parameter, bytes: module.types.size(ty) }
                    }
                    _ => value,
                };
                return self.take(&name, ty, ParameterKind::Value(ty), Input::Value(value));
            }
            Some(Home::Storage { content, bytes }) => match content {
                Content::Buffer { parameter } => Input::Parameter(*parameter),
                Content::Tables { words } => Input::Buffer { words: words.clone(), bytes: 0 },
                Content::Variables { words, bytes } => {
                    Input::Variables { words: words.clone(), bytes: *bytes }
                }
                _ => Input::Buffer {
                    words: Vec::new(),
                    bytes: bytes.unwrap_or(natives::REPORT_BYTES),
                },
            },
            _ => {
                let var = self.function.vars.add(Var::temporary(&name, ty));
                self.function.body.push(StmtKind::Declare(var, Some(Expr::zero(ty))).into());
                return Expr::var(var, ty).wrap(pointer, ExprKind::AddressOf);
            }
        };
        self.take(
            &name,
            pointer,
            ParameterKind::Buffer { element: TypeId::U32, is_const: false },
            input,
        )
    }
}

/// Gives `function` a parameter for each of the `lent` globals, which it uses and passes on.
fn hand_down(function: &mut Function, unit: &Unit, lent: &[GlobalId], handles: &[Expr]) {
    // Or the interpreter would put its own mathematics in place of ours.
    function.library = false;
    let own: Vec<_> = handles.iter().map(|handle| function.add_param("lent", handle.ty)).collect();
    let pass_on = |callee: &FunctionId, arguments: &mut Vec<Expr>| {
        arguments.extend(own.iter().filter(|_| !unit.natives.contains(callee)).cloned())
    };
    walk_exprs_mut(&mut function.body, &mut |expr| match &mut expr.kind {
        ExprKind::Global(id) => {
            let Some(handle) = lent.iter().position(|it| it == id).map(|at| own[at].clone()) else {
                return;
            };
            let place =
                if handle.ty == expr.ty { handle } else { handle.wrap(expr.ty, ExprKind::Deref) };
            *expr = place.at(expr.span);
        }
        ExprKind::Call(callee, arguments) => pass_on(callee, arguments),
        // A shader's addresses wrap at 32 bits, so a huge index is a step back.
        ExprKind::Index(_, index) | ExprKind::Offset(_, index) if index.ty == TypeId::U32 => {
            **index = index.take().convert(TypeId::I32);
            eval::fold(index);
        }
        _ => {}
    });
    walk_stmts_mut(&mut function.body, &mut |stmt| {
        if let StmtKind::Call { function, arguments, .. } = &mut stmt.kind {
            pass_on(function, arguments);
        }
    });
}
