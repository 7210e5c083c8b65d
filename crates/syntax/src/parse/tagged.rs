//! `struct`, `union` and `enum`.

use super::{Parsed, Parser, scope::Meaning};
use crate::ast::*;
use crate::lex::Kind;

impl Parser<'_> {
    /// `(struct | union) attributes tag? ({ field* } attributes)?`
    pub(super) fn record(&mut self) -> Parsed<Record> {
        let packing = self.packing[..self.packing.partition_point(|it| it.0 <= self.at)].last();
        let keyword = self.bump();
        let (mut attributes, tag) = self.tag()?;
        let mut fields = None;
        if self.kind() == Kind::LBrace {
            fields = Some(self.enclosed(Kind::LBrace, Self::fields)?);
            attributes.extend(self.attributes()?);
        }
        let (is_union, span) = (keyword.kind == Kind::Union, self.since(keyword.span));
        let packing = packing.and_then(|&(_, bytes)| bytes);
        Ok(Record { is_union, tag, fields, attributes, packing, span })
    }

    fn tag(&mut self) -> Parsed<(Vec<Attribute>, Option<Ident>)> {
        let attributes = self.attributes()?;
        let tag =
            if self.kind() == Kind::LBrace { None } else { Some(self.ident("a name or `{`")?) };
        Ok((attributes, tag))
    }

    fn fields(&mut self) -> Parsed<Vec<FieldDeclaration>> {
        let mut fields = Vec::new();
        while !matches!(self.kind(), Kind::RBrace | Kind::End | Kind::Kernel) {
            let start = self.at;
            if !self.eat(Kind::Semicolon) {
                match self.field() {
                    Ok(field) => fields.push(field),
                    Err(_) => self.skip_statement(start),
                }
            }
        }
        Ok(fields)
    }

    /// `specifiers (declarator (: width)? (, …)*)? ;`
    fn field(&mut self) -> Parsed<FieldDeclaration> {
        let specifiers = self.specifiers()?;
        let declarator = |this: &mut Self| {
            let is_padding = this.kind() == Kind::Colon;
            let declarator = if is_padding { this.declarator() } else { this.named_declarator() }?;
            let bit_width = this.eat(Kind::Colon).then(|| this.conditional()).transpose()?;
            Ok(FieldDeclarator { declarator, bit_width })
        };
        let declarators =
            if self.kind() == Kind::Semicolon { vec![] } else { self.separated(declarator)? };
        self.semicolon()?;
        Ok(FieldDeclaration { specifiers, declarators })
    }

    /// `enum attributes tag? ({ enumerator (, enumerator)* ,? } attributes)?`
    pub(super) fn enumeration(&mut self) -> Parsed<Enum> {
        let start = self.bump().span;
        let (mut attributes, tag) = self.tag()?;
        let mut enumerators = None;
        if self.kind() == Kind::LBrace {
            enumerators = Some(self.braced_list(Self::enumerator)?);
            attributes.extend(self.attributes()?);
        }
        Ok(Enum { tag, enumerators, attributes, span: self.since(start) })
    }

    /// `name attributes (= value)?`
    fn enumerator(&mut self) -> Parsed<Enumerator> {
        let name = self.ident("a name")?;
        self.attributes()?;
        let value = self.eat(Kind::Eq).then(|| self.conditional()).transpose()?;
        self.declare(&name.name, Meaning::Value);
        Ok(Enumerator { name, value })
    }
}
