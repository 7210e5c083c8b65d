use super::{Parsed, Parser};
use crate::ast::*;
use crate::lex::Kind;

impl Parser<'_> {
    /// `(__attribute__ (( attribute? (, attribute?)* )) | _Alignas ( operand ))*`
    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        loop {
            if self.eat(Kind::Attribute) {
                let list = |this: &mut Self| this.separated(Self::attribute);
                let inner = |this: &mut Self| this.enclosed(Kind::LParen, list);
                let list = self.nested(|this| this.enclosed(Kind::LParen, inner))?;
                attributes.extend(list.into_iter().flatten());
            } else if self.kind() == Kind::Alignas {
                attributes.push(self.nested(Self::alignas)?);
            } else {
                return Ok(attributes);
            }
        }
    }

    /// `word (( argument (, argument)* ))?`
    fn attribute(&mut self) -> Parsed<Option<Attribute>> {
        if self.kind() != Kind::Word && !self.kind().is_keyword() {
            return Ok(None);
        }
        let mut name = self.take_ident();
        if let Some(bare) = name.name.strip_prefix("__").and_then(|it| it.strip_suffix("__")) {
            name.name = bare.into();
        }
        let argument = |this: &mut Self| match this.kind() {
            Kind::RParen => Ok(None),
            _ if this.starts_specifiers(0) => this.type_name().map(|_| None),
            _ => this.assignment().map(Some),
        };
        let args = match self.kind() {
            Kind::LParen => self.enclosed(Kind::LParen, |this| this.separated(argument))?,
            _ => Vec::new(),
        };
        Ok(Some(Attribute { name, args: args.into_iter().flatten().collect() }))
    }

    fn alignas(&mut self) -> Parsed<Attribute> {
        let span = self.bump().span;
        let bytes = match self.query_operand()? {
            QueryOperand::Expr(bytes) => *bytes,
            ty => Expr { kind: ExprKind::Query(Query::Alignof, ty), span },
        };
        Ok(Attribute { name: Ident { name: "aligned".into(), span }, args: vec![bytes] })
    }
}
