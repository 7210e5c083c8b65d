//! The statements of a function that the pointer analysis must see, and what each of them depends on.

use super::analysis::{Cell, Facts, InstanceId};
use clport_ir::*;
use rustc_hash::FxHashMap;

/// Something that the analysis learns more of as it goes, apart from what calls return.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Var(VarId),
    Cell(Cell),
}

#[derive(Default)]
pub struct Readers<'a> {
    pub stmts: Vec<&'a Stmt>,
    /// Positions in `stmts`.
    pub of: FxHashMap<Fact, Vec<usize>>,
}

impl<'a> Readers<'a> {
    /// It serves for every instance of the same function.
    pub fn new(module: &'a Module, facts: &Facts, instance: InstanceId) -> Self {
        let mut readers = Readers::default();
        walk_stmts(&module.functions[facts.instances[instance].function].body, &mut |stmt| {
            let at = readers.stmts.len();
            let mut matters = matches!(stmt.kind, StmtKind::Call { .. });
            let mut visit = |node: &Expr| {
                use ExprKind::*;
                if module.types.pointee(node.ty).is_none() {
                    matters |=
                        matches!(&node.kind, Call(callee, _) if !facts.plain.contains(callee));
                    return;
                }
                matters = true;
                let fact = match (&node.kind, facts.register(module, instance, node)) {
                    (_, Some(var)) => Fact::Var(var),
                    (Zero | Select(..) | Call(..) | AddressOf(_) | Offset(..) | Unary(..), _) => {
                        return;
                    }
                    (Convert(from), _) if module.types.pointee(from.ty).is_some() => return,
                    _ => Fact::Cell(facts.cell(module, node)),
                };
                readers.of.entry(fact).or_default().push(at);
            };
            match &stmt.kind {
                // Setting a pointer does not read it.
                StmtKind::Assign(place, value) => {
                    place.operands(|operand| operand.walk(&mut visit));
                    value.walk(&mut visit);
                }
                _ => stmt.exprs(|expr| expr.walk(&mut visit)),
            }
            readers.stmts.extend(matters.then_some(stmt));
        });
        readers
    }
}
