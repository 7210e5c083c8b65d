//! An argument, and maybe a buffer, for each parameter of a bare kernel.

use super::names::{Role, names_places};
use super::search::Choice;
use super::{Given, Known, Sizes};
use crate::edit::quoted;
use crate::image::USUAL_SAMPLER;
use crate::number::product;
use clport_ir::image::{ImageAccess, ImageShape};
use clport_ir::{Field, ParameterKind, Scalar, Type, TypeId};
use clport_runtime::element::members;
use toml_edit::{Key, Value};

/// One parameter, with all that is known of it.
pub(super) struct Slot<'a> {
    pub known: &'a Known<'a>,
    pub position: usize,
    pub sizes: &'a Sizes,
    pub choice: &'a Choice,
}

/// What goes into the job for a parameter, as TOML.
pub(super) enum Entry {
    Given(String),
    Guessed(String),
    /// Each key of its table with its value.
    Buffer {
        guessed: Vec<(String, String)>,
        given: Vec<(String, String)>,
    },
}

impl Slot<'_> {
    pub fn infer(&self) -> Entry {
        let param = &self.known.bare.kernel.params[self.position];
        let buffer = |guessed: Vec<(&str, String)>| {
            let given = self.given().map(Given::keys).unwrap_or_default();
            let text = |value: &Value| value.to_string().trim().to_string();
            Entry::Buffer {
                guessed: guessed.into_iter().map(|(key, value)| (key.into(), value)).collect(),
                given: given.iter().map(|(key, value)| (key.into(), text(value))).collect(),
            }
        };
        match (param.kind, self.given().map(|given| &given.value)) {
            (_, Some(null)) if null.as_str() == Some("NULL") => Entry::Given(quoted("NULL")),
            (ParameterKind::Buffer { element, .. }, _) => buffer(self.buffer(element)),
            (ParameterKind::Image { shape, access }, _) => buffer(self.image(shape, access)),
            (ParameterKind::Local { .. }, Some(Value::Integer(len))) => {
                Entry::Given(format!("{{ local = {len} }}"))
            }
            (_, Some(value)) => Entry::Given(value.to_string()),
            (ParameterKind::Local { .. }, None) => {
                Entry::Guessed(format!("{{ local = {} }}", self.len()))
            }
            (ParameterKind::Sampler, None) => Entry::Guessed(USUAL_SAMPLER.into()),
            (ParameterKind::Value(ty), None) => Entry::Guessed(match ty.lane() {
                Some(scalar) if self.known.is_integer(self.position) => {
                    let value = self.sizes.argument(self.known, self.position);
                    scalar.greatest().min(value.into()).to_string()
                }
                _ => self.value(ty, Role::of(&param.name)),
            }),
        }
    }

    fn given(&self) -> Option<&Given> {
        self.known.given[self.position].as_ref()
    }

    /// How many elements its pointer has.
    pub fn len(&self) -> u64 {
        let stride = self.known.accesses[self.position].stride;
        let stated = self.given().filter(|given| !given.extent.is_empty());
        let stated = stated.map(|given| product(&given.extent));
        let first_guess = || match self.known.bare.kernel.params[self.position].kind {
            // Room for a margin or a second copy, as far as that stays well within any device's.
            ParameterKind::Local { .. } => {
                let items = self.sizes.group_items();
                let roomy =
                    items.saturating_mul(4).min(4096 / self.known.element_size(self.position));
                items.saturating_mul(stride).max(roomy)
            }
            _ => self.sizes.len.saturating_mul(stride),
        };
        stated.or(self.choice.lens.get(&self.position).copied()).unwrap_or_else(first_guess)
    }

    fn has(&self, key: &str) -> bool {
        self.given().is_some_and(|given| given.has(key))
    }

    fn random(&self, min: &str, max: &str) -> (&'static str, String) {
        ("random", format!("{{ seed = {}, min = {min}, max = {max} }}", self.position + 1))
    }

    fn buffer(&self, ty: TypeId) -> Vec<(&'static str, String)> {
        let mut keys = Vec::new();
        if ty.lane().is_some() && !self.has("type") {
            keys.push(("type", quoted(&self.known.bare.module.types.name(ty))));
        }
        if self.given().is_none_or(|given| given.extent.is_empty()) {
            keys.push(("len", self.len().to_string()));
            keys.extend(self.shape().map(|shape| ("shape", format!("{shape:?}"))));
        }
        if !self.given().is_some_and(Given::has_content) {
            keys.extend(self.content(ty));
        }
        keys
    }

    /// Rows as long as its indices make them, or else those of the data.
    fn shape(&self) -> Option<[u64; 2]> {
        let (layout, len) = (&self.known.indexing.layouts[self.position], self.len());
        let pitch = layout.pitch.filter(|_| layout.along.is_some());
        let [width, height, _] = self.sizes.sides;
        let width = match pitch.map(|pitch| self.sizes.of(self.known, pitch)) {
            Some(pitch) => pitch,
            None if width.checked_mul(height) == Some(len) => width,
            None => return None,
        };
        (width > 1 && len > width && len.is_multiple_of(width)).then(|| [width, len / width])
    }

    /// What is only written starts unset, a counter at zero, and what is read as random numbers:
    /// integers small enough to be indices.
    fn content(&self, ty: TypeId) -> Option<(&'static str, String)> {
        let (known, position) = (self.known, self.position);
        let access = known.accesses[position];
        let is_ascending = self.choice.ascending.contains(&position)
            || names_places(&known.bare.kernel.params[position].name);
        let least = if known.indexing.divisors.contains(&position) { "1" } else { "0" };
        let is_output = access.writes && !access.reads;
        Some(match ty.lane() {
            _ if access.is_atomic || is_output && self.choice.filled.contains(&position) => {
                ("fill", "0".into())
            }
            _ if is_output => return None,
            Some(scalar) if scalar.is_float() => self.random("0.0", "1.0"),
            Some(Scalar::Bool) | None => self.random("0", "1"),
            Some(_) if is_ascending => ("range", format!("{{ start = {least}, step = 1 }}")),
            Some(Scalar::I8) => self.random("97", "122"),
            Some(Scalar::U8) => self.random(least, "255"),
            Some(_) => self.random(least, &(self.index_bound().max(2) - 1).to_string()),
        })
    }

    /// The length of the shortest buffer that its content may index, up to 100.
    fn index_bound(&self) -> u64 {
        let layouts = &self.known.indexing.layouts;
        let targets =
            self.known.data().filter(|it| layouts[it.0].indexed_by.contains(&self.position));
        targets.map(|(_, given)| product(&given.extent)).fold(self.sizes.len.min(100), u64::min)
    }

    fn image(&self, shape: ImageShape, access: ImageAccess) -> Vec<(&'static str, String)> {
        let verb = if access == ImageAccess::Read { "read" } else { "write" };
        let kinds =
            [("f", "FLOAT", "1"), ("ui", "UNSIGNED_INT8", "255"), ("i", "SIGNED_INT32", "255")];
        let is_called = |suffix| self.known.bare.text.contains(&format!("{verb}_image{suffix}"));
        let (_, channel, max) =
            kinds.into_iter().find(|kind| is_called(kind.0)).unwrap_or(kinds[0]);
        let dimensions = match shape {
            _ if self.given().is_some_and(|given| {
                given.extent.len() == 2 && given.keys().contains_key("file")
            }) =>
            {
                0
            }
            _ => shape.dimensions().into(),
        };
        let sides = ["width", "height", "depth"].iter().zip(self.sizes.sides).take(dimensions);
        let format = format!("order = \"RGBA\", channel = \"{channel}\"");
        let image = table(sides.map(|(key, side)| format!("{key} = {side}")).chain([format]));
        let is_filled =
            access != ImageAccess::Write && !self.given().is_some_and(Given::has_content);
        let image = (!self.has("image")).then_some(("image", image));
        image.into_iter().chain(is_filled.then(|| self.random("0", max))).collect()
    }

    fn value(&self, ty: TypeId, role: Role) -> String {
        let types = &self.known.bare.module.types;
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
                self.value(element.lane().map_or(element, TypeId::scalar), Role::Unknown)
            }
            Type::Record(_) => table(members(types, ty).iter().map(field)),
            Type::Void | Type::Pointer(..) => "0".into(),
        }
    }
}

pub(super) fn table(keys: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", keys.into_iter().collect::<Vec<_>>().join(", "))
}
