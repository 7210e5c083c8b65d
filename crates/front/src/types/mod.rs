//! C's types. They say more than the IR's: qualifiers, images, and what is not yet complete.

mod attributes;
mod bit_fields;
mod enums;
mod members;
mod names;
mod records;
mod resolve;

pub use attributes::has_attribute;
pub use names::IMAGE_TYPES;
pub use resolve::number_type;

use crate::context::{Context, Failed, Lowered};
use crate::host::Prototype;
use crate::limits;
use clport_ir::image::{ImageAccess, ImageShape};
use clport_ir::{Arena, Id, RecordId, Scalar, Space, Type, TypeId, VarId};
use clport_source::{Code, Span};
use rustc_hash::FxHashMap;

/// A type without its outermost qualifiers. An enum is its integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    /// A scalar or a vector.
    Number(TypeId),
    Pointer(Id<Inner>),
    /// With no length in `a[]`. The qualifiers of the elements are those of the array.
    Array(Id<Inner>, Option<u32>),
    Record(RecordId),
    /// In the IR, a `__global uint *`.
    Image(ImageShape, ImageAccess),
    /// In the IR, a `U32`.
    Sampler,
    /// In the IR, a `U32`.
    Event,
    /// Only in a host program. In the IR, `Void`.
    Function(Id<Prototype>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualified {
    pub ty: Ty,
    /// As written; see [`Qualified::space`].
    pub written_space: Option<Space>,
    pub is_const: bool,
    pub is_volatile: bool,
    /// It was spelt `atomic_int`, or as one of its kin.
    pub is_atomic: bool,
    /// It was spelt `size_t`, or as one of its kin.
    pub is_address_sized: bool,
    /// It is from `vector_size`, so a cast to it keeps the operand's bits.
    pub is_gnu_vector: bool,
    /// From `aligned` on a typedef.
    pub align: Option<u32>,
}

/// What a pointer points to, or an array holds.
pub struct Inner {
    ty: Qualified,
    ir: TypeId,
    depth: u32,
    /// For an array of variable length: the variable that holds its size in bytes.
    bytes: Option<VarId>,
}

#[derive(Default)]
pub struct TypeTable {
    inner: Arena<Inner>,
    ids: FxHashMap<Qualified, Id<Inner>>,
    /// Those that are complete.
    records: FxHashMap<RecordId, members::Members>,
}

impl TypeTable {
    /// Makes incomplete again each record that had an error in a member.
    pub fn forget_faulty_records(&mut self) {
        self.records.retain(|_, members| !members.is_poisoned);
    }
}

impl Ty {
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty::Number(TypeId::scalar(scalar))
    }

    pub fn number(self) -> Option<TypeId> {
        if let Ty::Number(ty) = self { Some(ty) } else { None }
    }

    /// The type of a scalar, or of a vector's lanes.
    pub fn lane(self) -> Option<Scalar> {
        self.number()?.lane()
    }

    pub fn as_scalar(self) -> Option<Scalar> {
        self.lane().filter(|_| !self.is_vector())
    }

    pub fn is_vector(self) -> bool {
        self.number().is_some_and(|ty| ty.lanes() > 1)
    }

    /// A scalar integer or `bool`.
    pub fn is_integer(self) -> bool {
        self.as_scalar().is_some_and(|scalar| !scalar.is_float())
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Ty::Pointer(_))
    }
}

impl From<Ty> for Qualified {
    fn from(ty: Ty) -> Self {
        Qualified {
            ty,
            written_space: None,
            is_const: false,
            is_volatile: false,
            is_atomic: false,
            is_address_sized: false,
            is_gnu_vector: false,
            align: None,
        }
    }
}

impl Qualified {
    pub fn space(self) -> Space {
        self.written_space.unwrap_or(Space::Private)
    }

    /// Whether a pointer to `other` can reach wherever this is kept.
    pub fn fits_in(self, other: Qualified) -> bool {
        self.space() == other.space()
            || other.space() == Space::Generic && self.space() != Space::Constant
    }

    pub fn in_space(self, space: Space) -> Qualified {
        Qualified { written_space: Some(space), ..self }
    }

    /// The type of a part of this object that was declared as `part`.
    pub fn part(self, part: Qualified) -> Qualified {
        Qualified {
            written_space: self.written_space,
            is_const: self.is_const || part.is_const,
            is_volatile: self.is_volatile || part.is_volatile,
            ..part
        }
    }
}

impl Context<'_> {
    pub fn ir_type(&mut self, ty: Ty) -> TypeId {
        let types = &mut self.module.types;
        match ty {
            Ty::Void | Ty::Function(_) => TypeId::VOID,
            Ty::Number(ty) => ty,
            Ty::Pointer(id) => {
                types.pointer(self.types.inner[id].ty.space(), self.types.inner[id].ir)
            }
            Ty::Array(id, len) => types.array(self.types.inner[id].ir, len.unwrap_or(0)),
            Ty::Record(id) => types.intern(Type::Record(id)),
            Ty::Image(..) => types.pointer(Space::Global, TypeId::U32),
            Ty::Sampler | Ty::Event => TypeId::U32,
        }
    }

    fn intern(&mut self, ty: Qualified) -> Id<Inner> {
        if let Some(&id) = self.types.ids.get(&ty) {
            return id;
        }
        let inner =
            Inner { ty, ir: self.ir_type(ty.ty), depth: self.type_depth(ty.ty), bytes: None };
        let id = self.types.inner.add(inner);
        self.types.ids.insert(ty, id);
        id
    }

    pub fn pointer_to(&mut self, pointee: Qualified) -> Ty {
        Ty::Pointer(self.intern(pointee.in_space(pointee.space())))
    }

    /// The array takes over the qualifiers of `element`.
    pub fn array_of(&mut self, element: Qualified, len: Option<u32>) -> Qualified {
        let bare =
            Qualified { written_space: None, is_const: false, is_volatile: false, ..element };
        Qualified { ty: Ty::Array(self.intern(bare), len), ..element }
    }

    pub fn variable_array_of(&mut self, element: Qualified, bytes: VarId) -> Qualified {
        let mut array = self.array_of(element, None);
        if let Ty::Array(id, _) = &mut array.ty {
            *id = self.types.inner.add(Inner { bytes: Some(bytes), ..self.types.inner[*id] });
        }
        array
    }

    /// The variable that holds the size of an array of variable length.
    pub fn variable_size(&self, ty: Ty) -> Option<VarId> {
        if let Ty::Array(id, _) = ty { self.types.inner[id].bytes } else { None }
    }

    pub fn pointee(&self, ty: Ty) -> Option<Qualified> {
        if let Ty::Pointer(id) = ty { Some(self.types.inner[id].ty) } else { None }
    }

    /// The type of an array's elements, with the array's qualifiers.
    pub fn element_type(&self, array: Qualified) -> Option<Qualified> {
        let Ty::Array(id, _) = array.ty else { return None };
        Some(array.part(self.types.inner[id].ty))
    }

    /// What remains of a type without its array dimensions.
    pub fn innermost_element(&self, ty: Qualified) -> Qualified {
        self.element_type(ty).map_or(ty, |element| self.innermost_element(element))
    }

    pub fn size_of(&mut self, ty: Ty) -> u32 {
        let ty = self.ir_type(ty);
        self.module.types.size(ty)
    }

    pub fn align_of(&mut self, ty: Qualified) -> u32 {
        let natural = self.ir_type(ty.ty);
        ty.align.unwrap_or_else(|| self.module.types.align(natural))
    }

    pub fn require_complete(&mut self, ty: Ty, span: Span) -> Lowered<()> {
        let reason = match ty {
            Ty::Void => "has no values",
            Ty::Function(_) => "is a function",
            Ty::Array(_, None) if self.variable_size(ty).is_none() => "has no length",
            Ty::Record(id) if !self.types.records.contains_key(&id) => "is not defined here",
            _ => return Ok(()),
        };
        Err(self
            .type_error(span, format!("`{}` {reason}, so its size is unknown", self.type_name(ty))))
    }

    pub fn type_depth(&self, ty: Ty) -> u32 {
        match ty {
            Ty::Pointer(id) | Ty::Array(id, _) => self.types.inner[id].depth + 1,
            Ty::Record(id) => self.types.records.get(&id).map_or(0, |members| members.depth),
            Ty::Function(id) => self.host.prototypes[id].depth,
            _ => 0,
        }
    }

    fn check_depth(&mut self, inner: Ty, span: Span) -> Lowered<()> {
        if self.type_depth(inner) < limits::TYPE_DEPTH {
            return Ok(());
        }
        let message = format!("this type is nested more than {} deep", limits::TYPE_DEPTH);
        Err(self.error(Code::Limit, span, message))
    }

    pub fn too_large(&mut self, span: Span) -> Failed {
        let message = format!("this type is larger than {} MiB", limits::OBJECT_BYTES >> 20);
        self.error(Code::Limit, span, message)
    }
}
