//! The variable that holds the sought label.

use super::survey::Within;
use clport_ir::{BinaryOp, Expr, Stmt, StmtKind};
use clport_source::Span;

pub struct Jump(pub Expr);

impl Jump {
    pub fn arrive(&self, span: Span) -> Stmt {
        StmtKind::Assign(self.0.clone(), Expr::u32(0)).at(span)
    }

    pub fn is_idle(&self) -> Expr {
        self.compare(BinaryOp::Equal, 0)
    }

    pub fn is_seeking(&self) -> Expr {
        self.compare(BinaryOp::NotEqual, 0)
    }

    /// Whether to run statements that hold `labels`. A bare label has work only if it is sought.
    pub fn enters(&self, labels: Within, is_label: bool) -> Expr {
        let seeks = self.seeks(labels);
        if is_label { seeks } else { self.is_idle().binary(BinaryOp::LogicalOr, seeks) }
    }

    pub fn seeks(&self, labels: Within) -> Expr {
        match labels.0 {
            None => Expr::bool(false),
            Some((first, last)) if first == last => self.compare(BinaryOp::Equal, first),
            Some((first, last)) => self
                .compare(BinaryOp::GreaterEqual, first)
                .binary(BinaryOp::LogicalAnd, self.compare(BinaryOp::LessEqual, last)),
        }
    }

    fn compare(&self, op: BinaryOp, label: u32) -> Expr {
        self.0.clone().binary(op, Expr::u32(label))
    }
}
