//! Labels and `goto`, until [`super::jumps`] removes them.
//!
//! The IR has no such statements, so they stand in its blocks as statements about the variable that
//! will carry them out: a `goto` assigns it the label's number, and a label declares it with that.

use crate::context::{Context, Failed, Lowered, all};
use crate::undeclared::suggest;
use clport_ir::{Expr, ExprKind, Stmt, StmtKind, TypeId, VarId, walk_stmts};
use clport_source::{Code, Diagnostic, Span, closest};
use clport_syntax::ast::{Ident, Name};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    Label(u32),
    Goto(u32),
}

#[derive(Default)]
pub struct Labels {
    /// Made with the first label.
    pub(super) target: Option<VarId>,
    /// Labels are numbered from 1.
    pub(super) count: u32,
    named: FxHashMap<Name, Named>,
}

struct Named {
    number: u32,
    first_mention: Span,
    definition: Option<Span>,
}

impl Labels {
    pub fn marker(&self, stmt: &Stmt) -> Option<Marker> {
        let target = self.target?;
        match &stmt.kind {
            StmtKind::Declare(var, Some(number)) if *var == target => {
                Some(Marker::Label(number.as_constant()? as u32))
            }
            StmtKind::Assign(place, number) if place.kind == ExprKind::Var(target) => {
                Some(Marker::Goto(number.as_constant()? as u32))
            }
            _ => None,
        }
    }

    pub fn encode(&self, marker: Marker, span: Span) -> Stmt {
        let target = self.target.expect("a label was made before its marker");
        match marker {
            Marker::Label(number) => StmtKind::Declare(target, Some(Expr::u32(number))),
            Marker::Goto(number) => {
                StmtKind::Assign(Expr::var(target, TypeId::U32), Expr::u32(number))
            }
        }
        .at(span)
    }

    pub(super) fn visit(&self, block: &[Stmt], mut visit: impl FnMut(Marker)) {
        if self.target.is_some() {
            walk_stmts(block, &mut |stmt| self.marker(stmt).into_iter().for_each(&mut visit));
        }
    }
}

impl Context<'_> {
    pub fn new_label(&mut self) -> u32 {
        if self.body.labels.target.is_none() {
            self.body.labels.target = Some(self.new_temporary("jump", TypeId::U32, Span::NONE));
        }
        self.body.labels.count += 1;
        self.body.labels.count
    }

    pub fn emit_marker(&mut self, marker: Marker, span: Span) {
        self.body.block.push(self.body.labels.encode(marker, span));
    }

    pub fn has_label(&self, block: &[Stmt]) -> bool {
        let mut found = false;
        self.body.labels.visit(block, |marker| found |= matches!(marker, Marker::Label(_)));
        found
    }

    fn named_label(&mut self, name: &Ident) -> &mut Named {
        let known = self.body.labels.named.get(&name.name).map(|label| label.number);
        let number = known.unwrap_or_else(|| self.new_label());
        let new = Named { number, first_mention: name.span, definition: None };
        self.body.labels.named.entry(name.name.clone()).or_insert(new)
    }

    pub fn label_statement(&mut self, name: &Ident) -> Lowered<()> {
        let label = self.named_label(name);
        let number = label.number;
        if let Some(first) = label.definition.replace(name.span) {
            return Err(self.redefinition(name, first));
        }
        self.emit_marker(Marker::Label(number), name.span);
        self.emit(
            StmtKind::Comment { text: format!("{}:", name.name), trailing: false },
            name.span,
        );
        Ok(())
    }

    pub fn goto_statement(&mut self, name: &Ident, span: Span) {
        let number = self.named_label(name).number;
        self.emit(StmtKind::Comment { text: format!("goto {}", name.name), trailing: false }, span);
        self.emit_marker(Marker::Goto(number), span);
    }

    pub(super) fn check_labels(&mut self) -> Lowered<()> {
        let named = std::mem::take(&mut self.body.labels.named);
        let defined =
            named.iter().filter(|(_, label)| label.definition.is_some()).map(|(name, _)| &**name);
        let missing = named.iter().filter(|(_, label)| label.definition.is_none());
        all(missing.map(|(name, label)| -> Lowered<()> {
            if self.skipped_names.contains(name) || self.is_silent() {
                return Err(Failed);
            }
            let error =
                Diagnostic::error(Code::Undeclared, format!("this function has no label `{name}`"));
            let error = error.at(label.first_mention);
            Err(self.fail(match closest(name, defined.clone()) {
                Some(similar) => suggest(error, label.first_mention, similar),
                None => error,
            }))
        }))
        .map(drop)
    }
}
