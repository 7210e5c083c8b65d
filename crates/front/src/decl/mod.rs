//! Declarations.

mod aggregate;
mod described;
mod function;
mod given;
mod initializer;
mod kernel;
mod lasting;
mod private;
mod signature;
mod variable;

pub use signature::{Signature, SignatureId};

use crate::context::{Context, Lowered};
use crate::scope::Symbol;
use crate::types::Qualified;
use clport_syntax::ast::{self, Declarator, Derived, Ident, Item, Specifiers, Storage};

impl Context<'_> {
    pub fn item(&mut self, item: &Item) {
        match item {
            Item::Function(function) => self.function_definition(function),
            Item::Declaration(declaration) => self.declaration(declaration),
            Item::StaticAssert(assertion) => drop(self.static_assert(assertion)),
            Item::Unsupported(unsupported) => _ = self.fail(unsupported.error.clone()),
        }
        self.body.block.clear();
    }

    pub fn declaration(&mut self, declaration: &ast::Declaration) {
        let specifiers = &declaration.specifiers;
        let base = self.specified_type(specifiers);
        for item in &declaration.declarators {
            let declarator = &item.declarator;
            let Some(name) = &declarator.name else { continue };
            let declared = base.and_then(|base| match declarator.derived.last() {
                _ if specifiers.storage == Some(Storage::Typedef) => {
                    self.typedef(name, base, specifiers, declarator)
                }
                Some(Derived::Function { .. }) => {
                    self.signature(name, base, specifiers, declarator).map(drop)
                }
                _ if self.is_host() => self.host_variable(name, base, declaration, item),
                _ => self.variable(name, base, declaration, item),
            });
            if declared.is_err() && self.lookup_here(&name.name).is_none() {
                self.bind(name, Symbol::Poisoned);
            }
        }
    }

    fn typedef(
        &mut self,
        name: &Ident,
        base: Qualified,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Lowered<()> {
        let mut ty = self.declared_type(base, specifiers, declarator)?;
        let attributes = specifiers.attributes.iter().chain(&declarator.attributes);
        ty.align = self.alignment(attributes)?.or(ty.align);
        self.note_alignment(ty);
        self.name_record(ty.ty, &name.name);
        match self.lookup_here(&name.name) {
            Some((Symbol::Typedef(old), _)) if old.ty == ty.ty => {}
            _ => self.declare(name, Symbol::Typedef(ty)),
        }
        Ok(())
    }

    pub fn static_assert(&mut self, assertion: &ast::StaticAssert) -> Lowered<()> {
        if self.require_integer(&assertion.condition, "a static assertion")? != 0 {
            return Ok(());
        }
        let reason = assertion.message.as_ref().map(|text| format!(": {text}")).unwrap_or_default();
        Err(self.type_error(assertion.condition.span, format!("a static assertion fails{reason}")))
    }
}
