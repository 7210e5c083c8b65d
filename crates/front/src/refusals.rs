//! Keeps what we lack from blocking the kernels that do not need it.
//!
//! An item with an `unsupported` error is set aside, and so is each that names or calls one. Its other
//! errors are withheld, as they may only follow from the first.

use crate::context::Context;
use clport_ir::{FunctionId, Refused};
use clport_source::{Code, Diagnostic};
use clport_syntax::ast::{Item, Name};
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// Indexes [`Refusals::causes`].
type Cause = usize;

#[derive(Default)]
pub struct Refusals {
    causes: Vec<Diagnostic>,
    /// The errors of the items that were set aside, but for those that follow from another item.
    withheld: Vec<Diagnostic>,
    /// Why the item at hand is set aside.
    current: Cell<Option<Cause>>,
    /// What the item at hand has declared outside any function, but for functions.
    declared: Vec<Name>,
    /// What items that were set aside have declared.
    names: FxHashMap<Name, Cause>,
    /// What those that could not be parsed may have.
    words: FxHashMap<Name, Cause>,
    functions: FxHashMap<FunctionId, Cause>,
    kernels: Vec<(Name, Cause)>,
}

impl Refusals {
    pub fn begin_unit(&mut self) {
        self.names.clear();
        self.words.clear();
    }

    pub fn applies(&self) -> bool {
        self.current.get().is_some()
    }

    pub fn note_declared(&mut self, name: &Name) {
        self.declared.push(name.clone());
    }

    /// `name` is used with the meaning that it has outside any function.
    pub fn note_use(&self, name: &str) {
        if !self.names.is_empty() {
            self.current.set(self.current.get().or(self.names.get(name).copied()));
        }
    }

    pub fn note_undeclared(&self, name: &str) {
        self.current.set(self.current.get().or(self.words.get(name).copied()));
    }

    fn add(&mut self, cause: Diagnostic) -> Cause {
        self.causes.push(cause);
        self.causes.len() - 1
    }
}

impl Context<'_> {
    /// Lowers an item of the user's source, or sets it aside.
    pub fn item_apart(&mut self, item: &Item) {
        let (mut kernel, mut parsed) = (None, Some(item));
        if let Item::Unsupported(unsupported) = item {
            let cause = self.refusals.add(unsupported.error.clone());
            self.refusals.current.set(Some(cause));
            self.refusals.withheld.push(unsupported.error.clone());
            (kernel, parsed) = (unsupported.kernel.clone(), unsupported.item.as_ref());
            let words = unsupported.words.iter().filter(|_| parsed.is_none());
            self.refusals.words.extend(words.map(|word| (word.clone(), cause)));
        }
        let (reported, errors) = (self.diagnostics.len(), self.error_count);
        parsed.into_iter().for_each(|item| self.item(item));
        let declared = std::mem::take(&mut self.refusals.declared);
        let is_cause = |it: &&Diagnostic| it.is_error() && it.code == Code::Unsupported;
        let own = self.diagnostics[reported..].iter().find(is_cause).filter(|_| !self.is_host());
        let earlier = self.refusals.current.take();
        let Some(cause) = earlier.or_else(|| Some(self.refusals.add(own?.clone()))) else { return };
        let found = self.diagnostics.extract_if(reported.., |it| it.is_error());
        self.refusals
            .withheld
            .extend(found.filter(|it| earlier.is_none() || it.code == Code::Unsupported));
        self.error_count = errors;
        self.refusals.names.extend(declared.into_iter().map(|name| (name, cause)));
        self.types.forget_faulty_records();
        if let Some(Item::Function(function)) = parsed
            && let Some(name) = &function.declarator.name
        {
            kernel = function.specifiers.is_kernel.then(|| name.name.clone());
            let mut signatures = self.signatures.iter().map(|(_, signature)| signature);
            if let Some(id) =
                signatures.find(|it| it.definition == Some(name.span)).and_then(|it| it.function)
            {
                self.module.functions[id].body.clear();
                self.refusals.functions.insert(id, cause);
            }
        }
        self.refusals.kernels.extend(kernel.map(|name| (name, cause)));
    }

    /// Lists the kernels that were set aside, or call a function that was. Beside other errors, which stop
    /// them all, nothing is withheld.
    pub fn list_refused(&mut self) {
        let Refusals { causes, withheld, mut functions, mut kernels, .. } =
            std::mem::take(&mut self.refusals);
        let mut callers = FxHashMap::<FunctionId, Vec<FunctionId>>::default();
        for (id, function) in self.module.functions.iter().filter(|_| !functions.is_empty()) {
            function.calls(&mut |callee, _| callers.entry(callee).or_default().push(id));
        }
        let mut pending: Vec<_> = functions.iter().map(|(&id, &cause)| (id, cause)).collect();
        pending.sort_by_key(|&(_, cause)| std::cmp::Reverse(cause));
        while let Some((id, cause)) = pending.pop() {
            functions.entry(id).or_insert(cause);
            pending.extend(callers.remove(&id).into_iter().flatten().map(|caller| (caller, cause)));
        }
        for kernel in &self.module.kernels {
            let is_new = |_: &&Cause| kernels.iter().all(|(name, _)| **name != kernel.name);
            let cause = functions.get(&kernel.function).filter(is_new);
            kernels.extend(cause.map(|&cause| (kernel.name.as_str().into(), cause)));
        }
        let refused = |(name, cause): (Name, Cause)| Refused {
            kernel: name.to_string(),
            error: causes[cause].clone(),
        };
        self.module.refused = kernels.into_iter().map(refused).collect();
        if self.has_errors() {
            withheld.into_iter().for_each(|error| _ = self.fail(error));
        }
    }
}
