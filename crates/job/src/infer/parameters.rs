//! An argument, and maybe a buffer, for each parameter of a bare kernel.

use super::names::Role;
use super::{Bare, Given, Sizes};
use crate::Access;
use crate::edit::quoted;
use crate::element::members;
use crate::image::USUAL_SAMPLER;
use clport_ir::image::{ImageAccess, ImageShape};
use clport_ir::{Field, ParameterKind, Scalar, Type, TypeId};
use toml_edit::{Key, Value};

/// One parameter, with all that is known of it.
pub(super) struct Slot<'a> {
    pub bare: &'a Bare<'a>,
    pub position: usize,
    pub given: Option<&'a Given>,
    pub sizes: &'a Sizes,
}

impl Slot<'_> {
    /// The argument, and the buffer's entry if it needs one, as TOML.
    pub fn infer(&self) -> (String, Option<String>) {
        let param = &self.bare.kernel.params[self.position];
        let named = |keys: Vec<String>| (quoted(&param.name), Some(table(keys)));
        let argument = match (param.kind, self.given.map(|given| &given.value)) {
            (_, Some(null)) if null.as_str() == Some("NULL") => quoted("NULL"),
            (ParameterKind::Buffer { element, .. }, _) => return named(self.buffer(element)),
            (ParameterKind::Image { shape, access }, _) => return named(self.image(shape, access)),
            (ParameterKind::Local { .. }, Some(Value::Integer(len))) => {
                format!("{{ local = {len} }}")
            }
            (_, Some(value)) => value.to_string(),
            (ParameterKind::Local { element }, None) => {
                format!("{{ local = {} }}", self.local_len(element))
            }
            (ParameterKind::Sampler, None) => USUAL_SAMPLER.into(),
            (ParameterKind::Value(ty), None) => self.value(ty, Role::of(&param.name)),
        };
        (argument, None)
    }

    fn access(&self) -> Access {
        Access::of(self.bare.module, self.bare.kernel, self.position)
    }

    /// Room for a margin or a second copy, as far as that stays well within any device's memory.
    fn local_len(&self, element: TypeId) -> u64 {
        let (items, size) = (self.sizes.group_items(), self.bare.module.types.size(element).max(1));
        let roomy = items.saturating_mul(4).min(4096 / u64::from(size));
        items.saturating_mul(self.access().stride).max(roomy)
    }

    fn has(&self, key: &str) -> bool {
        self.given.is_some_and(|given| given.has(key))
    }

    fn random(&self, min: &str, max: &str) -> String {
        format!("random = {{ seed = {}, min = {min}, max = {max} }}", self.position + 1)
    }

    /// What is only written starts unset, a counter at zero, and what is read as random numbers:
    /// integers small enough to be indices.
    fn buffer(&self, ty: TypeId) -> Vec<String> {
        let (access, len, mut keys) = (self.access(), self.sizes.len(), Vec::new());
        if ty.lane().is_some() && !self.has("type") {
            keys.push(format!("type = {}", quoted(&self.bare.module.types.name(ty))));
        }
        if self.given.is_none_or(|given| given.extent.is_empty()) && !self.has("shape") {
            keys.push(format!("len = {}", len.saturating_mul(access.stride)));
            let [width, height, _] = self.sizes.sides;
            if height > 1 && width.checked_mul(height) == Some(len) {
                keys.push(format!("shape = [{width}, {height}]"));
            }
        }
        match (self.given, ty.lane()) {
            (Some(given), _) => keys.extend(given.keys()),
            _ if access.is_atomic => keys.push("fill = 0".into()),
            _ if access.writes && !access.reads => {}
            (_, Some(scalar)) if scalar.is_float() => keys.push(self.random("0.0", "1.0")),
            (_, Some(Scalar::Bool) | None) => keys.push(self.random("0", "1")),
            (_, Some(Scalar::I8)) => keys.push(self.random("97", "122")),
            (_, Some(Scalar::U8)) => keys.push(self.random("0", "255")),
            (_, Some(_)) => keys.push(self.random("0", &(len.min(100) - 1).to_string())),
        }
        keys
    }

    fn image(&self, shape: ImageShape, access: ImageAccess) -> Vec<String> {
        let verb = if access == ImageAccess::Read { "read" } else { "write" };
        let kinds =
            [("f", "FLOAT", "1"), ("ui", "UNSIGNED_INT8", "255"), ("i", "SIGNED_INT32", "255")];
        let is_called = |suffix| self.bare.text.contains(&format!("{verb}_image{suffix}"));
        let (_, channel, max) =
            kinds.into_iter().find(|kind| is_called(kind.0)).unwrap_or(kinds[0]);
        let dimensions = match shape {
            _ if self.given.is_some_and(|given| given.extent.len() == 2) => 0,
            ImageShape::D1 | ImageShape::D1Buffer => 1,
            ImageShape::D1Array | ImageShape::D2 => 2,
            ImageShape::D2Array | ImageShape::D3 => 3,
        };
        let sides = ["width", "height", "depth"].iter().zip(self.sizes.sides).take(dimensions);
        let format = format!("order = \"RGBA\", channel = \"{channel}\"");
        let image = table(sides.map(|(key, side)| format!("{key} = {side}")).chain([format]));
        let mut keys = Vec::from_iter((!self.has("image")).then(|| format!("image = {image}")));
        match self.given {
            Some(given) => keys.extend(given.keys()),
            None => keys.extend((access == ImageAccess::Read).then(|| self.random("0", max))),
        }
        keys
    }

    fn value(&self, ty: TypeId, role: Role) -> String {
        let types = &self.bare.module.types;
        let field = |field: &Field| {
            format!("{} = {}", Key::new(&field.name), self.value(field.ty, Role::of(&field.name)))
        };
        match types[ty] {
            Type::Scalar(scalar) if scalar.is_float() => match role {
                Role::Start => "0.0".into(),
                Role::End => "1.0".into(),
                _ => "0.5".into(),
            },
            Type::Scalar(scalar) => {
                scalar.greatest().min(self.sizes.value(role).into()).to_string()
            }
            Type::Vector(scalar, lanes) => {
                let role = |d| if role == Role::Count && d < 3 { Role::Side(d) } else { role };
                let lane = |d| self.value(TypeId::scalar(scalar), role(d));
                format!("[{}]", (0..lanes.into()).map(lane).collect::<Vec<_>>().join(", "))
            }
            Type::Array(element, _) => {
                self.value(element.lane().map_or(element, TypeId::scalar), Role::Other)
            }
            Type::Record(_) => table(members(types, ty).iter().map(field)),
            Type::Void | Type::Pointer(..) => "0".into(),
        }
    }
}

fn table(keys: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", keys.into_iter().collect::<Vec<_>>().join(", "))
}
