//! Chooses how each object is declared: with its own type wherever every access agrees with that, and
//! otherwise as an array of words.

use super::offset::Offset;
use super::path::{Step, resolve, words_of};
use super::words::for_each_piece;
use crate::ir_ext::{innermost, is_long};
use crate::layout::{Layout, matches_c};
use clport_ir::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Action {
    Load,
    Store,
    Atomic,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Access {
    pub offset: Offset<()>,
    pub ty: TypeId,
    pub action: Action,
}

pub struct Object<'a> {
    pub ty: TypeId,
    pub space: Space,
    /// `None` where only the launch decides.
    pub bytes: Option<u64>,
    pub accesses: &'a [Access],
    /// It holds a value that WGSL can only write as an integer.
    pub needs_bits: bool,
    /// Work-items hand data over in it without a barrier.
    pub needs_coherence: bool,
    /// There is no room to give each narrow element a word.
    pub must_pack: bool,
    /// The device has atomics of 64 bits.
    pub has_wide_atomics: bool,
}

#[derive(Clone, Copy)]
pub struct Storage {
    pub ty: TypeId,
    /// The element, if accesses are put together from these.
    pub word: Option<Scalar>,
    pub atomic: bool,
}

impl Object<'_> {
    pub fn choose(&self, types: &mut Types) -> Storage {
        let storage = self.choose_as_given(types);
        // Packed local memory leaves room for more groups, and costs little while each store fills its words.
        let may_pack = self.space == Space::Local && !self.must_pack && !storage.atomic;
        let packed = may_pack.then(|| Object { must_pack: true, ..*self }.choose_as_given(types));
        packed.filter(|it| !it.atomic).unwrap_or(storage)
    }

    fn choose_as_given(&self, types: &mut Types) -> Storage {
        let atomic = self.needs_coherence
            || self.accesses.iter().any(|access| access.action == Action::Atomic);
        let mut candidates = vec![self.ty];
        let first = self.accesses.first().map(|access| access.ty);
        for element in
            [Some(innermost(types, self.ty)), first, first.and_then(words_of)].into_iter().flatten()
        {
            candidates.extend(
                (element != self.ty && types.size(element) > 0)
                    .then(|| self.array_of(types, element)),
            );
        }
        if let Some(ty) = candidates.into_iter().find(|&ty| self.suits(types, ty, atomic)) {
            return Storage { ty, word: None, atomic };
        }
        let word = self
            .common_scalar(types)
            .filter(|word| !atomic || self.may_be_atomic(TypeId::scalar(*word)))
            .unwrap_or(Scalar::U32);
        let splits_word = |access: &Access| {
            let mut splits = false;
            for_each_piece(types, access.ty, &access.offset, word, &mut |piece| {
                splits |= piece.size() < word.size()
            });
            splits && access.action == Action::Store
        };
        let atomic = atomic || self.is_shared() && self.accesses.iter().any(splits_word);
        Storage { ty: self.array_of(types, TypeId::scalar(word)), word: Some(word), atomic }
    }

    fn may_be_atomic(&self, ty: TypeId) -> bool {
        ty == TypeId::I32
            || ty == TypeId::U32
            || self.has_wide_atomics && is_long(ty) && ty.lanes() == 1
    }

    fn is_shared(&self) -> bool {
        matches!(self.space, Space::Local | Space::Global)
    }

    fn array_of(&self, types: &mut Types, element: TypeId) -> TypeId {
        let sized = self.bytes.filter(|_| self.space != Space::Global);
        let len = sized.map_or(0, |bytes| bytes.div_ceil(types.size(element).into()).max(1));
        types.array(element, len as u32)
    }

    fn suits(&self, types: &Types, ty: TypeId, atomic: bool) -> bool {
        let element = innermost(types, ty);
        let size = types.size(element);
        let fits_space = match self.space {
            Space::Global => {
                let whole = match types[ty] {
                    Type::Array(row, _) => row,
                    _ => ty,
                };
                matches_c(types, whole)
                    && self.bytes.is_none_or(|bytes| bytes.is_multiple_of(types.size(whole).into()))
            }
            _ => !self.must_pack || Layout::of(types, element).stride() <= size,
        };
        let serves = |access: &Access| {
            resolve(types, ty, access.offset.clone(), access.ty).is_some_and(|steps| {
                // A store to one lane may rewrite the whole vector, and undo a neighbour's.
                let races = self.is_shared()
                    && access.action == Action::Store
                    && matches!(steps.last(), Some(Step::Lane(..)));
                // The buffer may end within an element that is not the parameter's own.
                let may_be_cut =
                    self.bytes.is_none() && ty != self.ty && types.size(access.ty) < size;
                !races && !may_be_cut && (!atomic || access.ty.lane().is_some())
            })
        };
        fits_space
            && !self.needs_bits
            && (!atomic || self.may_be_atomic(element))
            && self.accesses.iter().all(serves)
    }

    /// A scalar that every access is made of, each at a multiple of its size.
    fn common_scalar(&self, types: &Types) -> Option<Scalar> {
        let mut leaves = Vec::new();
        self.accesses.iter().for_each(|access| collect_leaves(types, access.ty, &mut leaves));
        let word = match *leaves.as_slice() {
            [only] if !self.needs_bits && only != Scalar::Bool => only,
            [first, ..] if leaves.iter().all(|leaf| leaf.size() == first.size()) => {
                first.unsigned()
            }
            _ => return None,
        };
        let mut whole = word.size() >= 4 || self.space != Space::Global && !self.must_pack;
        for access in self.accesses {
            for_each_piece(types, access.ty, &access.offset, word, &mut |piece| {
                whole &= piece.size() == word.size()
            });
        }
        whole.then_some(word)
    }
}

fn collect_leaves(types: &Types, ty: TypeId, leaves: &mut Vec<Scalar>) {
    match types[ty] {
        Type::Array(element, _) => collect_leaves(types, element, leaves),
        Type::Record(id) => types.records[id]
            .fields
            .iter()
            .for_each(|field| collect_leaves(types, field.ty, leaves)),
        _ => leaves.extend(ty.lane().filter(|lane| !leaves.contains(lane))),
    }
}
