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

mod survey;
mod variable;

use super::{Labels, Marker, visit_exits};
use crate::context::Context;
use clport_ir::{BinaryOp, Block, Case, Expr, Loop, Stmt, StmtKind, TypeId};
use clport_source::Span;
use std::mem::take;
use survey::{Item, Sought, Within, renumber, with_reach};
use variable::Jump;

/// Past this many loops of ours within one another, one loop serves all the remaining labels.
const NESTED_LOOPS: u32 = 6;

struct Remover<'a> {
    labels: &'a Labels,
    jump: Jump,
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
        let jump = Jump(Expr::var(target, TypeId::U32));
        let mut remover = Remover { labels, jump, last_label, breakable: None, nested_loops: 0 };
        let block = remover.block(block, &mut Sought::new());
        if has_goto {
            self.body.prologue.push(StmtKind::Declare(target, Some(Expr::u32(0))).into());
            self.body.outliving.get_or_insert_default().extend(&self.body.address_taken);
        }
        block
    }
}

impl Remover<'_> {
    /// `sought` holds the labels that may be sought on entry, and then those on leaving.
    fn block(&mut self, block: Block, sought: &mut Sought) -> Block {
        let items = self.labels.items(block);
        self.sequence(items, sought)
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
                    true => done.push(guarded(self.jump.enters(labels, is_label), lowered, span)),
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
            Some(&Stmt { span, .. }) => done.push(guarded(self.jump.is_idle(), block, span)),
            None => done.extend(block),
        }
    }

    /// `sought` holds only labels of this statement on entry.
    fn statement(&mut self, Item { mut stmt, labels, .. }: Item, sought: &mut Sought) -> Block {
        let span = stmt.span;
        match (self.labels.marker(&stmt), &mut stmt.kind) {
            (Some(Marker::Label(label)), _) => {
                return sought.take(&label).map(|_| self.jump.arrive(span)).into_iter().collect();
            }
            (Some(Marker::Goto(target)), _) => match &mut self.breakable {
                Some((own, left)) if !own.contains(target) => {
                    left.insert(target);
                    return vec![stmt, StmtKind::Break.at(span)];
                }
                _ => drop(sought.insert(target)),
            },
            (None, StmtKind::If(condition, yes, no)) => self.branch(condition, [yes, no], sought),
            (None, StmtKind::Loop(parts)) => self.written_loop(parts, labels, sought, span),
            (None, StmtKind::Switch(_, cases)) => self.switch(cases, sought),
            _ => {}
        }
        vec![stmt]
    }

    fn branch(&mut self, condition: &mut Expr, [yes, no]: [&mut Block; 2], sought: &mut Sought) {
        let first_labels = self.labels.within(yes);
        let mut first = first_labels.take_from(sought);
        if !sought.is_empty() {
            *condition = self.jump.is_idle().binary(BinaryOp::LogicalAnd, condition.take());
        }
        if !first.is_empty() {
            *condition =
                self.jump.seeks(first_labels).binary(BinaryOp::LogicalOr, condition.take());
        }
        (*yes, *no) = (self.block(take(yes), &mut first), self.block(take(no), sought));
        sought.extend(first);
    }

    fn written_loop(&mut self, parts: &mut Loop, labels: Within, sought: &mut Sought, span: Span) {
        if let Some(condition) = parts.condition.as_mut().filter(|_| !sought.is_empty()) {
            *condition = self.jump.is_seeking().binary(BinaryOp::LogicalOr, condition.take());
        }
        let body = &mut parts.body;
        let left = self.breakable(labels, |this| *body = this.block(take(body), sought));
        if !sought.is_empty() {
            body.push(guarded(self.jump.is_seeking(), vec![StmtKind::Break.at(span)], span));
        }
        sought.extend(left);
    }

    /// A switch holds no labels: one that did has become jumps.
    fn switch(&mut self, cases: &mut [Case], sought: &mut Sought) {
        let left = self.breakable(Within::default(), |this| {
            for case in cases {
                let mut own = Sought::new();
                case.body = this.block(take(&mut case.body), &mut own);
                sought.extend(own);
            }
        });
        sought.extend(left);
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
        let repeat = Loop { body, repeat_if: Some(self.jump.seeks(own)), ..Loop::default() };
        let mut block = vec![StmtKind::Loop(Box::new(repeat)).at(span)];
        for (label, exit) in exits.into_iter().filter(|(label, _)| sought.remove(label)) {
            let is_sought = self.jump.seeks(Within(Some((label, label))));
            block.push(guarded(is_sought, vec![self.jump.arrive(span), exit.at(span)], span));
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
}

fn guarded(condition: Expr, block: Block, span: Span) -> Stmt {
    StmtKind::If(condition.at(span), block, Block::new()).at(span)
}
