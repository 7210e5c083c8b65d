//! Finds whether each element of a buffer is one work-item's alone, so that nothing is handed over in it.

use crate::ir_ext::root_var;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// Whether all accesses have one index, which is the work-item's id or a ticket that it drew.
pub fn is_owned(unit: &Unit, buffer: GlobalId) -> bool {
    let (mut indices, mut is_flat) = (Vec::new(), true);
    for id in unit.reached_from(unit.entry) {
        walk_exprs(&unit.module.functions[id].body, &mut |node| match &node.kind {
            ExprKind::Index(array, index) if array.kind == ExprKind::Global(buffer) => {
                indices.push((id, &**index))
            }
            ExprKind::WorkItem(Query::GlobalId | Query::LocalId | Query::GroupId, 1..) => {
                is_flat = false
            }
            _ => {}
        });
    }
    let [(function, index), ..] = indices[..] else { return false };
    let owner = Owner { unit, function: &unit.module.functions[function], is_flat };
    indices.iter().all(|other| *other == (function, index)) && owner.is_own(index, MOST_STEPS)
}

/// From an index through variables to where it comes from.
const MOST_STEPS: u32 = 8;

struct Owner<'a> {
    unit: &'a Unit,
    function: &'a Function,
    /// The kernel tells work-items apart along the first dimension only.
    is_flat: bool,
}

impl Owner<'_> {
    fn is_own(&self, index: &Expr, steps: u32) -> bool {
        let Some(steps) = steps.checked_sub(1) else { return false };
        let varies = |node: &Expr| match node.kind {
            ExprKind::Global(id) => self.unit.written.contains(&id),
            _ => {
                matches!(node.kind, ExprKind::Var(_) | ExprKind::WorkItem(..) | ExprKind::Call(..))
            }
        };
        match &index.kind {
            ExprKind::WorkItem(Query::GlobalId, 0) => self.is_flat,
            ExprKind::Convert(inner) => self.is_own(inner, steps),
            ExprKind::Binary(Add | Subtract, inner, start) => {
                !start.any(&varies) && self.is_own(inner, steps)
            }
            ExprKind::Var(var) => match self.only_source(*var) {
                Some(StmtKind::Declare(_, Some(value)) | StmtKind::Assign(_, value)) => {
                    self.is_own(value, steps)
                }
                Some(StmtKind::Atomic { op: AtomicOp::Add, pointer, operands, .. }) => {
                    let ExprKind::AddressOf(counter) = &pointer.kind else { return false };
                    let is_one_counter = self.unit.module.space_of(counter) == Some(Space::Global)
                        && !counter.any(&|node| {
                            matches!(node.kind, ExprKind::Var(_) | ExprKind::WorkItem(..))
                        });
                    is_one_counter && operands[0].as_integer() > Some(0) && self.only_grows(pointer)
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// The statement that gives `var` its value, if there is just one.
    fn only_source(&self, var: VarId) -> Option<&StmtKind> {
        let (mut sources, mut is_hidden) = (Vec::new(), self.function.params.contains(&var));
        walk_stmts(&self.function.body, &mut |stmt| match &stmt.kind {
            StmtKind::Declare(_, None) => {}
            StmtKind::Assign(place, _) if root_var(place) == Some(var) => sources.push(&stmt.kind),
            kind => sources.extend((stmt.declared() == Some(var)).then_some(kind)),
        });
        walk_exprs(&self.function.body, &mut |node| {
            is_hidden |=
                matches!(&node.kind, ExprKind::AddressOf(place) if root_var(place) == Some(var))
        });
        sources.pop().filter(|_| sources.is_empty() && !is_hidden)
    }

    /// Whether one atomic is all that names the counter's buffer, so that no ticket comes twice.
    fn only_grows(&self, counter: &Expr) -> bool {
        let (buffer, mut mentions) = (super::released::object_of(counter).map(ExprKind::Global), 0);
        self.unit.for_each_expr(|node| mentions += u32::from(Some(&node.kind) == buffer.as_ref()));
        mentions == 1
    }
}
