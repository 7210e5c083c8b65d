use super::{Parsed, Parser, scope::Meaning};
use crate::ast::*;
use crate::lex::Kind;
use crate::report::syntax_error;

impl Parser<'_> {
    /// `specifiers declarator`, with no name.
    pub(super) fn type_name(&mut self) -> Parsed<Box<TypeName>> {
        let start = self.span();
        let specifiers = self.specifiers()?;
        let declarator = self.declarator()?;
        if let Some(name) = &declarator.name {
            let message = format!("expected `)` after the type, found `{}`", name.name);
            return Err(self.fail(syntax_error(name.span, message)));
        }
        Ok(Box::new(TypeName { specifiers, declarator, span: self.since(start) }))
    }

    pub(super) fn named_declarator(&mut self) -> Parsed<Declarator> {
        let declarator = self.declarator()?;
        if declarator.name.is_some() { Ok(declarator) } else { Err(self.expected("a name")) }
    }

    /// `(* qualifier*)* (name | ( declarator ))? ([ length? ] | ( params ))* attributes`
    pub(super) fn declarator(&mut self) -> Parsed<Declarator> {
        let (start, first) = (self.span(), self.at);
        let mut attributes = self.attributes()?;
        let mut derived = Vec::new();
        while self.eat(Kind::Star) {
            derived.push(Derived::Pointer(self.pointer_qualifiers(&mut attributes)?));
        }
        let (mut name, mut inner) = (None, Vec::new());
        match self.kind() {
            Kind::Word => name = Some(self.take_ident()),
            _ if self.is_keyword_as_name() => name = Some(self.keyword_as_name()),
            Kind::LParen if self.peek(1).kind == Kind::Caret => {
                return Err(self.fail(self.unsupported("blocks, which are OpenCL C 2.0,")));
            }
            Kind::LParen if self.peek(1).kind != Kind::RParen && !self.starts_specifiers(1) => {
                let nested = self.nested(|this| this.enclosed(Kind::LParen, Self::declarator))?;
                (name, inner) = (nested.name, nested.derived);
                attributes.extend(nested.attributes);
            }
            _ => {}
        }
        let pointers = derived.len();
        while let Some(suffix) = self.declarator_suffix()? {
            derived.push(suffix);
        }
        derived[pointers..].reverse();
        derived.append(&mut inner);
        self.reach(self.depth + derived.len() as u32)?;
        let span = if self.at == first { self.previous().span } else { self.since(start) };
        attributes.extend(self.attributes()?);
        Ok(Declarator { name, derived, attributes, span })
    }

    /// Reports the keyword, and reads it as a name from here on, so that its uses are not errors.
    fn keyword_as_name(&mut self) -> Ident {
        let error = self.unexpected("a name");
        self.fail(error.hint("choose another name"));
        self.scopes.declare(self.peek(0).symbol, Meaning::Value);
        self.take_ident()
    }

    fn pointer_qualifiers(&mut self, attributes: &mut Vec<Attribute>) -> Parsed<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        loop {
            attributes.extend(self.attributes()?);
            if self.is_keyword_as_name() || !self.qualifier(&mut qualifiers, self.kind()) {
                return Ok(qualifiers);
            }
            self.bump();
        }
    }

    fn declarator_suffix(&mut self) -> Parsed<Option<Derived>> {
        let (open, rule): (_, fn(&mut Self) -> Parsed<Derived>) = match self.kind() {
            Kind::LBracket => (Kind::LBracket, Self::array_length),
            Kind::LParen => (Kind::LParen, |this| this.scoped(Self::params)),
            _ => return Ok(None),
        };
        self.nested(|this| this.enclosed(open, rule)).map(Some)
    }

    /// A parameter's `[const static 4]` promises things that change no result.
    fn array_length(&mut self) -> Parsed<Derived> {
        while matches!(self.kind(), Kind::Const | Kind::Volatile | Kind::Restrict | Kind::Static) {
            self.bump();
        }
        let length = (self.kind() != Kind::RBracket).then(|| self.assignment()).transpose()?;
        Ok(Derived::Array(length.map(Box::new)))
    }

    /// `void | (param (, param)* (, ...)?)?`
    fn params(&mut self) -> Parsed<Derived> {
        let (mut params, mut is_variadic) = (Vec::new(), false);
        if self.peek(1).kind == Kind::RParen {
            self.eat(Kind::Void);
        }
        let mut has_more = self.kind() != Kind::RParen;
        while has_more {
            is_variadic = self.eat(Kind::Ellipsis);
            if !is_variadic {
                params.push(self.param()?);
            }
            has_more = !is_variadic && (self.eat(Kind::Comma) || self.missing_comma());
        }
        Ok(Derived::Function { params, is_variadic })
    }

    fn missing_comma(&mut self) -> bool {
        let is_missing = self.starts_specifiers(0) && self.kind() != Kind::Kernel;
        if is_missing {
            self.fail(syntax_error(self.previous().span, "expected `,` after this parameter"));
        }
        is_missing
    }

    fn param(&mut self) -> Parsed<Param> {
        let start = self.span();
        let specifiers = self.specifiers()?;
        let declarator = self.declarator()?;
        if let Some(name) = &declarator.name {
            self.declare(&name.name, Meaning::Value);
        }
        Ok(Param { specifiers, declarator, span: self.since(start) })
    }
}
