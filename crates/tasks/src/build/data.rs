//! What the TypeScript runner is told, as `crates/npm/js/runner/data.ts` declares it.

use clport_ir::image::HEADER_BYTES;
use clport_ir::printf::{Piece, pieces};
use clport_ir::{Format, Kernel, Module, Parameter, ParameterKind, Scalar, Type, TypeId, Types};
use clport_runtime::Usage;
use clport_wgsl::recipe::{Assumptions, Recipe, asks_about_fma, start_alignment};
use clport_wgsl::{Argument, Launch, Memory, Target};
use serde_json::{Value, json};

/// Structs of structs multiply. Those past this many in one type are described as their bytes.
const MOST_RECORDS: u32 = 1000;

pub fn signature(module: &Module, kernel: &Kernel) -> Value {
    let (most_items, most_size) = group_bounds(&Usage::of(module, kernel));
    without_defaults(
        json!({
            "name": kernel.name,
            "required_group_size": kernel.required_group_size,
            "uneven": kernel.takes_remainders,
            "has_fma": asks_about_fma(module, kernel),
            "most_items": most_items,
            "most_size": most_size,
        }),
        [("parameters", kernel.params.iter().map(|it| parameter(&module.types, it)).collect())],
    )
}

/// For a local size that a runner chooses. A kernel probably indexes its local arrays by local id.
pub(super) fn group_bounds(usage: &Usage) -> (u32, [u32; 3]) {
    let Target { max_group_items: mut items, max_group_size: mut size, .. } = Target::default();
    for tile in &usage.tiles {
        match tile[..] {
            [len] if len >= 4 => items = items.min(len),
            [width, height, ..] if width.min(height) > 1 => {
                size = [size[0].min(width), size[1].min(height), size[2]]
            }
            _ => {}
        }
    }
    (if usage.uses_local_as_private() { 1 } else { items }, size)
}

fn parameter(types: &Types, parameter: &Parameter) -> Value {
    let mut described = match parameter.kind {
        ParameterKind::Buffer { .. } => {
            json!({"takes": "buffer", "align": start_alignment(types, parameter)})
        }
        ParameterKind::Local { element } => {
            json!({"takes": "local", "size": types.size(element).max(1)})
        }
        ParameterKind::Value(ty) => json!({"takes": "value", "layout": layout(types, ty)}),
        ParameterKind::Sampler => json!({"takes": "sampler"}),
        ParameterKind::Image { shape, .. } => {
            json!({"takes": "image", "dimensions": shape.dimensions()})
        }
    };
    described["name"] = parameter.name.as_str().into();
    described
}

pub(super) fn layout(types: &Types, ty: TypeId) -> Value {
    layout_within(types, ty, &mut { MOST_RECORDS })
}

fn layout_within(types: &Types, ty: TypeId, records_left: &mut u32) -> Value {
    let (name, size) = (types.name(ty), types.size(ty));
    let (element, length) = match types[ty] {
        Type::Scalar(scalar) => return scalar.name().into(),
        Type::Pointer(..) => return types.address_scalar(false).name().into(),
        Type::Vector(scalar, lanes) => (TypeId::scalar(scalar), lanes.into()),
        Type::Array(element, len) => (element, len),
        Type::Record(id) if *records_left > 0 => {
            *records_left -= 1;
            let record = &types.records[id];
            let fields = record
                .fields
                .iter()
                .map(|it| json!([it.name, it.offset, layout_within(types, it.ty, records_left)]));
            return json!({"name": name, "size": size, "fields": fields.collect::<Value>(), "is_union": record.is_union});
        }
        Type::Record(_) | Type::Void => (TypeId::scalar(Scalar::U8), size),
    };
    json!({"name": name, "size": size, "element": layout_within(types, element, records_left), "length": length})
}

/// The formats of every `printf`, parsed.
pub fn formats(module: &Module) -> Value {
    let parsed = |format: &Format| -> Value {
        let mut types = format.arguments.iter();
        let described = pieces(&format.text).flatten().map_while(|piece| match piece {
            Piece::Text(text) => Some(text.into()),
            Piece::Conversion(it) => {
                let ty = types.next()?;
                let scalar = ty.lane().unwrap_or(Scalar::U32);
                let mut described = json!({
                    "flags": it.flags, "width": it.width, "letter": it.letter,
                    "scalar": scalar.name(), "lanes": ty.lanes(), "bits": 8 * it.integer_size(scalar),
                });
                it.precision.into_iter().for_each(|precision| described["precision"] = precision.into());
                Some(described)
            }
        });
        described.collect()
    };
    module.formats.iter().map(parsed).collect()
}

/// All but its `wgsl`.
pub fn recipe(recipe: &Recipe) -> Value {
    let Recipe { shader, textures, constants, local_bytes, unwritten, assumes, .. } = recipe;
    let Assumptions {
        launch,
        local,
        any_group,
        takes_remainders,
        last_id,
        least_items,
        sub_group_size,
        most_bytes,
        nullable,
    } = assumes;
    let mut bindings = json!(shader.manifest.bindings);
    for binding in bindings.as_array_mut().into_iter().flatten() {
        forget_name(binding);
        let fields = binding.get_mut("fields").and_then(Value::as_array_mut);
        fields.into_iter().flatten().for_each(forget_name);
    }
    let optional = json!({
        "entry_point": shader.manifest.entry_point,
        "workgroup_size": shader.manifest.workgroup_size,
        "items_per_workgroup": shader.manifest.items_per_workgroup,
        "textures": textures, "constants": constants, "local_bytes": local_bytes, "unwritten": unwritten,
        "launch": launch.as_ref().map(shape), "local": local, "any_group": any_group, "uneven": takes_remainders,
        "last_id": last_id, "least_items": least_items, "sub_group_size": sub_group_size, "most_bytes": most_bytes,
    });
    let nullable = nullable.as_ref().map(|nullable| ("nullable", json!(nullable)));
    without_defaults(optional, [("bindings", bindings)].into_iter().chain(nullable))
}

/// As the runner's `shapeOf` gives it.
fn shape(launch: &Launch) -> Value {
    let argument = |argument: &Argument| match *argument {
        Argument::Buffer(Memory { id, bytes, format: None }) => json!([id, bytes]),
        Argument::Buffer(Memory { id, bytes, format: Some([order, channel]) }) => {
            json!([id, bytes - HEADER_BYTES as u64, order, channel])
        }
        Argument::Null => Value::Null,
        Argument::Local { bytes } => bytes.into(),
        Argument::Value(()) | Argument::Sampler(_) => 0.into(),
    };
    let Launch { dimensions, global, local, offset, arguments } = launch;
    json!([dimensions, global, local, offset, arguments.iter().map(argument).collect::<Value>()])
}

fn forget_name(object: &mut Value) {
    object.as_object_mut().map(|entries| entries.remove("name"));
}

/// The entries of `optional` that say something, and all of `kept`.
fn without_defaults<'a>(
    mut optional: Value,
    kept: impl IntoIterator<Item = (&'a str, Value)>,
) -> Value {
    if let Some(entries) = optional.as_object_mut() {
        entries
            .retain(|_, value| ![Value::Null, json!(false), json!(0), json!([])].contains(value));
        entries.extend(kept.into_iter().map(|(key, value)| (key.into(), value)));
    }
    optional
}
