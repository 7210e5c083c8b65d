//! Everything that a pointer can point into, and what pointers look like.

use crate::memory::Kind;
use clport_ir::{Space, TypeId};
use clport_runtime::Image;
use clport_source::Span;

/// A pointer is `(object << OFFSET_BITS) + offset`, so one that strays still knows its object.
const OFFSET_BITS: u32 = 44;
pub const MAX_OBJECTS: usize = 1 << (63 - OFFSET_BITS);
/// Room around each object among 32-bit addresses.
const NARROW_MARGIN: u64 = 4096;

/// Names the object that a shuffle reads from a lane which takes no part. No variable can have it.
pub const ABSENT_LANE: &str = "absent lane";

pub fn pointer(object: usize, offset: u32) -> u64 {
    ((object as u64) << OFFSET_BITS) + u64::from(offset)
}

/// The object, which may not exist, and the offset from its start.
pub fn split(address: u64) -> (usize, i64) {
    let object = (address.wrapping_add(1 << (OFFSET_BITS - 1)) >> OFFSET_BITS) as usize;
    (object, address.wrapping_sub(pointer(object, 0)) as i64)
}

#[derive(Clone, Debug)]
pub struct Object {
    pub name: String,
    pub home: Home,
    pub ty: TypeId,
    /// The host chose its size, and `ty` is that of one element.
    pub is_argument: bool,
    pub size: u32,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Home {
    /// The null pointer's object; also a variable kept in registers, listed here for its name.
    Nowhere,
    /// Indexes the plan's buffers.
    Buffer {
        index: usize,
        is_const: bool,
        image: Option<Image>,
    },
    Constant(Vec<u8>),
    Local,
    Private,
}

impl Object {
    pub fn new(name: &str, home: Home, ty: TypeId, size: u32, span: Span) -> Self {
        Object { name: name.into(), home, ty, is_argument: false, size, span }
    }

    /// Whether a pointer into `space` may reach it.
    pub fn is_in(&self, space: Space) -> bool {
        matches!(
            (&self.home, space),
            (Home::Buffer { .. }, Space::Global | Space::Constant | Space::Generic)
                | (Home::Constant(_), Space::Constant)
                | (Home::Local, Space::Local | Space::Generic)
                | (Home::Private, Space::Private | Space::Generic)
        )
    }

    /// A generic pointer may lead an atomic to private memory, which has none.
    pub fn allows(&self, kind: Kind) -> bool {
        self.home != Home::Private || !matches!(kind, Kind::Atomic | Kind::AtomicRead)
    }

    /// The built-in library has tables and local memory of its own, which nobody wants to see.
    pub fn is_ours(&self) -> bool {
        self.span.is_none()
    }

    pub fn image(&self) -> Option<Image> {
        match self.home {
            Home::Buffer { image, .. } => image,
            _ => None,
        }
    }
}

/// Object 0 is what the null pointer points to.
#[derive(Debug)]
pub struct Objects {
    list: Vec<Object>,
    /// Where each starts when addresses have 32 bits, and where the next would.
    narrow_starts: Vec<u64>,
}

impl Default for Objects {
    fn default() -> Self {
        let null = Object::new("NULL", Home::Nowhere, TypeId::VOID, 0, Span::NONE);
        Objects { list: vec![null], narrow_starts: vec![0, 2 * NARROW_MARGIN] }
    }
}

impl Objects {
    pub fn add(&mut self, object: Object) -> usize {
        let end = self.narrow_starts[self.list.len()] + u64::from(object.size);
        self.narrow_starts.push(end.next_multiple_of(NARROW_MARGIN) + 2 * NARROW_MARGIN);
        self.list.push(object);
        self.list.len() - 1
    }

    pub fn home_mut(&mut self, object: usize) -> &mut Home {
        &mut self.list[object].home
    }

    /// A pointer as a kernel with 32-bit addresses sees it.
    pub fn narrow(&self, address: u64) -> u64 {
        let (object, offset) = split(address);
        let start = self.narrow_starts.get(object).unwrap_or(&0);
        start.wrapping_add_signed(offset) & u64::from(u32::MAX)
    }

    pub fn widen(&self, narrow: u64) -> u64 {
        let starts = &self.narrow_starts[..self.list.len()];
        let object = starts.partition_point(|&start| start <= narrow + NARROW_MARGIN) - 1;
        pointer(object, 0).wrapping_add(narrow).wrapping_sub(starts[object])
    }
}

impl std::ops::Deref for Objects {
    type Target = [Object];
    fn deref(&self) -> &[Object] {
        &self.list
    }
}
