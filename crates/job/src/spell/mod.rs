//! What a host program gave a launch, as a job spells it.

mod launches;
mod sources;

pub use launches::{Step, Tables, job};
pub use sources::{Source, Tree};

use crate::{Argument, Element, Image, number};
use clport_ir::image::sampler;
use clport_ir::{ParameterKind, Scalar, Type, TypeId, Types};

/// How a buffer's bytes are read.
#[derive(Clone)]
pub struct Typed {
    pub element: Element,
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

    /// The keys `type` and `len`, and `image` if it is one.
    pub fn keys(&self, bytes: u64, image: Option<Image>) -> Vec<String> {
        let ty = self.name.as_ref().map(|name| format!("type = \"{name}\""));
        let len = format!("len = {}", bytes / u64::from(self.element.size));
        ty.into_iter().chain([len]).chain(image.map(self::image)).collect()
    }
}

/// The key for a buffer's gaps. One that has more than these is taken as written.
pub fn unset_bytes(gaps: &[std::ops::Range<u64>]) -> Option<String> {
    const MOST_GAPS: usize = 4096;
    let pairs = || Vec::from_iter(gaps.iter().map(|gap| [gap.start, gap.end]));
    (1..=MOST_GAPS).contains(&gaps.len()).then(|| format!("unset_bytes = {:?}", pairs()))
}

fn image(image: Image) -> String {
    let [width, height, depth] = image.size;
    let depth = if depth > 1 { format!(", depth = {depth}") } else { String::new() };
    let order = image.order_name().map_or(format!("{:#x}", image.order), String::from);
    let channel = image.channel_name().map_or(format!("{:#x}", image.channel), String::from);
    let size = format!("width = {width}, height = {height}{depth}");
    format!("image = {{ {size}, order = \"{order}\", channel = \"{channel}\" }}")
}

/// A buffer is given by its name. `parameter` is `None` where the source is not understood.
pub fn argument(argument: &Argument<&str>, parameter: Option<(&Types, ParameterKind)>) -> String {
    match (argument, parameter) {
        (Argument::Buffer(name), _) => string(name),
        (Argument::Null, _) => string("NULL"),
        (&Argument::Local { bytes }, _) => local(bytes.into(), parameter),
        (Argument::Value(bytes), Some((_, ParameterKind::Value(ty))))
            if let Some(text) = plain(ty, bytes) =>
        {
            text
        }
        (Argument::Value(bytes), _) => format!("{{ hex = \"{}\" }}", hex(bytes)),
        (&Argument::Sampler(bits), _) => {
            let modes = crate::image::ADDRESSING;
            let mode = modes.iter().rfind(|(_, mode)| bits & mode == *mode).unwrap_or(&modes[0]).0;
            let filter = if bits & sampler::FILTER_LINEAR != 0 { "LINEAR" } else { "NEAREST" };
            let normalized = bits & sampler::NORMALIZED != 0;
            format!(
                "{{ normalized = {normalized}, addressing = \"{mode}\", filter = \"{filter}\" }}"
            )
        }
    }
}

/// A host may ask for more than any device has.
pub fn local(bytes: u64, parameter: Option<(&Types, ParameterKind)>) -> String {
    match parameter {
        Some((types, ParameterKind::Local { element }))
            if bytes.is_multiple_of(types.size(element).into()) =>
        {
            format!("{{ local = {} }}", bytes / u64::from(types.size(element).max(1)))
        }
        _ => format!("{{ local_bytes = {bytes} }}"),
    }
}

fn plain(ty: TypeId, bytes: &[u8]) -> Option<String> {
    let (element, lanes) = (Element::scalar(ty.lane()?), usize::from(ty.lanes()));
    let numbers = literals(&element, bytes.get(..lanes * element.size as usize)?)?;
    Some(if lanes == 1 { numbers } else { format!("[{numbers}]") })
}

/// `None` if one would not read back as the same bits, as a NaN's payload does not.
pub fn literals(element: &Element, bytes: &[u8]) -> Option<String> {
    let literal = |(scalar, bits): (Scalar, u64)| {
        let text = number::show(scalar, bits);
        if scalar.is_float() {
            return (scalar.bits_of(text.parse().ok()?) == bits).then_some(text);
        }
        Some(if text.parse::<i64>().is_ok() { text } else { format!("\"{text}\"") })
    };
    Some(element.numbers(bytes).map(literal).collect::<Option<Vec<_>>>()?.join(", "))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn string(text: &str) -> String {
    toml_edit::Value::from(text).to_string()
}
