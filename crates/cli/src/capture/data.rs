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
    pub fn content(&self, blob: Blob, bytes: &[u8], folders: Folders) -> Result<String, Failure> {
        let Some(scalar) = self.element.dense_scalar() else {
            if bytes.len() <= INLINE_NUMBERS {
                return Ok(format!("hex = \"{}\"", hex(bytes)));
            }
            return stored(format!("data/{blob}.bin"), folders, || Ok(bytes.into()));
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
        let name = format!("data/{blob}-{}.npy", scalar.name());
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
        stored(name.clone(), folders, || {
            clport_job::save(&name, &buffer, bytes)
                .map_err(|why| Diagnostic::error(Code::Job, why).into())
        })
    }

    /// For floats, which drivers may round, fuse and approximate differently. Errors in a sum grow
    /// with its terms, so small results get an allowance in proportion to the buffer's typical one.
    pub fn tolerance(&self, bytes: &[u8], is_fast_math: bool) -> Option<String> {
        let floats =
            || self.element.lanes.iter().map(|lane| lane.scalar).filter(|it| it.is_float());
        let rel: f64 = match floats().min_by_key(|scalar| scalar.size())? {
            Scalar::F16 => 4e-3,
            _ if is_fast_math => 1e-3,
            Scalar::F32 => 5e-5,
            _ => 1e-11,
        };
        let numbers = self.element.numbers(bytes).filter(|(scalar, _)| scalar.is_float());
        let sizes = numbers.map(|(scalar, bits)| scalar.float_value(bits).abs());
        let mut sizes: Vec<f64> = sizes.filter(|size| size.is_normal()).collect();
        let middle = sizes.len() / 2;
        let typical =
            (!sizes.is_empty()).then(|| *sizes.select_nth_unstable_by(middle, f64::total_cmp).1);
        Some(format!("rel = {rel:e}, abs = {:.0e}", rel * typical.unwrap_or(0.0)))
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

/// The name holds the content's hash, so a file that is there already is this one.
fn stored(
    name: String,
    folders: Folders,
    encode: impl FnOnce() -> Result<Vec<u8>, Failure>,
) -> Result<String, Failure> {
    if !folders.out.join(&name).exists() {
        folders.write(&name, &encode()?)?;
    }
    Ok(format!("file = \"{name}\""))
}
