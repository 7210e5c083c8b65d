//! What names mean.

use crate::context::{Context, Failed};
use crate::decl::SignatureId;
use crate::types::{Qualified, Ty};
use crate::value::Value;
use clport_ir::Expr;
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{Ident, Name};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Symbol {
    /// A variable or parameter, and the place that it names.
    Object(Rc<Declared>, Expr),
    /// An enumerator.
    Constant(Value),
    Typedef(Qualified),
    /// Several if they are `overloadable`.
    Functions(Vec<SignatureId>),
    /// Its declaration had an error, so its uses report none.
    Poisoned,
}

/// A declaration, as diagnostics quote and correct it.
#[derive(Clone)]
pub struct Declared {
    pub name: Option<Ident>,
    pub ty: Qualified,
    pub span: Span,
    /// The span holds the whole type and no other name, so a fix may replace it.
    pub stands_alone: bool,
    pub is_parameter: bool,
    /// From `aligned` on a variable.
    pub align: Option<u32>,
}

/// The meaning of a `struct`, `union` or `enum` tag.
pub type Tag = Ty;

#[derive(Default)]
pub struct FileScope {
    symbols: Table<Symbol>,
    tags: Table<Tag>,
}

/// The scopes within a function.
#[derive(Default)]
pub struct Locals {
    scope: FileScope,
    /// 0 at file scope, 1 in a function's outermost block.
    pub depth: u32,
}

struct Binding<T> {
    meaning: T,
    depth: u32,
    span: Span,
}

struct Table<T> {
    visible: FxHashMap<Name, Binding<T>>,
    /// Each local binding's name and depth, with what it hid.
    hidden: Vec<(Name, u32, Option<Binding<T>>)>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Table { visible: FxHashMap::default(), hidden: Vec::new() }
    }
}

impl<T> Table<T> {
    fn bind(&mut self, name: &Ident, meaning: T, depth: u32) {
        let old =
            self.visible.insert(name.name.clone(), Binding { meaning, depth, span: name.span });
        if depth > 0 {
            self.hidden.push((name.name.clone(), depth, old));
        }
    }

    fn leave(&mut self, depth: u32) {
        while let Some((name, _, old)) = self.hidden.pop_if(|entry| entry.1 == depth) {
            match old {
                Some(old) => self.visible.insert(name, old),
                None => self.visible.remove(&name),
            };
        }
    }

    fn at_depth(&self, name: &str, depth: u32) -> Option<&Binding<T>> {
        self.visible.get(name).filter(|binding| binding.depth == depth)
    }
}

impl Context<'_> {
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.body.locals.depth += 1;
        let result = lower(self);
        let Locals { scope, depth } = &mut self.body.locals;
        scope.symbols.leave(*depth);
        scope.tags.leave(*depth);
        *depth -= 1;
        result
    }

    pub fn at_file_scope(&self) -> bool {
        self.body.locals.depth == 0
    }

    /// Innermost first.
    fn scopes(&self) -> impl Iterator<Item = &FileScope> {
        std::iter::once(&self.body.locals.scope).chain(self.files.get(&self.body.library_file))
    }

    fn innermost(&mut self) -> (&mut FileScope, u32) {
        match self.body.locals.depth {
            0 => (self.files.entry(self.body.library_file).or_default(), 0),
            depth => (&mut self.body.locals.scope, depth),
        }
    }

    pub fn lookup(&mut self, name: &str) -> Option<Symbol> {
        let declared = self.lookup_declared(name);
        if declared.is_none() && self.in_library() { self.library_symbol(name) } else { declared }
    }

    /// As [`Self::lookup`], but loads nothing from the library.
    pub fn lookup_declared(&self, name: &str) -> Option<Symbol> {
        let binding = self.scopes().find_map(|scope| scope.symbols.visible.get(name))?;
        self.note_use(name, binding.depth);
        Some(binding.meaning.clone())
    }

    fn note_use(&self, name: &str, depth: u32) {
        if depth == 0 && !self.in_library() {
            self.refusals.note_use(name);
        }
    }

    fn note_declared(&mut self, name: &Ident) {
        if !self.in_library() {
            self.refusals.note_declared(&name.name);
        }
    }

    /// The meaning of `name` in the innermost scope alone, and where it got it.
    pub fn lookup_here(&mut self, name: &str) -> Option<(Symbol, Span)> {
        let (scope, depth) = self.innermost();
        scope.symbols.at_depth(name, depth).map(|it| (it.meaning.clone(), it.span))
    }

    /// Binds `name`, which must be new in its scope.
    pub fn declare(&mut self, name: &Ident, symbol: Symbol) {
        match self.lookup_here(&name.name) {
            None | Some((Symbol::Poisoned, _)) => {}
            Some((_, first)) => drop(self.redefinition(name, first)),
        }
        self.bind(name, symbol);
    }

    pub fn bind(&mut self, name: &Ident, symbol: Symbol) {
        match self.body.locals.depth {
            0 => self.bind_in_file(name, symbol),
            depth => self.body.locals.scope.symbols.bind(name, symbol, depth),
        }
    }

    pub fn bind_in_file(&mut self, name: &Ident, symbol: Symbol) {
        if !matches!(symbol, Symbol::Functions(_)) {
            self.note_declared(name);
        }
        self.files.entry(self.body.library_file).or_default().symbols.bind(name, symbol, 0);
    }

    pub fn lookup_in_file(&self, name: &str) -> Option<(Symbol, Span)> {
        let binding = self.files.get(&self.body.library_file)?.symbols.visible.get(name)?;
        Some((binding.meaning.clone(), binding.span))
    }

    pub fn lookup_tag(&self, name: &str) -> Option<Tag> {
        let binding = self.scopes().find_map(|scope| scope.tags.visible.get(name))?;
        self.note_use(name, binding.depth);
        Some(binding.meaning)
    }

    pub fn lookup_tag_here(&mut self, name: &str) -> Option<(Tag, Span)> {
        let (scope, depth) = self.innermost();
        scope.tags.at_depth(name, depth).map(|it| (it.meaning, it.span))
    }

    pub fn bind_tag(&mut self, name: &Ident, tag: Tag) {
        if self.at_file_scope() {
            self.note_declared(name);
        }
        let (scope, depth) = self.innermost();
        scope.tags.bind(name, tag, depth);
    }

    pub fn redefinition(&mut self, name: &Ident, first: Span) -> Failed {
        let error = Diagnostic::error(Code::Type, format!("`{}` is defined twice", name.name));
        self.fail(error.label(name.span, "again here").label(first, "first here"))
    }

    /// The declared names whose meaning passes `test`.
    pub fn visible_names(&self, test: fn(&Symbol) -> bool) -> impl Iterator<Item = &str> {
        let bindings = self.scopes().flat_map(|scope| &scope.symbols.visible);
        bindings.filter(move |(_, binding)| test(&binding.meaning)).map(|(name, _)| &**name)
    }
}
