use super::{Parsed, Parser};
use crate::ast::*;
use crate::lex::Kind;

impl Parser<'_> {
    /// `assignment | list`
    pub(super) fn initializer(&mut self) -> Parsed<Initializer> {
        match self.kind() {
            Kind::LBrace => self.initializer_list().map(Initializer::List),
            _ => self.assignment().map(Initializer::Expr),
        }
    }

    pub(super) fn initializer_list(&mut self) -> Parsed<InitializerList> {
        let start = self.span();
        let items = self.nested(|this| this.braced_list(Self::initializer_item))?;
        Ok(InitializerList { items, span: self.since(start) })
    }

    /// `{ (rule (, rule)* ,?)? }`
    pub(super) fn braced_list<T>(&mut self, rule: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.enclosed(Kind::LBrace, |this| {
            let mut items = Vec::new();
            while this.kind() != Kind::RBrace {
                items.push(rule(this)?);
                if !this.eat(Kind::Comma) && !matches!(this.kind(), Kind::RBrace | Kind::Semicolon)
                {
                    return Err(this.expected("`,` or `}`"));
                }
                if this.kind() == Kind::Semicolon {
                    break;
                }
            }
            Ok(items)
        })
    }

    /// `(designator+ = | field :)? initializer`
    fn initializer_item(&mut self) -> Parsed<InitializerItem> {
        let mut designators = self.designators()?;
        if !designators.is_empty() {
            self.expect(Kind::Eq)?;
        } else if (self.kind(), self.peek(1).kind) == (Kind::Word, Kind::Colon) {
            designators.push(Designator::Field(self.take_ident()));
            self.bump();
        }
        Ok(InitializerItem { designators, value: self.initializer()? })
    }

    /// `(. field | [ index (... index)? ])*`
    pub(super) fn designators(&mut self) -> Parsed<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(Kind::Dot) {
                designators.push(Designator::Field(self.ident("a field's name")?));
            } else if self.kind() == Kind::LBracket {
                let (first, last) = self.enclosed(Kind::LBracket, Self::range)?;
                designators.push(Designator::Index { first, last });
            } else {
                return Ok(designators);
            }
            self.reach(self.depth + designators.len() as u32)?;
        }
    }

    /// `conditional (... conditional)?`
    pub(super) fn range(&mut self) -> Parsed<(Expr, Option<Expr>)> {
        Ok((self.conditional()?, self.eat(Kind::Ellipsis).then(|| self.conditional()).transpose()?))
    }
}
