//! Operators that come before or between their operands.

use super::{Parsed, Parser};
use crate::ast::*;
use crate::lex::Kind;
use crate::operators::{assignment_operator, binary_operator};
use clport_source::Span;

impl Parser<'_> {
    pub(super) fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// `assignment (, assignment)*`
    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        let first = self.assignment()?;
        if !self.eat(Kind::Comma) {
            return Ok(first);
        }
        let mut parts = self.separated(Self::assignment)?;
        parts.insert(0, first);
        Ok(self.node(parts[0].span, ExprKind::Comma(parts)))
    }

    /// `conditional (assignment-operator assignment)?`
    pub(super) fn assignment(&mut self) -> Parsed<Expr> {
        let target = self.conditional()?;
        let Some(op) = assignment_operator(self.kind()) else { return Ok(target) };
        self.bump();
        let value = Box::new(self.nested(Self::assignment)?);
        Ok(self.node(target.span, ExprKind::Assign { op, target: Box::new(target), value }))
    }

    /// `binary (? expr? : conditional)?`
    pub(super) fn conditional(&mut self) -> Parsed<Expr> {
        let condition = self.binary(0)?;
        if self.eat(Kind::Question) {
            self.nested(|this| this.arms(condition))
        } else {
            Ok(condition)
        }
    }

    fn arms(&mut self, condition: Expr) -> Parsed<Expr> {
        let (start, condition) = (condition.span, Box::new(condition));
        let then = (self.kind() != Kind::Colon).then(|| self.expr()).transpose()?.map(Box::new);
        self.expect(Kind::Colon)?;
        let otherwise = Box::new(self.conditional()?);
        Ok(self.node(start, ExprKind::Conditional { condition, then, otherwise }))
    }

    /// `unary (operator unary)*`, of the operators that rank above `above`.
    fn binary(&mut self, above: u8) -> Parsed<Expr> {
        let first = self.unary()?;
        let mut rest = Vec::new();
        while let Some((op, rank)) = binary_operator(self.kind()).filter(|it| it.1 > above) {
            let op_span = self.bump().span;
            let operand = self.nested(|this| this.binary(rank))?;
            if rest.is_empty() {
                rest.reserve_exact(1);
            }
            rest.push(Operation { op, op_span, operand });
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.node(first.span, ExprKind::Binary { first: Box::new(first), rest }))
    }

    /// `operator unary | query operand | cast | postfix`
    fn unary(&mut self) -> Parsed<Expr> {
        while self.eat(Kind::Extension) {}
        let op = match self.kind() {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Negate,
            Kind::Bang => UnaryOp::Not,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::Star => UnaryOp::Deref,
            Kind::Amp => UnaryOp::AddressOf,
            Kind::PlusPlus => UnaryOp::PreIncrement,
            Kind::MinusMinus => UnaryOp::PreDecrement,
            Kind::Sizeof => return self.query(Query::Sizeof),
            Kind::Alignof => return self.query(Query::Alignof),
            Kind::VecStep => return self.query(Query::VecStep),
            Kind::LParen if self.opens_type() => return self.postfix(Self::cast),
            _ => return self.postfix(Self::primary),
        };
        let start = self.bump().span;
        let operand = Box::new(self.nested(Self::unary)?);
        Ok(self.node(start, ExprKind::Unary(op, operand)))
    }

    fn query(&mut self, query: Query) -> Parsed<Expr> {
        let start = self.bump().span;
        let operand = self.nested(|this| {
            let open = this.at;
            if this.opens_type() {
                let ty = this.enclosed(Kind::LParen, Self::type_name)?;
                if !matches!(this.kind(), Kind::LBrace | Kind::LParen) {
                    return Ok(QueryOperand::Type(ty));
                }
                let start = this.tokens[open].span;
                let literal = this.postfix(|this| this.after_type(start, ty))?;
                return Ok(QueryOperand::Expr(Box::new(literal)));
            }
            Ok(QueryOperand::Expr(Box::new(this.unary()?)))
        })?;
        Ok(self.node(start, ExprKind::Query(query, operand)))
    }

    /// `( type | expr )`
    pub(super) fn query_operand(&mut self) -> Parsed<QueryOperand> {
        self.enclosed(Kind::LParen, |this| match this.starts_specifiers(0) {
            true => this.type_name().map(QueryOperand::Type),
            false => this.expr().map(Box::new).map(QueryOperand::Expr),
        })
    }

    /// `( type ) (unary | list | ( parts ))`
    fn cast(&mut self) -> Parsed<Expr> {
        self.nested(|this| {
            let start = this.span();
            let ty = this.enclosed(Kind::LParen, Self::type_name)?;
            this.after_type(start, ty)
        })
    }

    fn after_type(&mut self, start: Span, ty: Box<TypeName>) -> Parsed<Expr> {
        let has_parts = self.kind() == Kind::LParen
            && self.peek(1).kind != Kind::LBrace
            && !self.opens_type()
            && self.may_be_vector(&ty.specifiers, &ty.declarator);
        let kind = if has_parts {
            let parts = self.enclosed(Kind::LParen, |this| this.separated(Self::assignment))?;
            ExprKind::VectorLiteral { ty, parts }
        } else if self.kind() == Kind::LBrace {
            ExprKind::CompoundLiteral { ty, list: self.initializer_list()? }
        } else {
            ExprKind::Cast { ty, operand: Box::new(self.unary()?) }
        };
        Ok(self.node(start, kind))
    }
}
