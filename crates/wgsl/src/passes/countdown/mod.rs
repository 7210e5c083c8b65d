//! Counts a loop's passes before it starts. Tint, Chrome's compiler, takes a loop for finite only if a
//! variable of its header steps by one to a constant. To any other it adds a counter of 64 bits, which also
//! keeps the driver from unrolling it. Nor does NVIDIA's unroll a loop whose larger step might wrap.
//!
//! ```text
//! for (; i < n; i++) f(i);   →   for (left = i < n ? n - i : 0; left > 0; left--) { f(i); i++; }
//! ```
//! Where a step may wrap the counter, the loop's own test stays around the new loop, and has the last word.

mod course;

use super::barriers::Barriers;
use super::constants::Constants;
use crate::Target;
use crate::ir_ext::*;
use crate::options::Effort;
use crate::survey::Form;
use crate::unit::Unit;
use crate::usage::Usage;
use clport_ir::{BinaryOp::*, *};
use clport_source::Span;
use course::{Course, movement};

pub fn run(unit: &mut Unit, effort: Effort, target: &Target) {
    if !unit.has(Form::Loop) {
        return;
    }
    // A barrier costs far more than a counter.
    let barriers = Barriers::of(unit);
    for (id, survey) in unit.functions().into_iter().filter(|it| it.1.has(Form::Loop)) {
        unit.edit_body(id, |unit, body| {
            expand_stmts(body, &mut |stmt, out| {
                let (StmtKind::Loop(parts), false) = (&stmt.kind, barriers.in_stmt(&stmt)) else {
                    return out.push(stmt);
                };
                let usage = &survey.usage;
                let is_guarded =
                    target.may_be_browser && !is_plainly_finite(unit, usage, &stmt, out);
                let is_wanted = |it: &Course| {
                    effort != Effort::Plain && it.pays(is_guarded)
                        || target.miscounts_loops && it.is_near_wrapping
                };
                // A second loop would spend more of the allowance of a driver that cuts them.
                let is_allowed = |it: &Course| !(it.may_wrap && target.cuts_loops);
                match Course::of(unit, usage, parts).filter(is_wanted).filter(is_allowed) {
                    Some(course) => out.extend(counted(unit, id, parts, &course, stmt.span)),
                    None => out.push(stmt),
                }
            });
        });
    }
}

/// Whether Tint sees that this loop ends, after the statements `before`.
pub fn is_plainly_finite(unit: &Unit, usage: &Usage, stmt: &Stmt, before: &[Stmt]) -> bool {
    let (StmtKind::Loop(parts), Some(StmtKind::Declare(counter, Some(_)))) =
        (&stmt.kind, before.last().map(|it| &it.kind))
    else {
        return false;
    };
    let (Some(ExprKind::Binary(test, tested, bound)), [step]) =
        (parts.condition.as_ref().map(|it| &it.kind), &parts.step[..])
    else {
        return false;
    };
    matches!(test, Less | LessEqual | Greater | GreaterEqual)
        && tested.kind == ExprKind::Var(*counter)
        && Constants::default().value(unit, bound).is_some()
        && movement(step, *counter).is_some_and(|(_, amount)| amount.as_integer() == Some(1))
        && usage.get(*counter).assignments == 1
        && usage.is_only_in(*counter, stmt)
}

fn counted(
    unit: &mut Unit,
    function: FunctionId,
    parts: &Loop,
    course: &Course,
    span: Span,
) -> Block {
    let (mut block, mut body) = (Vec::new(), parts.body.clone());
    let left = unit.bind(function, "left", course.passes(), &mut block);
    step_before_continues(&mut body, &parts.step);
    let others = course.others.iter().copied().cloned().reduce(|a, b| a.binary(LogicalAnd, b));
    body.splice(..0, others.map(|others| break_if(not(others))));
    body.extend_from_slice(&parts.step);
    let condition = Some(by(left.clone(), Greater, 0));
    let step = vec![assign(left.clone(), by(left, Subtract, 1))];
    let repeat = |parts| StmtKind::Loop(Box::new(parts)).at(span);
    block.push(repeat(Loop { condition, body, step, repeat_if: None, ..*parts }));
    if !course.may_wrap {
        return block;
    }
    vec![repeat(Loop { condition: Some(course.test.clone()), body: block, ..Loop::default() })]
}

fn step_before_continues(block: &mut Block, step: &Block) {
    for mut stmt in std::mem::take(block) {
        match stmt.kind {
            StmtKind::Continue => block.extend_from_slice(step),
            StmtKind::Loop(_) => {}
            _ => stmt.blocks_mut(|inner| step_before_continues(inner, step)),
        }
        block.push(stmt);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{fast_wgsl, shader_of};
    use crate::{Adapter, Target};

    /// The header of each loop.
    fn loops(body: &str, target: Target) -> Vec<String> {
        let code = format!("kernel void k(global int *x, int n, uint m) {{ {body} }}");
        let lines = fast_wgsl(&code, target);
        let lines = lines.lines().map(str::trim);
        lines
            .filter(|it| it.starts_with("for") || it.starts_with("while"))
            .map(Into::into)
            .collect()
    }

    fn is_counted(header: &str) -> bool {
        header.starts_with("for (var left")
    }

    #[test]
    fn a_browser_gets_loops_that_step_by_one_to_a_constant() {
        for body in [
            "for (int i = 0; i < n; i++) x[i] = 1;",
            "for (int i = n; i >= 2; i -= 3) if (x[i]++) break;",
            "int i; for (i = 0; i < 900; i++) x[i] = 1; x[0] = i;",
            "int i = 0; while (i < n && x[i]) i++; x[0] = i;",
        ] {
            let found = loops(body, Target::default());
            assert!(found.len() == 1 && is_counted(&found[0]), "{body}: {found:?}");
        }
    }

    #[test]
    fn a_step_that_may_wrap_keeps_its_test() {
        let found = loops("for (uint i = 0; i < m; i += 8) x[i] = 1;", Target::default());
        assert!(found[0] == "while i < params.m {" && is_counted(&found[1]), "{found:?}");
    }

    #[test]
    fn a_counter_that_is_near_wrapping_is_counted_in_either_form() {
        let counts = |header: &str| {
            let code =
                format!("kernel void k(global uint *x, uint m) {{ for ({header}) x[0] += i; }}");
            let plain = shader_of(&code, &Default::default()).wgsl;
            [plain, fast_wgsl(&code, Target::default())].map(|it| it.contains("var left"))
        };
        assert_eq!(counts("uint i = m; i < 0xefffffffu; i += 0x70000001u"), [true, true]);
        assert_eq!(counts("uint i = m; i > 3; i -= 8"), [false, true]);
        assert_eq!(counts("uint i = 0; i < m; i += 0x1000000"), [true, true]);
        assert_eq!(counts("uint i = 0; i < m; i += 8"), [false, true]);
    }

    #[test]
    fn other_loops_stay_as_they_are() {
        for body in [
            "for (int i = 0; i < 900; i++) x[i] = 1;",
            "for (int i = n; i < 18; i += 16) x[i] = 1;",
            "for (int i = 0; i < x[0]; i++) x[i] = 1;",
            "for (uint i = 0; i < m; i += 8) if (x[i]++) break;",
            "for (int i = 0; i < n; i++) { x[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); }",
        ] {
            let found = loops(body, Target::default());
            assert!(found.len() == 1 && !is_counted(&found[0]), "{body}: {found:?}");
        }
    }

    #[test]
    fn a_native_driver_needs_help_only_with_larger_steps() {
        let last = |body| loops(body, Adapter::desktop().target()).pop().unwrap();
        assert!(!is_counted(&last("for (int i = 0; i < n; i++) x[i] = 1;")));
        assert!(is_counted(&last("for (int i = 0; i < n; i += 8) x[i] = 1;")));
    }
}
