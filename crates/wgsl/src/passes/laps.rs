//! A short loop whose passes cannot be counted makes several of them in each lap, so that the counter which
//! a browser adds to it runs less often.
//!
//! ```text
//! while (c) f();   →   while (c) { f(); if (!c) break; f(); }
//! ```

use super::barriers::Barriers;
use super::countdown::is_plainly_finite;
use super::weights::Weights;
use crate::Target;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::*;

const MAX_PASSES: usize = 4;
/// In expression nodes, for a whole lap. Beside a longer pass, the counter is nothing.
const MAX_WEIGHT: usize = 300;

pub fn run(unit: &mut Unit, effort: Effort, target: &Target) {
    // The loop by which `watchdog` notices a cut must take several laps.
    let is_wanted = target.may_be_browser && !target.cuts_loops;
    if effort < Effort::Tuned || !is_wanted || !unit.has(Form::Loop) {
        return;
    }
    let (barriers, weights) = (Barriers::of(unit), Weights::of(unit));
    for (id, survey) in unit.functions().into_iter().filter(|it| it.1.has(Form::Loop)) {
        unit.edit_body(id, |unit, body| {
            expand_stmts(body, &mut |mut stmt, out| {
                let is_guarded = !is_plainly_finite(unit, &survey.usage, &stmt, out);
                if is_guarded
                    && !barriers.in_stmt(&stmt)
                    && let StmtKind::Loop(parts) = &mut stmt.kind
                {
                    lengthen(parts, &weights, &mut unit.module.functions[id].vars);
                }
                out.push(stmt);
            });
        });
    }
}

fn lengthen(parts: &mut Loop, weights: &Weights, vars: &mut Arena<Var>) {
    // After a `continue`, the work-items of a sub-group would go on in different copies.
    let is_plain =
        !any_stmt(&parts.body, &|stmt| matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Continue));
    if !is_plain || parts.repeat_if.is_some() || ends_in_jump(&parts.body) {
        return;
    }
    let test = parts.condition.iter().map(|condition| break_if(not(condition.clone())));
    let next: Block = parts.step.iter().cloned().chain(test).chain(parts.body.clone()).collect();
    for _ in 1..MAX_PASSES.min(MAX_WEIGHT / weights.block(&next).max(1)) {
        let mut pass = next.clone();
        declare_afresh(&mut pass, vars);
        parts.body.append(&mut pass);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::tuned_wgsl;
    use crate::{Adapter, Target};

    #[test]
    fn only_a_browser_gets_several_passes_in_a_lap() {
        let code = "kernel void k(global uint *x) { while (x[0] != 1) x[0] = x[0] * 77 + 1; }";
        let passes = |target| tuned_wgsl(code, target).matches("* 77").count();
        assert_eq!([Target::default(), Adapter::desktop().target()].map(passes), [4, 1]);
        assert_eq!(passes(Target { cuts_loops: true, ..Target::default() }), 1);
    }
}
