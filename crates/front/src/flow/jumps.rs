//! Removes `goto`. One variable holds the label that is sought, or 0. Statements on the way to it
//! are skipped, and a jump backwards repeats a loop that spans no more than it must.
//!
//! ```text
//! again: a();                  do {
//! if (x) goto done;                jump = 0; a();
//! if (y) goto again;               if x { jump = 2; break; }
//! b();                             if y { jump = 1; }
//! done: c();                   } while jump == 1;
//!                              if jump == 0 { b(); }
//!                              jump = 0; c();
//! ```

use super::{Labels, Marker, visit_exits};
use crate::context::Context;
use clport_ir::{BinaryOp, Block, Expr, Loop, Stmt, StmtKind, TypeId, walk_stmts_mut};
use clport_source::Span;
use std::collections::BTreeSet;
use std::mem::take;

/// Past this many loops of ours within one another, one loop serves all the remaining labels.
const NESTED_LOOPS: u32 = 6;

/// The labels that may be sought at some point.
type Sought = BTreeSet<u32>;

/// The labels within some statements. They are numbered in order, so they form a range.
#[derive(Clone, Copy, Default)]
struct Within(Option<(u32, u32)>);

/// A statement of a block.
struct Item {
    stmt: Stmt,
    labels: Within,
    /// Those of its labels that this or a later statement of the block jumps to.
    revisited: Vec<u32>,
    /// How many statements later the last such jump is.
    reach: usize,
}

struct Remover<'a> {
    labels: &'a Labels,
    jump: Expr,
    last_label: u32,
    /// The innermost loop or switch: its labels, and those sought when it is left by `break`.
    breakable: Option<(Within, Sought)>,
    nested_loops: u32,
}

impl Context<'_> {
    pub(super) fn remove_jumps(&mut self, mut block: Block) -> Block {
        let labels = &self.body.labels;
        let Some(target) = labels.target else { return block };
        let last_label = renumber(labels, &mut block);
        let mut has_goto = false;
        labels.visit(&block, |marker| has_goto |= matches!(marker, Marker::Goto(_)));
        let jump = Expr::var(target, TypeId::U32);
        let mut remover = Remover { labels, jump, last_label, breakable: None, nested_loops: 0 };
        let block = remover.block(block, &mut Sought::new());
        if has_goto {
            self.body.prologue.push(StmtKind::Declare(target, Some(Expr::u32(0))).into());
            self.body.outliving.get_or_insert_default().extend(&self.body.address_taken);
        }
        block
    }
}

/// Numbers the labels in the order in which they stand, and gives the last number.
fn renumber(labels: &Labels, block: &mut Block) -> u32 {
    // A label in code that is never evaluated has no place; its jumps leave the function.
    let mut numbers = vec![u32::MAX; labels.count as usize + 1];
    let mut last = 0;
    labels.visit(block, |marker| {
        if let Marker::Label(old) = marker {
            last += 1;
            numbers[old as usize] = last;
        }
    });
    walk_stmts_mut(block, &mut |stmt| match labels.marker(stmt) {
        Some(Marker::Label(old)) => {
            *stmt = labels.encode(Marker::Label(numbers[old as usize]), stmt.span)
        }
        Some(Marker::Goto(old)) => {
            *stmt = labels.encode(Marker::Goto(numbers[old as usize]), stmt.span)
        }
        None => {}
    });
    last
}

impl Within {
    fn contains(self, label: u32) -> bool {
        self.0.is_some_and(|(first, last)| (first..=last).contains(&label))
    }

    fn and(self, later: Within) -> Within {
        Within(self.0.zip(later.0).map(|(a, b)| (a.0, b.1)).or(self.0).or(later.0))
    }

    fn of(items: &[Item]) -> Within {
        items.iter().fold(Within::default(), |all, item| all.and(item.labels))
    }

    /// Removes its labels from `sought`, and gives them.
    fn take_from(self, sought: &mut Sought) -> Sought {
        let Some((first, last)) = self.0 else { return Sought::new() };
        sought.extract_if(first..=last, |_| true).collect()
    }
}

impl Remover<'_> {
    /// `sought` holds the labels that may be sought on entry, and then those on leaving.
    fn block(&mut self, block: Block, sought: &mut Sought) -> Block {
        let items = self.items(block);
        self.sequence(items, sought)
    }

    fn within(&self, block: &[Stmt]) -> Within {
        let mut all = Within::default();
        self.labels.visit(block, |marker| {
            if let Marker::Label(label) = marker {
                all = all.and(Within(Some((label, label))));
            }
        });
        all
    }

    fn items(&self, block: Block) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::with_capacity(block.len());
        // The items that hold labels, by their last one.
        let mut holders: Vec<(u32, usize)> = Vec::new();
        for (index, stmt) in block.into_iter().enumerate() {
            let (labels, targets) =
                (self.within(std::slice::from_ref(&stmt)), self.unresolved_jumps(&stmt));
            holders.extend(labels.0.map(|(_, last)| (last, index)));
            items.push(Item { stmt, labels, revisited: Vec::new(), reach: 0 });
            for target in targets {
                let holder = holders.get(holders.partition_point(|&(last, _)| last < target));
                if let Some(&(_, at)) = holder.filter(|&&(_, at)| items[at].labels.contains(target))
                {
                    items[at].revisited.push(target);
                    items[at].reach = index - at;
                }
            }
        }
        items
    }

    /// The targets of the jumps in `stmt` that none of its blocks can serve by itself.
    fn unresolved_jumps(&self, stmt: &Stmt) -> Vec<u32> {
        if let Some(Marker::Goto(target)) = self.labels.marker(stmt) {
            return vec![target];
        }
        let mut targets = Vec::new();
        stmt.blocks(|inner| {
            let own = self.within(inner);
            self.labels.visit(inner, |marker| match marker {
                Marker::Goto(target) if !own.contains(target) => targets.push(target),
                _ => {}
            });
        });
        targets
    }

    fn sequence(&mut self, items: Vec<Item>, sought: &mut Sought) -> Block {
        let (mut done, mut skippable) = (Block::new(), Block::new());
        let mut items = items.into_iter();
        while let Some(first) = items.next() {
            let span = first.stmt.span;
            let mut group = with_reach(first, &mut items);
            let is_label = group.len() == 1 && self.labels.marker(&group[0].stmt).is_some();
            let labels = Within::of(&group);
            let mut inner = labels.take_from(sought);
            let (is_entered, is_skipped) = (!inner.is_empty(), !sought.is_empty());
            let lowered = match group[0].revisited.is_empty() {
                true => self.statement(group.remove(0), &mut inner),
                false => self.repeated(group, &mut inner, span),
            };
            if is_skipped && !is_entered {
                skippable.extend(lowered);
            } else {
                self.skip_while_seeking(take(&mut skippable), &mut done);
                match is_skipped {
                    true => done.push(guarded(self.enters(labels, is_label), lowered, span)),
                    false => done.extend(lowered),
                }
            }
            if !inner.is_empty() {
                self.skip_while_seeking(take(&mut skippable), &mut done);
            }
            sought.extend(inner);
        }
        self.skip_while_seeking(skippable, &mut done);
        done
    }

    fn skip_while_seeking(&self, block: Block, done: &mut Block) {
        match block.iter().find(|stmt| !matches!(stmt.kind, StmtKind::Comment { .. })) {
            Some(&Stmt { span, .. }) => done.push(guarded(self.is_idle(), block, span)),
            None => done.extend(block),
        }
    }

    /// `sought` holds only labels of this statement on entry.
    fn statement(&mut self, Item { mut stmt, labels, .. }: Item, sought: &mut Sought) -> Block {
        let span = stmt.span;
        match (self.labels.marker(&stmt), &mut stmt.kind) {
            (Some(Marker::Label(label)), _) => {
                return sought.take(&label).map(|_| self.arrive(span)).into_iter().collect();
            }
            (Some(Marker::Goto(target)), _) => match &mut self.breakable {
                Some((own, left)) if !own.contains(target) => {
                    left.insert(target);
                    return vec![stmt, StmtKind::Break.at(span)];
                }
                _ => drop(sought.insert(target)),
            },
            (None, StmtKind::If(condition, yes, no)) => {
                let first_labels = self.within(yes);
                let mut first = first_labels.take_from(sought);
                if !sought.is_empty() {
                    *condition = self.is_idle().binary(BinaryOp::LogicalAnd, condition.take());
                }
                if !first.is_empty() {
                    *condition =
                        self.seeks(first_labels).binary(BinaryOp::LogicalOr, condition.take());
                }
                (*yes, *no) = (self.block(take(yes), &mut first), self.block(take(no), sought));
                sought.extend(first);
            }
            (None, StmtKind::Loop(parts)) => {
                if !sought.is_empty() {
                    parts.condition = parts
                        .condition
                        .take()
                        .map(|it| self.is_seeking().binary(BinaryOp::LogicalOr, it));
                }
                let left = self.breakable(labels, |this| {
                    parts.body = this.block(take(&mut parts.body), sought)
                });
                if !sought.is_empty() {
                    parts.body.push(guarded(
                        self.is_seeking(),
                        vec![StmtKind::Break.at(span)],
                        span,
                    ));
                }
                sought.extend(left);
            }
            // A switch holds no labels: one that did has become jumps.
            (None, StmtKind::Switch(_, cases)) => {
                let left = self.breakable(labels, |this| {
                    for case in cases {
                        let mut own = Sought::new();
                        case.body = this.block(take(&mut case.body), &mut own);
                        sought.extend(own);
                    }
                });
                sought.extend(left);
            }
            _ => {}
        }
        vec![stmt]
    }

    /// A loop around `items`, for the jumps back to the first of them.
    fn repeated(&mut self, mut items: Vec<Item>, sought: &mut Sought, span: Span) -> Block {
        let exits = self.exits_as_jumps(&mut items);
        let served = if self.nested_loops < NESTED_LOOPS { 1 } else { items.len() };
        let (own, labels) = (Within::of(&items[..served]), Within::of(&items));
        for item in &mut items[..served] {
            sought.extend(take(&mut item.revisited));
            item.reach = 0;
        }
        let mut body = Block::new();
        self.nested_loops += 1;
        let left = self.breakable(labels, |this| body = this.sequence(items, sought));
        self.nested_loops -= 1;
        own.take_from(sought);
        sought.extend(left);
        let repeat = Loop { body, repeat_if: Some(self.seeks(own)), ..Loop::default() };
        let mut block = vec![StmtKind::Loop(Box::new(repeat)).at(span)];
        for (label, exit) in exits.into_iter().filter(|(label, _)| sought.remove(label)) {
            let is_sought = self.seeks(Within(Some((label, label))));
            block.push(guarded(is_sought, vec![self.arrive(span), exit.at(span)], span));
        }
        block
    }

    /// A new loop would catch the `break` and `continue` that are meant for an outer one, so they
    /// become jumps to two new labels. Gives those, with what is to be done there.
    fn exits_as_jumps(&mut self, items: &mut [Item]) -> [(u32, StmtKind); 2] {
        let (leave, go_on) = (self.last_label + 1, self.last_label + 2);
        self.last_label = go_on;
        for item in items {
            visit_exits(std::slice::from_mut(&mut item.stmt), &mut |exit| {
                let label = if let StmtKind::Break = exit.kind { leave } else { go_on };
                *exit = self.labels.encode(Marker::Goto(label), exit.span);
            });
        }
        [(leave, StmtKind::Break), (go_on, StmtKind::Continue)]
    }

    /// Runs `lower` inside a loop or switch, and gives the labels that are sought when it is left.
    fn breakable(&mut self, labels: Within, lower: impl FnOnce(&mut Self)) -> Sought {
        let outer = self.breakable.replace((labels, Sought::new()));
        lower(self);
        std::mem::replace(&mut self.breakable, outer).map(|(_, left)| left).unwrap_or_default()
    }

    fn arrive(&self, span: Span) -> Stmt {
        StmtKind::Assign(self.jump.clone(), Expr::u32(0)).at(span)
    }

    fn compare(&self, op: BinaryOp, label: u32) -> Expr {
        self.jump.clone().binary(op, Expr::u32(label))
    }

    fn is_idle(&self) -> Expr {
        self.compare(BinaryOp::Equal, 0)
    }

    fn is_seeking(&self) -> Expr {
        self.compare(BinaryOp::NotEqual, 0)
    }

    /// Whether to run statements that hold `labels`. A bare label has work only if it is sought.
    fn enters(&self, labels: Within, is_label: bool) -> Expr {
        let seeks = self.seeks(labels);
        if is_label { seeks } else { self.is_idle().binary(BinaryOp::LogicalOr, seeks) }
    }

    fn seeks(&self, labels: Within) -> Expr {
        match labels.0 {
            None => Expr::bool(false),
            Some((first, last)) if first == last => self.compare(BinaryOp::Equal, first),
            Some((first, last)) => self
                .compare(BinaryOp::GreaterEqual, first)
                .binary(BinaryOp::LogicalAnd, self.compare(BinaryOp::LessEqual, last)),
        }
    }
}

/// `first`, and the statements up to the last jump back into any of them.
fn with_reach(first: Item, rest: &mut impl Iterator<Item = Item>) -> Vec<Item> {
    let mut remaining = first.reach;
    let mut group = vec![first];
    while remaining > 0
        && let Some(next) = rest.next()
    {
        remaining = next.reach.max(remaining - 1);
        group.push(next);
    }
    group
}

fn guarded(condition: Expr, block: Block, span: Span) -> Stmt {
    StmtKind::If(condition.at(span), block, Block::new()).at(span)
}
