//! When a 64-bit atomic can be two of 32 bits. Between the two, memory holds a value that the kernel never
//! made. That does no harm if nobody looks, and if the halves come out the same in any order.

use super::atomics::{Atomic, Wanted};
use super::offset::{Offset, gcd};
use super::storage::{Access, Action};
use crate::ir_ext::is_long;
use clport_ir::*;
use clport_source::{Code, Diagnostic, Span};

/// The operations of one family may meet half done. Those of two may not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Sum,
    Bitwise(AtomicOp),
    Load,
    StoreOf(u64),
}

impl Family {
    /// `None` if it needs both words at once. The low word's old value does not depend on the high one.
    pub fn of(atomic: Atomic, operands: &[Expr]) -> Option<Family> {
        match atomic.op {
            AtomicOp::Load => Some(Family::Load),
            AtomicOp::Store | AtomicOp::Exchange if atomic.wanted == Wanted::Nothing => {
                eval::lanes(&operands[0]).map(|lanes| Family::StoreOf(lanes[0]))
            }
            _ if atomic.wanted == Wanted::Whole => None,
            AtomicOp::Add | AtomicOp::Subtract => Some(Family::Sum),
            AtomicOp::And | AtomicOp::Or | AtomicOp::Xor => Some(Family::Bitwise(atomic.op)),
            _ => None,
        }
    }
}

/// One 64-bit atomic of a kernel.
pub struct Site {
    pub offset: Offset<()>,
    pub op: AtomicOp,
    pub family: Option<Family>,
    pub span: Span,
}

/// Why the atomics at `sites` cannot be done by halves. `polled` are the object's accesses if it is
/// read as `volatile`: any other read that met an atomic would be a race.
pub fn obstacle(
    name: &str,
    sites: &[Site],
    polled: &[Access],
    types: &Types,
) -> Option<Diagnostic> {
    sites.iter().find_map(|site| {
        let meets = |other: &&Site| other.family != site.family && overlap(&site.offset, &other.offset, 8);
        let refusal = |why: String| {
            let message = format!("this device has no 64-bit atomics, and {why}");
            let hint = "two 32-bit atomics can add, subtract, and, or and xor, if the kernel reads at most \
                        the low word of the result; a desktop GPU has them all, without `--portable`";
            Diagnostic::error(Code::Unsupported, message).at(site.span).hint(hint)
        };
        if site.family.is_none() {
            return Some(refusal(format!("this one {}", needs_both_words(site.op))));
        }
        if let Some(other) = sites.iter().filter(|it| it.family.is_some()).find(meets) {
            let error = refusal(format!("two kinds of them may meet half done in `{name}`"));
            return Some(error.label(other.span, "this is the other; it could go in another launch"));
        }
        (polled.iter().any(|access| sees(access, site, types)))
            .then(|| refusal(format!("a `volatile` read of `{name}` could see this one half done")))
    })
}

/// A warning, if a plain read of a whole `long` may meet one of `sites`.
pub fn racing_read(
    name: &str,
    sites: &[Site],
    accesses: &[Access],
    types: &Types,
) -> Option<Diagnostic> {
    let is_seen = |site: &&Site| accesses.iter().any(|it| is_long(it.ty) && sees(it, site, types));
    let message = format!("this is done in two steps, and the kernel also reads `{name}`");
    let hint =
        "a read that races with it may see a value that was never there; `sim` finds such a race";
    Some(
        Diagnostic::warning(Code::Unsupported, message)
            .at(sites.iter().find(is_seen)?.span)
            .hint(hint),
    )
}

/// Whether `access` reads what `site` may have changed in part.
fn sees(access: &Access, site: &Site, types: &Types) -> bool {
    access.action == Action::Load
        && site.family != Some(Family::Load)
        && overlap(&site.offset, &access.offset, types.size(access.ty))
}

fn needs_both_words(op: AtomicOp) -> &'static str {
    match op {
        AtomicOp::Min | AtomicOp::Max | AtomicOp::CompareExchange => {
            "compares both words in one step"
        }
        AtomicOp::Store => "could leave half of each of two values; `atomic_init` is a plain store",
        AtomicOp::Exchange => "replaces both words in one step",
        _ => "gives an old value whose high word is read",
    }
}

/// Whether the 8 bytes at `atomic` and the `size` bytes at `other` may have one in common.
fn overlap(atomic: &Offset<()>, other: &Offset<()>, size: u32) -> bool {
    let (distance, size) = (other.constant.wrapping_sub(atomic.constant), i64::from(size));
    match gcd(atomic.stride(), other.stride()) as i64 {
        0 => -size < distance && distance < 8,
        stride => distance.rem_euclid(stride) < 8 || stride - distance.rem_euclid(stride) < size,
    }
}

/// The results of 64-bit atomics in `body` whose high word it never reads.
pub fn low_results(body: &Block, vars: &Arena<Var>) -> Vec<VarId> {
    let mut results = Vec::new();
    walk_stmts(body, &mut |stmt| {
        if let StmtKind::Atomic { result: Some(var), .. } = stmt.kind {
            results.extend(is_long(vars[var].ty).then_some(var));
        }
    });
    if results.is_empty() {
        return results;
    }
    // Each mention counts for the high word, unless the node above it takes that back.
    let mut high_reads = vec![0i32; vars.len()];
    walk_exprs(body, &mut |node| {
        let is_word = node.ty.lane().is_some_and(|lane| lane.is_integer() && lane.size() <= 4);
        let (read, count) = match &node.kind {
            ExprKind::Convert(whole) if is_word => (&**whole, -1),
            ExprKind::Index(words, lane) if is_word && lane.as_constant() == Some(0) => {
                let ExprKind::Bitcast(whole) = &words.kind else { return };
                (&**whole, -1)
            }
            _ => (node, 1),
        };
        if let ExprKind::Var(var) = read.kind {
            high_reads[var.index()] += count;
        }
    });
    results.retain(|var| high_reads[var.index()] == 0);
    results
}
