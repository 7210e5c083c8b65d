//! Reports names that mean nothing, with what may have been meant.

use crate::builtins;
use crate::context::{Context, Failed};
use crate::lint::{foreign_name, host_type, is_opencl_2_type};
use crate::scope::Symbol;
use crate::types::{IMAGE_TYPES, Ty, number_type};
use clport_ir::Scalar;
use clport_source::{Code, Diagnostic, Span, closest};
use clport_syntax::ast::Ident;

impl Context<'_> {
    /// Reports a name that is used as a value or called, and silences its further uses.
    pub fn undeclared(&mut self, name: &Ident, is_called: bool) -> Failed {
        self.bind(name, Symbol::Poisoned);
        self.refusals.note_undeclared(&name.name);
        if self.skipped_names.contains(&name.name) || self.is_silent() {
            return Failed;
        }
        let message = format!("`{}` is not declared", name.name);
        let error = Diagnostic::error(Code::Undeclared, message).at(name.span);
        if let Some(hint) = foreign_name(&name.name).filter(|_| !self.is_host()) {
            return self.fail(error.hint(hint));
        }
        let (test, own): (fn(&Symbol) -> bool, _) = match is_called {
            true => (|it| matches!(it, Symbol::Functions(_)), builtins::function_names()),
            false => (
                |it| matches!(it, Symbol::Object(..) | Symbol::Constant(_)),
                builtins::macro_names(),
            ),
        };
        let known = self
            .visible_names(test)
            .chain(own.iter().map(|name| &**name).filter(|_| !self.is_host()));
        let error = match closest(&name.name, known) {
            Some(similar) => suggest(error, name.span, similar),
            None if is_called => {
                error.hint("a function must be defined, or have a prototype, above its first call")
            }
            None => error,
        };
        self.fail(error)
    }

    pub fn unknown_type(&mut self, name: &Ident) -> Failed {
        if self.lookup_declared(&name.name).is_some() {
            return self.type_error(name.span, format!("`{}` is not a type", name.name));
        }
        if !self.is_host() && is_opencl_2_type(&name.name) {
            let message = format!("the type `{}` is not supported", name.name);
            return self.error(Code::Unsupported, name.span, message);
        }
        self.bind_in_file(name, Symbol::Poisoned);
        self.refusals.note_undeclared(&name.name);
        if self.skipped_names.contains(&name.name) || self.is_silent() {
            return Failed;
        }
        let message = format!("`{}` is not a type", name.name);
        let error = Diagnostic::error(Code::Undeclared, message).at(name.span);
        let error = match self.similar_type(&name.name) {
            Some(similar) => suggest(error, name.span, &similar),
            None if self.is_host() => error.hint("is an `#include` missing?"),
            None => foreign_name(&name.name).into_iter().fold(error, Diagnostic::hint),
        };
        self.fail(error)
    }

    fn similar_type(&self, name: &str) -> Option<String> {
        if let Some(Ty::Record(id)) = self.lookup_tag(name) {
            let keyword = if self.module.types.records[id].is_union { "union" } else { "struct" };
            return Some(format!("{keyword} {name}"));
        }
        let typedefs = || self.visible_names(|symbol| matches!(symbol, Symbol::Typedef(_)));
        if self.is_host() {
            return closest(name, typedefs()).map(String::from);
        }
        if let Some(own) = host_type(name).filter(|own| number_type(own).is_some()) {
            return Some(own.into());
        }
        let widths = ["", "2", "3", "4", "8", "16"];
        let numbers = Scalar::ALL.map(|lane| widths.map(|width| format!("{}{width}", lane.name())));
        let numbers = numbers.as_flattened().iter().map(String::as_str);
        let others = IMAGE_TYPES.map(|(name, _)| name).into_iter();
        let others = others.chain(["void", "size_t", "sampler_t", "event_t"]);
        let numbers = numbers.filter(|name| *name == "bool" || !name.starts_with("bool"));
        closest(name, typedefs().chain(numbers).chain(others)).map(String::from)
    }
}

/// Offers `similar` in place of the word at `span`.
pub fn suggest(error: Diagnostic, span: Span, similar: &str) -> Diagnostic {
    let error = error.hint(format!("did you mean `{similar}`?"));
    if span.expansion.is_some() {
        error
    } else {
        error.fix(format!("write `{similar}`"), span, similar)
    }
}
