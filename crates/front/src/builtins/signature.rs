//! The notation of the tables.

use super::Builtin;
use clport_ir::Scalar::{self, *};
use clport_ir::image::ImageAccess;
use clport_ir::{Space, TypeId};

/// The types that `gentype` stands for.
#[derive(Clone, Copy)]
pub struct Gentype {
    pub lanes: &'static [Scalar],
    pub widths: &'static [u8],
}

pub const NUMBERS: Gentype = Gentype::of(&[I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64]);
pub const INTEGERS: Gentype = Gentype::of(&[I8, U8, I16, U16, I32, U32, I64, U64]);
pub const FLOATS: Gentype = Gentype::of(&[F16, F32, F64]);
pub const SINGLE: Gentype = Gentype::of(&[F32]);
/// For a signature with no `gentype`.
pub const FIXED: Gentype = Gentype::of(&[I32]).scalar();

impl Gentype {
    pub const fn of(lanes: &'static [Scalar]) -> Gentype {
        Gentype { lanes, widths: &[1, 2, 3, 4, 8, 16] }
    }

    pub const fn widths(self, widths: &'static [u8]) -> Gentype {
        Gentype { widths, ..self }
    }

    pub const fn scalar(self) -> Gentype {
        self.widths(&[1])
    }
}

/// A row, with its parameters parsed.
pub struct Overload {
    pub row: &'static Builtin,
    pub params: Vec<Param>,
    pub is_variadic: bool,
}

#[derive(Clone, Copy)]
pub struct Param {
    pub slot: Slot,
    pub pointer: Option<Pointer>,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub spaces: &'static [Space],
    pub is_const: bool,
}

/// The type of a parameter, or of what it points to.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    /// `gentype`
    Generic,
    /// `sgentype`: one lane of it.
    Lane,
    /// `igentype` and `ugentype`: integers of its size.
    Integer {
        is_signed: bool,
    },
    /// `intn`: as wide as it.
    Ints,
    /// `maskn`: unsigned lanes of its size, of a width of their own.
    Mask,
    Fixed(TypeId),
    /// `pointer`: a generic one, to anything.
    Pointer,
    Size,
    Event,
    Sampler,
    /// `image_t`: of any shape.
    Image(Option<ImageAccess>),
    /// `int_coord` and `float_coord`: as wide as the image's shape asks.
    Coordinate(Scalar),
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        &self.signature[self.name.0.into()..self.name.1.into()]
    }

    pub fn parse(&'static self) -> Overload {
        let list = self.signature.split(['(', ')']).nth(1).unwrap_or_default();
        let params = list.split(", ").filter(|param| !matches!(*param, "" | "..."));
        Overload {
            row: self,
            params: params.map(param).collect(),
            is_variadic: list.ends_with("..."),
        }
    }
}

fn param(text: &str) -> Param {
    use Space::*;
    let mut words = text.rsplit(' ');
    let (name, ty, qualifier) = (words.next(), words.next().unwrap_or_default(), words.next());
    let is_const = text.contains("const");
    let spaces: &[Space] = match text.split(' ').next() {
        Some("__global") => &[Global],
        Some("__local") => &[Local],
        Some("__constant") => &[Constant],
        Some("volatile") => &[Global, Local, Space::Generic],
        _ if is_const => &[Global, Local, Constant, Private, Space::Generic],
        _ => &[Global, Local, Private, Space::Generic],
    };
    let pointer =
        name.is_some_and(|it| it.starts_with('*')).then_some(Pointer { spaces, is_const });
    let slot = match ty {
        "gentype" | "atomic_gentype" => Slot::Generic,
        "atomic_flag" => Slot::Fixed(TypeId::I32),
        "sgentype" => Slot::Lane,
        "igentype" | "ugentype" => Slot::Integer { is_signed: ty == "igentype" },
        "intn" => Slot::Ints,
        "maskn" => Slot::Mask,
        "pointer" => Slot::Pointer,
        "size_t" => Slot::Size,
        "event_t" => Slot::Event,
        "sampler_t" => Slot::Sampler,
        "int_coord" => Slot::Coordinate(I32),
        "float_coord" => Slot::Coordinate(F32),
        "cl_mem_fence_flags" | "memory_order" | "memory_scope" => Slot::Fixed(TypeId::U32),
        "image_t" => Slot::Image(qualifier.map(|access| match access {
            "read_only" => ImageAccess::Read,
            _ => ImageAccess::Write,
        })),
        _ => Slot::Fixed(number_type(ty).expect("the tables name only types that exist")),
    };
    Param { slot, pointer }
}

/// The type of a name such as `uchar4`.
pub fn number_type(name: &str) -> Option<TypeId> {
    NUMBERS
        .lanes
        .iter()
        .find_map(|&lane| Some(TypeId::vector(lane, width(name.strip_prefix(lane.name())?)?)))
}

/// No digits are a scalar.
pub fn width(digits: &str) -> Option<u8> {
    let index = WIDTH_NAMES.iter().position(|&name| name == digits)?;
    Some(NUMBERS.widths[index])
}

pub const WIDTH_NAMES: [&str; 6] = ["", "2", "3", "4", "8", "16"];
