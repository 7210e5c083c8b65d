//! A value that the user gave for a parameter of a bare kernel.

use super::Bare;

use crate::Element;
use crate::files::extension;
use crate::formats::{self, Wanted, cell};
use crate::number::Number;
use clport_ir::{Parameter, ParameterKind, Scalar};
use clport_source::{Code, Diagnostic};
use toml_edit::{Array, InlineTable, Value};

pub(super) const CONTENT_KEYS: [&str; 7] =
    ["values", "fill", "range", "random", "text", "hex", "file"];

pub(super) struct Given {
    pub value: Value,
    /// For a scalar.
    pub integer: Option<u64>,
    /// For a buffer whose content has a size: that, width first.
    pub extent: Vec<u64>,
}

impl Given {
    /// TOML; else numbers, with or without brackets; else a string without its quotes.
    pub fn read(bare: &Bare, param: &Parameter, text: &str) -> Result<Given, Diagnostic> {
        let element = match param.kind {
            ParameterKind::Buffer { element, .. } => Element::new(&bare.module.types, element).ok(),
            ParameterKind::Image { .. } => Some(Element::scalar(Scalar::F32)),
            _ => None,
        };
        let value = match text.trim().parse().or_else(|_| format!("[{text}]").parse()) {
            Ok(value) => value,
            Err(_) => match (numbers(text), &element) {
                (Some(list), _) if list.len() > 1 || text.contains([',', '[']) => list.into(),
                // TOML's integers are too narrow for this one, and a string would be a text.
                (Some(one), Some(_)) if one.iter().any(Value::is_str) => {
                    InlineTable::from_iter([("fill", text.trim())]).into()
                }
                (Some(mut one), Some(_)) => one.remove(0),
                (_, Some(element)) => {
                    check_text(bare, param, element, text).map(|()| text.into())?
                }
                (_, None) => text.into(),
            },
        };
        let integer = value.as_integer().filter(|_| matches!(param.kind, ParameterKind::Value(_)));
        Ok(Given {
            integer: integer.and_then(|integer| integer.try_into().ok()),
            extent: element.and_then(|element| extent(bare, &value, &element)).unwrap_or_default(),
            value,
        })
    }

    /// As the keys of a buffer.
    pub fn keys(&self) -> InlineTable {
        let key = match &self.value {
            Value::InlineTable(table) => return table.clone(),
            Value::String(path) if is_data_file(path.value()) => "file",
            Value::String(_) => "text",
            Value::Array(_) => "values",
            _ => "fill",
        };
        InlineTable::from_iter([(key, self.value.clone())])
    }

    pub fn has(&self, key: &str) -> bool {
        self.value.as_inline_table().is_some_and(|table| table.contains_key(key))
    }

    pub fn has_content(&self) -> bool {
        !self.value.is_inline_table() || CONTENT_KEYS.iter().any(|key| self.has(key))
    }
}

/// Numbers as people type them: `.5,.2`, `1. 2.`, `[1f; 2f]`. One kind of mark must part them all,
/// since `1,5 2,5` has decimal commas.
fn numbers(text: &str) -> Option<Array> {
    let text = text.trim().trim_start_matches(['[', '(', '{']).trim_end_matches([']', ')', '}']);
    let text = text.trim().trim_end_matches([',', ';']);
    let words: Vec<&str> = match [';', ','].into_iter().find(|&mark| text.contains(mark)) {
        Some(mark) => text.split(mark).map(str::trim).collect(),
        None => text.split_whitespace().collect(),
    };
    let number = |word: &&str| {
        let word = Some(*word).filter(|word| !word.contains([',', ' ']))?;
        Some(match cell::read(word, '.').or_else(|| Number::from_c(word))? {
            Number::Float(value) => value.into(),
            Number::Integer(value) => {
                i64::try_from(value).map_or(value.to_string().into(), Value::from)
            }
        })
    };
    words.iter().map(number).collect::<Option<Array>>().filter(|list| !list.is_empty())
}

/// Words with no quotes fill a buffer only if it holds characters, and they can mean nothing else.
fn check_text(
    bare: &Bare,
    param: &Parameter,
    element: &Element,
    text: &str,
) -> Result<(), Diagnostic> {
    if text == "NULL" || is_data_file(text) {
        return Ok(());
    }
    let ending = extension(text);
    let has_ending = (2..=4).contains(&ending.len())
        && ending.starts_with(char::is_alphabetic)
        && ending.chars().all(char::is_alphanumeric);
    let words = || text.split([',', ';', ' ']).filter(|word| !word.is_empty());
    let is_list = 2 * words().filter(|word| numbers(word).is_some()).count() > words().count();
    let holds_characters = element.dense_scalar().is_some_and(|scalar| scalar.size() == 1);
    let (fault, hint) = if has_ending && !text.contains(' ') || bare.files.read(text).is_ok() {
        ("is no data file that clport reads", formats::ENDINGS)
    } else if is_list || !holds_characters {
        (
            "is no list of numbers",
            "part the numbers with commas, and use decimal points: `1.5,2,-3`",
        )
    } else {
        return Ok(());
    };
    let name = &param.name;
    Err(Diagnostic::error(Code::Argument, format!("for `{name}`, `{text:.100}` {fault}"))
        .hint(hint)
        .hint(format!("to give the bytes of a text, put it in quotes: `--arg '{name}=\"…\"'`")))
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
        Value::InlineTable(table) => return table_extent(bare, table, element),
        _ => return None,
    };
    Some(sizes.into_iter().map(|size| size as u64).collect())
}

fn table_extent(bare: &Bare, table: &InlineTable, element: &Element) -> Option<Vec<u64>> {
    let size = |value: &Value| u64::try_from(value.as_integer()?).ok();
    let shape = || table.get("shape")?.as_array()?.iter().map(size).collect::<Option<Vec<u64>>>();
    let image = || {
        let image = table.get("image")?.as_inline_table()?;
        let sides = ["width", "height", "depth"].iter().map_while(|key| size(image.get(key)?));
        Some(sides.collect::<Vec<_>>()).filter(|sides| !sides.is_empty())
    };
    let content = || {
        let content = ["values", "file", "text"].iter().find_map(|key| table.get(key))?;
        extent(bare, content, element)
    };
    let hex = || {
        let digits = table.get("hex")?.as_str()?.bytes().filter(u8::is_ascii_hexdigit).count();
        Some(vec![digits as u64 / 2 / u64::from(element.size)])
    };
    let file = || content().filter(|_| table.contains_key("file"));
    let len = || Some(vec![size(table.get("len")?)?]);
    shape().or_else(image).or_else(file).or_else(len).or_else(content).or_else(hex)
}
