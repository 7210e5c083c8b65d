//! Checks that a module keeps the rules that the IR's types document.

mod expr;
mod stmt;

use crate::{Function, FunctionId, Module};

type Verdict = Result<(), String>;

/// Where a back end's last forms of the IR depart from what its types document.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    /// A pointer's type may name another address space than its object is in.
    pub moved_objects: bool,
    /// An expression may call a function that is not pure, whatever its flag says.
    pub effects_in_expressions: bool,
    /// A shift's count has `U32` lanes, whatever is shifted.
    pub word_counts: bool,
}

/// The first fault in `module`, with the function and the statement that hold it.
pub fn verify(module: &Module) -> Verdict {
    verify_part(module, module.functions.ids(), Rules::default())?;
    for kernel in &module.kernels {
        let matches = kernel.params.len() == module.functions[kernel.function].params.len();
        require(matches, "a kernel has as many parameters as its function")?;
    }
    require(!is_recursive(module), "no function calls itself")
}

/// As [`verify`], for the globals and some of the functions.
pub fn verify_part(
    module: &Module,
    functions: impl IntoIterator<Item = FunctionId>,
    rules: Rules,
) -> Verdict {
    let outside = Function::new("", crate::TypeId::VOID);
    for (_, global) in module.globals.iter() {
        let Some(init) = &global.init else { continue };
        let checked = Verifier::new(module, &outside, Rules::default()).typed(init, global.ty);
        checked.map_err(|fault| format!("in the global `{}`: {fault}", global.name))?;
    }
    functions.into_iter().map(|id| &module.functions[id]).try_for_each(|function| {
        let checked = Verifier::new(module, function, rules).function();
        checked.map_err(|fault| format!("in `{}`: {fault}", function.name))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Undeclared,
    InScope,
    Ended,
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    rules: Rules,
    lives: Vec<Life>,
}

impl<'a> Verifier<'a> {
    fn new(module: &'a Module, function: &'a Function, rules: Rules) -> Self {
        Verifier { module, function, rules, lives: vec![Life::Undeclared; function.vars.len()] }
    }

    fn function(&mut self) -> Verdict {
        let function = self.function;
        function.params.iter().try_for_each(|&param| self.declare(param))?;
        self.block(&function.body, stmt::Exits::FUNCTION, None)?;
        let is_honest = self.rules.effects_in_expressions
            || !function.pure
            || function.body_is_pure(&self.module.functions);
        require(is_honest, "a pure function changes only its own variables")
    }
}

fn require(holds: bool, rule: &str) -> Verdict {
    if holds { Ok(()) } else { Err(format!("broken rule: {rule}")) }
}

/// Takes away functions that nothing calls until none is left, or a cycle is.
fn is_recursive(module: &Module) -> bool {
    let callees: Vec<_> = module.functions.iter().map(|(_, function)| callees(function)).collect();
    let mut callers = vec![0_usize; callees.len()];
    callees.iter().flatten().for_each(|callee| callers[callee.index()] += 1);
    let mut uncalled: Vec<_> = (0..callees.len()).filter(|&index| callers[index] == 0).collect();
    while let Some(index) = uncalled.pop() {
        for callee in &callees[index] {
            callers[callee.index()] -= 1;
            uncalled.extend((callers[callee.index()] == 0).then_some(callee.index()));
        }
    }
    callers.iter().any(|&count| count > 0)
}

fn callees(function: &Function) -> Vec<FunctionId> {
    let mut callees = Vec::new();
    function.calls(&mut |callee, _| callees.push(callee));
    callees
}
