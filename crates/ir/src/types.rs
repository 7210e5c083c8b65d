use crate::{Arena, Id, Scalar};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub type TypeId = Id<Type>;
pub type RecordId = Id<Record>;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub enum Space {
    #[default]
    Private,
    Local,
    Global,
    Constant,
    /// Of a pointer that may point to private, local or global memory. No object is kept in it.
    Generic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// 2, 3, 4, 8 or 16 lanes. Three lanes take the room of four. `Bool` lanes are never in memory.
    Vector(Scalar, u8),
    Pointer(Space, TypeId),
    Array(TypeId, u32),
    Record(RecordId),
}

/// A struct or union, with the layout that C gives it.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub name: String,
    pub is_union: bool,
    pub fields: Vec<Field>,
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: TypeId,
    pub offset: u32,
}

const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];

/// Scalar and vector types have fixed ids, so they are made and taken apart without a table.
impl TypeId {
    pub const VOID: TypeId = Id::new(Scalar::ALL.len() * WIDTHS.len());
    pub const BOOL: TypeId = TypeId::scalar(Scalar::Bool);
    pub const I32: TypeId = TypeId::scalar(Scalar::I32);
    pub const U32: TypeId = TypeId::scalar(Scalar::U32);
    pub const F32: TypeId = TypeId::scalar(Scalar::F32);

    pub const fn scalar(scalar: Scalar) -> TypeId {
        TypeId::vector(scalar, 1)
    }

    /// One lane gives the scalar type. The caller has checked that `lanes` is a vector's width.
    pub const fn vector(scalar: Scalar, lanes: u8) -> TypeId {
        debug_assert!(matches!(lanes, 1..=4 | 8 | 16));
        let width = if lanes <= 4 { lanes - 1 } else { 3 + lanes / 8 };
        Id::new(scalar as usize * WIDTHS.len() + width as usize)
    }

    /// The lane type of a scalar or vector.
    pub fn lane(self) -> Option<Scalar> {
        Scalar::ALL.get(self.index() / WIDTHS.len()).copied()
    }

    /// The width of a vector; 1 for any other type.
    #[inline]
    pub fn lanes(self) -> u8 {
        if self < TypeId::VOID { WIDTHS[self.index() % WIDTHS.len()] } else { 1 }
    }

    /// As many lanes, of another type.
    pub fn with_lane(self, scalar: Scalar) -> TypeId {
        TypeId::vector(scalar, self.lanes())
    }
}

/// Interned types: equal types have equal ids.
#[derive(Clone, Debug)]
pub struct Types {
    types: Arena<Type>,
    derived: FxHashMap<Type, TypeId>,
    pub records: Arena<Record>,
    /// The size of a pointer and of `size_t`: 4 or 8.
    pub address_size: u32,
}

impl Types {
    pub fn new(address_bits: u32) -> Self {
        let mut types = Arena::with_room(TypeId::VOID.index() + 24);
        for scalar in Scalar::ALL {
            types.add(Type::Scalar(scalar));
            for lanes in &WIDTHS[1..] {
                types.add(Type::Vector(scalar, *lanes));
            }
        }
        types.add(Type::Void);
        let address_size = address_bits / 8;
        Types { types, derived: FxHashMap::default(), records: Arena::default(), address_size }
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Void => TypeId::VOID,
            Type::Scalar(scalar) => TypeId::scalar(scalar),
            Type::Vector(scalar, lanes) => TypeId::vector(scalar, lanes),
            _ => *self.derived.entry(ty).or_insert_with(|| self.types.add(ty)),
        }
    }

    /// Every type, in order of id.
    pub fn all(&self) -> &Arena<Type> {
        &self.types
    }

    pub fn pointer(&mut self, space: Space, pointee: TypeId) -> TypeId {
        self.intern(Type::Pointer(space, pointee))
    }

    pub fn array(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern(Type::Array(element, len))
    }

    pub fn add_record(&mut self, record: Record) -> TypeId {
        let id = self.records.add(record);
        self.intern(Type::Record(id))
    }

    #[inline]
    pub fn record(&self, ty: TypeId) -> Option<&Record> {
        match self[ty] {
            Type::Record(id) => Some(&self.records[id]),
            _ => None,
        }
    }

    #[inline]
    pub fn pointee(&self, ty: TypeId) -> Option<(Space, TypeId)> {
        match self[ty] {
            Type::Pointer(space, pointee) => Some((space, pointee)),
            _ => None,
        }
    }

    /// `sizeof`. `void` counts as one byte, as in GNU C's pointer arithmetic.
    pub fn size(&self, ty: TypeId) -> u32 {
        match self[ty] {
            Type::Void => 1,
            Type::Scalar(scalar) => scalar.size(),
            Type::Vector(scalar, lanes) => scalar.size() * u32::from(lanes).next_power_of_two(),
            Type::Pointer(..) => self.address_size,
            Type::Array(element, len) => self.size(element).saturating_mul(len),
            Type::Record(id) => self.records[id].size,
        }
    }

    pub fn align(&self, ty: TypeId) -> u32 {
        match self[ty] {
            Type::Array(element, _) => self.align(element),
            Type::Record(id) => self.records[id].align.max(1),
            _ => self.size(ty),
        }
    }

    /// `size_t` when not `signed`, else `ptrdiff_t`.
    pub fn address_scalar(&self, signed: bool) -> Scalar {
        Scalar::integer(self.address_size, signed)
    }

    /// The type in OpenCL's words, for messages.
    pub fn name(&self, ty: TypeId) -> String {
        match self[ty] {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.name().into(),
            Type::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
            Type::Pointer(Space::Private | Space::Generic, pointee) => {
                format!("{} *", self.name(pointee))
            }
            Type::Pointer(space, pointee) => format!("{} {} *", space.name(), self.name(pointee)),
            Type::Array(element, len) => {
                let mut name = self.name(element);
                name.insert_str(name.find('[').unwrap_or(name.len()), &format!("[{len}]"));
                name
            }
            Type::Record(id) => self.records[id].name.clone(),
        }
    }
}

impl Space {
    pub const fn name(self) -> &'static str {
        ["__private", "__local", "__global", "__constant", "__generic"][self as usize]
    }
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;
    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}
