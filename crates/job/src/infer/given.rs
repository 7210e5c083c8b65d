//! A value that the user gave for a parameter of a bare kernel.

use super::Bare;
use crate::Element;
use crate::formats::{self, Wanted};
use clport_ir::{Parameter, ParameterKind, Scalar};
use toml_edit::Value;

pub(super) struct Given {
    pub value: Value,
    /// For a scalar.
    pub integer: Option<u64>,
    /// For a buffer whose content has a size: that, width first.
    pub extent: Vec<u64>,
}

impl Given {
    /// TOML; else a list without its brackets; else a string without its quotes.
    pub fn read(bare: &Bare, param: &Parameter, text: &str) -> Given {
        let parsed = text.trim().parse().or_else(|_| format!("[{text}]").parse());
        let value: Value = parsed.unwrap_or_else(|_| text.into());
        let element = match param.kind {
            ParameterKind::Buffer { element, .. } => Element::new(&bare.module.types, element).ok(),
            ParameterKind::Image { .. } => Some(Element::scalar(Scalar::F32)),
            _ => None,
        };
        let integer = value.as_integer().filter(|_| matches!(param.kind, ParameterKind::Value(_)));
        Given {
            integer: integer.and_then(|integer| integer.try_into().ok()),
            extent: element.and_then(|element| extent(bare, &value, &element)).unwrap_or_default(),
            value,
        }
    }

    /// As the keys of a buffer.
    pub fn keys(&self) -> Vec<String> {
        let key = match &self.value {
            Value::InlineTable(table) => {
                let entry =
                    |(key, value): (&str, &Value)| format!("{key} = {}", value.to_string().trim());
                return table.iter().map(entry).collect();
            }
            Value::String(path) if is_data_file(path.value()) => "file",
            Value::String(_) => "text",
            Value::Array(_) => "values",
            _ => "fill",
        };
        vec![format!("{key} = {}", self.value)]
    }

    pub fn has(&self, key: &str) -> bool {
        self.value.as_inline_table().is_some_and(|table| table.contains_key(key))
    }
}

fn is_data_file(path: &str) -> bool {
    formats::check_file_name(path).is_ok()
}

fn extent(bare: &Bare, value: &Value, element: &Element) -> Option<Vec<u64>> {
    let size = element.size as usize;
    let sizes = match value {
        Value::String(path) if is_data_file(path.value()) => {
            let wanted = Wanted { len: None, image: None, room: crate::limits::BUFFER_BYTES };
            let table = formats::read(path.value(), element, wanted, bare.files).ok()?;
            if table.shape.is_empty() { vec![table.bytes.len() / size] } else { table.shape }
        }
        Value::String(text) if text.value() != "NULL" => vec![text.value().len() / size],
        Value::Array(list) if list.get(0)?.is_array() => vec![list.len()],
        Value::Array(list) => vec![list.len() / element.lanes.len()],
        Value::InlineTable(table) if table.contains_key("len") => {
            vec![table.get("len")?.as_integer()?.try_into().ok()?]
        }
        Value::InlineTable(table) => {
            let content = ["values", "file", "text"].iter().find_map(|key| table.get(key))?;
            return extent(bare, content, element);
        }
        _ => return None,
    };
    Some(sizes.into_iter().map(|size| size as u64).collect())
}
