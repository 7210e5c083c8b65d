use super::{Parsed, Parser, scope::Meaning};
use crate::ast::*;
use crate::lex::Kind;
use crate::report::syntax_error;

impl Parser<'_> {
    /// The items that were not given to `take`.
    pub(super) fn items(&mut self, mut take: Option<&mut dyn FnMut(Item)>) -> Vec<Item> {
        let mut items = Vec::new();
        // After one error, what is left of a function looks like many more.
        let mut is_lost = false;
        while self.kind() != Kind::End && !self.report.halted {
            let start = self.at;
            if self.eat(Kind::Semicolon) || self.eat(Kind::Extension) {
                continue;
            }
            if is_lost && !self.starts_declaration() {
                if !self.eat(Kind::RBrace) {
                    self.skip_statement(start);
                }
            } else if let Ok(item) = self.item_or_unsupported() {
                is_lost &= !matches!(item, Item::Function(_) | Item::Unsupported(_));
                // Only now is it certain that no stray `}` cut the one before short.
                if let Some(take) = take.as_mut().filter(|_| !self.report.has_errors()) {
                    items.drain(..).for_each(take);
                }
                items.push(item);
            } else {
                is_lost = true;
                self.skip_statement(start);
            }
        }
        items
    }

    /// `static-assert | declaration | specifiers declarator block`
    pub(super) fn item(&mut self) -> Parsed<Item> {
        self.refuse_foreign()?;
        if self.kind() == Kind::StaticAssert {
            return self.static_assert().map(Item::StaticAssert);
        }
        // Old programs begin with `main() {`.
        let has_no_type = self.is_host && self.text(0) == "main";
        if !self.starts_declaration()
            && !has_no_type
            && (self.kind(), self.peek(1).kind) != (Kind::Word, Kind::Word)
            && (self.kind(), self.peek(1).kind) != (Kind::Word, Kind::Star)
        {
            return Err(self.outside_function());
        }
        let specifiers = match has_no_type {
            true => Specifiers::new(TypeSpecifier::Basic(Basic::Int), self.span()),
            false => self.specifiers()?,
        };
        let first = self.first_declarator(&specifiers)?;
        match first {
            Some(declarator) if self.kind() == Kind::LBrace && params(&declarator).is_some() => {
                self.function(specifiers, declarator).map(Item::Function)
            }
            _ => self.finish_declaration(specifiers, first).map(Item::Declaration),
        }
    }

    #[cold]
    fn outside_function(&mut self) -> super::Failed {
        let error = match self.kind() {
            Kind::RBrace => syntax_error(self.span(), "this `}` closes nothing"),
            Kind::LBrace if self.previous().kind == Kind::Semicolon => {
                let semicolon = self.previous().span;
                let error = syntax_error(semicolon, "this `;` parts the function from its body");
                error.fix("remove it", semicolon, "")
            }
            Kind::StringLiteral => self.unexpected("a declaration"),
            _ => self.unexpected("a declaration").hint(
                "a declaration starts with a type, and statements belong inside a function; \
                 is there a `}` too many above?",
            ),
        };
        self.fail(error)
    }

    fn function(
        &mut self,
        specifiers: Specifiers,
        declarator: Declarator,
    ) -> Parsed<Box<Function>> {
        self.function_name = declarator.name.as_ref().map(|name| name.name.clone());
        self.misaligned_brace = None;
        let body = self.scoped(|this| {
            let params = params(&declarator).unwrap_or_default();
            for name in params.iter().filter_map(|param| param.declarator.name.as_ref()) {
                this.declare(&name.name, Meaning::Value);
            }
            this.block()
        });
        self.function_name = None;
        Ok(Box::new(Function { specifiers, declarator, body: body? }))
    }

    /// `specifiers (declarator (= initializer)? (, …)*)? ;`
    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        let specifiers = self.specifiers()?;
        let first = self.first_declarator(&specifiers)?;
        self.finish_declaration(specifiers, first)
    }

    fn first_declarator(&mut self, specifiers: &Specifiers) -> Parsed<Option<Declarator>> {
        let lacks_semicolon = self.previous().kind == Kind::RBrace
            && self.peek(0).starts_line
            && self.starts_specifiers(0)
            && (self.kind() != Kind::Word || self.peek(1).kind != Kind::Semicolon);
        if self.kind() == Kind::Semicolon || lacks_semicolon {
            return Ok(None);
        }
        self.declared(specifiers).map(Some)
    }

    /// A declarator, whose name is in scope from here on.
    fn declared(&mut self, specifiers: &Specifiers) -> Parsed<Declarator> {
        let declarator = self.named_declarator()?;
        let meaning = match specifiers.storage {
            Some(Storage::Typedef) if self.may_be_vector(specifiers, &declarator) => {
                Meaning::VectorType
            }
            Some(Storage::Typedef) => Meaning::Type,
            _ => Meaning::Value,
        };
        if let Some(name) = &declarator.name {
            self.declare(&name.name, meaning);
        }
        Ok(declarator)
    }

    pub(super) fn may_be_vector(&self, specifiers: &Specifiers, declarator: &Declarator) -> bool {
        let mut attributes = specifiers.attributes.iter().chain(&declarator.attributes);
        declarator.derived.is_empty()
            && match &specifiers.ty {
                _ if attributes.any(Attribute::makes_vector) => true,
                TypeSpecifier::Named(name) => self.meaning_of(&name.name) == Meaning::VectorType,
                TypeSpecifier::TypeofExpr(_) | TypeSpecifier::TypeofType(_) => true,
                _ => false,
            }
    }

    fn finish_declaration(
        &mut self,
        specifiers: Specifiers,
        mut next: Option<Declarator>,
    ) -> Parsed<Declaration> {
        let mut declarators = Vec::with_capacity(1);
        while let Some(declarator) = next {
            let initializer = self.eat(Kind::Eq).then(|| self.initializer()).transpose()?;
            declarators.push(InitDeclarator { declarator, initializer });
            next = self.eat(Kind::Comma).then(|| self.declared(&specifiers)).transpose()?;
        }
        self.semicolon()?;
        Ok(Declaration { span: self.since(specifiers.span), specifiers, declarators })
    }

    /// `_Static_assert ( condition (, string)? ) ;`
    pub(super) fn static_assert(&mut self) -> Parsed<StaticAssert> {
        let start = self.bump().span;
        let (condition, message) = self.enclosed(Kind::LParen, |this| {
            Ok((this.conditional()?, this.eat(Kind::Comma).then(|| this.string()).transpose()?))
        })?;
        self.semicolon()?;
        let message = message.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(StaticAssert { condition, message, span: self.since(start) })
    }
}

fn params(declarator: &Declarator) -> Option<&[Param]> {
    match declarator.derived.last()? {
        Derived::Function { params, .. } => Some(params),
        _ => None,
    }
}
