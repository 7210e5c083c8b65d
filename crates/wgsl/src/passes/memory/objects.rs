//! The objects of a kernel: what is done to each, and how it is then declared.

use super::pointees::Target;
use super::rewrite::Rewriter;
use super::storage::{Access, Action, Object, Storage};
use super::tables;
use crate::layout::Layout;
use crate::recipe::Meaning;
use crate::unit::Home;
use clport_ir::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// Objects that are declared alike. Private variables of one type are, so that a function that borrows
/// one serves for all.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    Global(GlobalId),
    Private(TypeId),
}

impl From<Target> for Class {
    fn from(target: Target) -> Class {
        match target {
            Target::Global(id) => Class::Global(id),
            Target::Private(_, ty) => Class::Private(ty),
        }
    }
}

impl Rewriter<'_> {
    pub fn note(&mut self, target: Target, access: Access) {
        let accesses = self.accesses.entry(target.into()).or_default();
        // Accesses repeat, and mostly soon.
        if !accesses.iter().rev().take(16).any(|known| *known == access) {
            accesses.push(access);
        }
    }

    fn storage_of(&mut self, class: Class, ty: TypeId) -> Option<Storage> {
        let known = self.storage.as_ref()?.get(&class).copied();
        Some(known.unwrap_or_else(|| Storage { ty: self.plain(ty), word: None, atomic: false }))
    }

    /// The type that private objects of type `ty` are declared with.
    pub fn stored_type(&mut self, ty: TypeId) -> TypeId {
        self.storage_of(Class::Private(ty), ty).map_or(ty, |storage| storage.ty)
    }

    /// The place that is the whole object; `None` during the survey.
    pub fn object(&mut self, target: Target) -> Option<(Expr, Storage)> {
        let storage = self.storage_of(target.into(), target.ty(&self.unit.module))?;
        let place = match target {
            Target::Global(id) => Expr::new(ExprKind::Global(id), storage.ty),
            Target::Private(var, _) => {
                self.lent.get(&var).cloned().unwrap_or(Expr::var(var, storage.ty))
            }
        };
        Some((place, storage))
    }

    pub fn choose_storage(&mut self, max_local_bytes: u32) {
        let coherent = self.coherent_objects();
        let mut chosen = self.choose_all(&coherent, false);
        let is_local = |class: &Class| matches!(class, Class::Global(id) if self.unit.module.globals[*id].space == Space::Local);
        let local = chosen.iter().filter(|(class, _)| is_local(class));
        let bytes: u64 = local
            .map(|(_, storage)| {
                u64::from(Layout::of(&self.unit.module.types, storage.ty).size) + 16
            })
            .sum();
        if bytes > max_local_bytes.into() {
            chosen = self.choose_all(&coherent, true);
        }
        self.storage = Some(chosen);
    }

    fn choose_all(
        &mut self,
        coherent: &BTreeSet<GlobalId>,
        pack_local: bool,
    ) -> FxHashMap<Class, Storage> {
        let all = std::mem::take(&mut self.accesses);
        let chosen = all.iter().map(|(&class, accesses)| {
            let (ty, space, home, needs_bits) = match class {
                Class::Private(ty) => (ty, Space::Private, None, false),
                Class::Global(id) => {
                    let global = &self.unit.module.globals[id];
                    (
                        global.ty,
                        global.space,
                        self.unit.homes.get(&id),
                        global.init.as_ref().is_some_and(tables::has_unwritable),
                    )
                }
            };
            let bytes = match home {
                Some(Home::Storage { bytes, .. }) => *bytes,
                Some(Home::SizedBy(_)) => None,
                _ => Some(self.unit.module.types.size(ty).into()),
            };
            let needs_coherence = matches!(class, Class::Global(id) if coherent.contains(&id));
            let must_pack = pack_local && space == Space::Local;
            let object = Object {
                ty: self.plain(ty),
                space,
                bytes,
                accesses,
                needs_bits,
                needs_coherence,
                must_pack,
                has_wide_atomics: self.wide.is_native,
            };
            (class, object.choose(&mut self.unit.module.types))
        });
        let chosen = chosen.collect();
        self.accesses = all;
        chosen
    }

    /// Gives each global its chosen type. Pointers are measured by the old ones, so this comes last.
    pub fn redeclare_globals(&mut self) {
        let mut changes = Vec::new();
        for id in self.unit.module.globals.ids() {
            let (class, ty) = (Class::Global(id), self.unit.module.globals[id].ty);
            let Some(storage) = self.storage_of(class, ty) else { continue };
            self.unit.atomic.extend(storage.atomic.then_some(id));
            self.unit.written.extend(
                self.accesses
                    .get(&class)
                    .is_some_and(|accesses| is_written(accesses))
                    .then_some(id),
            );
            if storage.word.is_some() {
                let reason =
                    "its accesses do not all agree with one WGSL type, so it is an array of words";
                self.unit.explain(self.unit.module.globals[id].span, reason);
            }
            let content =
                (!self.unit.homes.contains_key(&id)).then(|| self.content(id, storage.ty));
            changes.push((id, storage.ty, content));
        }
        for (id, ty, content) in changes {
            if let Some(Home::SizedBy(len)) = self.unit.homes.get(&id)
                && let Some(Meaning::Length { unit, .. }) = self.unit.meanings.get_mut(len)
                && let Type::Array(element, _) = self.unit.module.types[ty]
            {
                *unit = self.unit.module.types.size(element).max(1);
            }
            let global = &mut self.unit.module.globals[id];
            global.ty = ty;
            global.init = content.unwrap_or(global.init.take());
        }
    }

    fn content(&self, id: GlobalId, ty: TypeId) -> Option<Expr> {
        let module = &self.unit.module;
        let global = Some(&module.globals[id]).filter(|global| global.space == Space::Constant)?;
        let base = |id| self.base_of(Target::Global(id));
        let address = |pointer: &Expr| tables::constant_address(module, pointer, &base);
        let bytes = tables::constant_bytes(&module.types, global, &address);
        Some(tables::read(&module.types, ty, &bytes))
    }
}

pub fn is_written(accesses: &[Access]) -> bool {
    accesses.iter().any(|access| access.action != Action::Load)
}
