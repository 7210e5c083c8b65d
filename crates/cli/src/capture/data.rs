//! A recorded buffer as the keys of a job: small data inline, large data in a file.

use super::Folders;
use crate::status::Failure;
use clport_capture::Blob;
use clport_ir::{Scalar, Type, TypeId, Types};
use clport_job::{Buffer, Element, number};
use clport_source::{Code, Diagnostic, Span};

const INLINE_NUMBERS: usize = 64;

/// How a buffer's bytes are read.
#[derive(Clone)]
pub struct Typed {
    element: Element,
    /// For `type`. A struct has none, and is left for the kernel's parameter to give.
    pub name: Option<String>,
}

impl Typed {
    pub fn scalar(scalar: Scalar) -> Self {
        Typed { element: Element::scalar(scalar), name: Some(scalar.name().into()) }
    }

    /// As `ty`, or as the nearest type that divides a buffer of `bytes`.
    pub fn new(types: &Types, ty: TypeId, bytes: u64) -> Self {
        let divides = |size: u32| bytes.is_multiple_of(size.into());
        match (Element::new(types, ty), types[ty]) {
            (Ok(element), Type::Record(_)) if divides(element.size) => {
                Typed { element, name: None }
            }
            (Ok(element), Type::Vector(..)) if divides(element.size) => {
                Typed { name: Some(element.name.clone()), element }
            }
            (Ok(element), _) => {
                let lane = element.dense_scalar().or(ty.lane());
                let usable = |lane: &Scalar| divides(lane.size()) && *lane != Scalar::Bool;
                Typed::scalar(lane.filter(usable).unwrap_or(Scalar::U8))
            }
            (Err(_), _) => Typed::scalar(Scalar::U8),
        }
    }

    pub fn len(&self, bytes: u64) -> u64 {
        bytes / u64::from(self.element.size)
    }

    /// `fill = …`, `values = […]`, `hex = "…"` or `file = "…"`.
    pub fn content(&self, blob: Blob, bytes: &[u8], folders: &Folders) -> Result<String, Failure> {
        let Some(scalar) = self.element.dense_scalar() else {
            if bytes.len() <= INLINE_NUMBERS {
                return Ok(format!("hex = \"{}\"", hex(bytes)));
            }
            return stored(&format!("data/{blob}"), ".bin", bytes, folders);
        };
        let (element, size) = (Element::scalar(scalar), scalar.size() as usize);
        let is_uniform = bytes.get(size..).is_some_and(|rest| bytes.starts_with(rest));
        if is_uniform && let Some(value) = literals(&element, &bytes[..size]) {
            return Ok(format!("fill = {value}"));
        }
        if bytes.len() <= INLINE_NUMBERS * size
            && let Some(values) = literals(&element, bytes)
        {
            return Ok(format!("values = [{values}]"));
        }
        let buffer = Buffer {
            name: String::new(),
            element,
            len: bytes.len() / size,
            bytes: Vec::new(),
            has_content: true,
            unset: Vec::new(),
            shape: Vec::new(),
            image: None,
            span: Span::NONE,
        };
        let encoded = clport_job::save("data.npy", &buffer, bytes);
        let encoded = encoded.map_err(|why| Diagnostic::error(Code::Job, why))?;
        stored(&format!("data/{blob}-{}", scalar.name()), ".npy", &encoded, folders)
    }

    pub fn has_floats(&self) -> bool {
        self.element.has_floats()
    }
}

/// An argument passed by value.
pub fn value(ty: Option<TypeId>, bytes: &[u8]) -> String {
    let plain = ty.and_then(|ty| {
        let (element, lanes) = (Element::scalar(ty.lane()?), usize::from(ty.lanes()));
        let numbers = literals(&element, bytes.get(..lanes * element.size as usize)?)?;
        Some(if lanes == 1 { numbers } else { format!("[{numbers}]") })
    });
    plain.unwrap_or_else(|| format!("{{ hex = \"{}\" }}", hex(bytes)))
}

/// `None` if one would not read back as the same bits, as a NaN's payload does not.
fn literals(element: &Element, bytes: &[u8]) -> Option<String> {
    let literal = |(scalar, bits): (Scalar, u64)| {
        let text = number::show(scalar, bits);
        if scalar.is_float() {
            return (scalar.bits_of(text.parse().ok()?) == bits).then_some(text);
        }
        Some(if text.parse::<i64>().is_ok() { text } else { format!("\"{text}\"") })
    };
    Some(element.numbers(bytes).map(literal).collect::<Option<Vec<_>>>()?.join(", "))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn stored(stem: &str, ending: &str, bytes: &[u8], folders: &Folders) -> Result<String, Failure> {
    let stem = folders.write(stem, &[(ending.into(), bytes)])?;
    Ok(format!("file = \"{stem}{ending}\""))
}
