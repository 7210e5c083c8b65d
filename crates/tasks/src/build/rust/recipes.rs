//! A kernel's recipes, as constants of the types in `runner/recipe.rs`.

use crate::build::Linked;
use crate::build::data::group_bounds;
use clport_runtime::Usage;
use clport_wgsl::recipe::{Assumptions, Recipe, Texels, TextureBinding};
use clport_wgsl::{Access, Binding, Content, Value};
use std::collections::BTreeSet;

pub fn kernel(linked: &Linked, at: usize) -> String {
    let port = &linked.ports[at];
    let (most_items, most_size) = group_bounds(&Usage::of(linked.module, port.kernel));
    let parameters: Vec<_> = port.kernel.params.iter().map(|parameter| &parameter.name).collect();
    let recipes: String =
        port.recipes.iter().zip(&linked.uses[at]).map(|(it, chunks)| recipe(it, chunks)).collect();
    format!(
        "Kernel {{\n        name: {:?}, parameters: &{parameters:?}, required_group_size: {:?}, \
         takes_remainders: {}, most_items: {most_items}, most_size: {most_size:?},\n        recipes: &[\n{recipes}        ],\n    }}",
        port.kernel.name, port.kernel.required_group_size, port.kernel.takes_remainders
    )
}

/// The parameters that it binds as buffers.
pub fn buffers(recipe: &Recipe) -> impl Iterator<Item = usize> {
    recipe.shader.manifest.bindings.iter().flat_map(|binding| match &binding.content {
        Content::Buffer { parameter } => vec![*parameter],
        Content::Pool { parts, .. } => parts.iter().map(|part| part.parameter).collect(),
        _ => Vec::new(),
    })
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}

fn recipe(recipe: &Recipe, chunks: &BTreeSet<usize>) -> String {
    let Recipe { shader, textures, constants, local_bytes, unwritten, assumes, .. } = recipe;
    let Assumptions {
        local,
        any_group,
        takes_remainders,
        last_id,
        least_items,
        sub_group_size,
        most_bytes,
        nullable,
        ..
    } = assumes;
    let manifest = &shader.manifest;
    let entries = [
        ("wgsl", list(chunks.iter().map(|at| format!("WGSL_{at}")))),
        ("entry_point", format!("{:?}", manifest.entry_point)),
        ("workgroup_size", format!("{:?}", manifest.workgroup_size)),
        ("items_per_workgroup", format!("{:?}", manifest.items_per_workgroup)),
        (
            "bindings",
            list(manifest.bindings.iter().map(binding).chain(textures.iter().map(texture))),
        ),
        (
            "constants",
            list(constants.iter().map(|it| format!("({:?}, Constant::{:?})", it.name, it.meaning))),
        ),
        ("local_bytes", local_bytes.to_string()),
        ("unwritten", format!("&{unwritten:?}")),
        ("local", format!("{local:?}")),
        ("any_group", any_group.to_string()),
        ("takes_remainders", takes_remainders.to_string()),
        ("last_id", last_id.unwrap_or(u32::MAX).to_string()),
        ("least_items", least_items.unwrap_or(0).to_string()),
        ("sub_group_size", sub_group_size.unwrap_or(0).to_string()),
        ("most_bytes", most_bytes.unwrap_or(u64::MAX).to_string()),
        ("nullable", nullable.as_ref().map_or("None".into(), |it| format!("Some(&{it:?})"))),
    ];
    format!(
        "            Recipe {{ {} }},\n",
        entries.map(|(key, value)| format!("{key}: {value}")).join(", ")
    )
}

fn binding(Binding { binding, access, min_bytes, content, .. }: &Binding) -> String {
    let content = match content {
        Content::Buffer { parameter } => format!("Buffer({parameter})"),
        Content::Pool { parts, .. } => {
            format!("Pool({})", list(parts.iter().map(|it| it.parameter.to_string())))
        }
        Content::Tables { words } => format!("Tables(&{words:?})"),
        Content::Variables { words, bytes } => format!("Variables(&{words:?}, {bytes})"),
        Content::Values { fields } => {
            format!(
                "Values({})",
                list(fields.iter().map(|it| format!(
                    "({}, Field::{})",
                    it.offset,
                    field(it.value)
                )))
            )
        }
        // A shader for an unknown device has no status word.
        Content::Printf | Content::Status => "Printf".into(),
    };
    let is_written = *access == Access::ReadWrite;
    format!(
        "Binding {{ binding: {binding}, is_written: {is_written}, min_bytes: {min_bytes}, content: Content::{content} }}"
    )
}

fn field(value: Value) -> String {
    match value {
        Value::Widened { parameter, lane_bytes, signed, .. } => {
            format!(
                "Widened {{ parameter: {parameter}, lane_bytes: {lane_bytes}, signed: {signed} }}"
            )
        }
        _ => format!("{value:?}"),
    }
}

fn texture(
    &TextureBinding { binding, parameter, dimension, is_written, texels }: &TextureBinding,
) -> String {
    let dimension =
        format!("D{}{}", &dimension[..1], if dimension.ends_with("array") { "Array" } else { "" });
    let texels = match texels {
        Texels::Any => "Texel::Float, Texel::Sint, Texel::Uint".into(),
        Texels::Integer => "Texel::Sint, Texel::Uint".into(),
        _ => format!("Texel::{texels:?}"),
    };
    let content =
        format!("Texture({parameter}, wgpu::TextureViewDimension::{dimension}, &[{texels}])");
    format!(
        "Binding {{ binding: {binding}, is_written: {is_written}, min_bytes: 0, content: Content::{content} }}"
    )
}
