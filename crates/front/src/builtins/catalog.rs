//! The built-ins as an editor shows them.

use super::signature::{Gentype, Overload};
use super::{macro_table, macros, names};
use clport_ir::features::Feature;

/// A built-in function or a predefined macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub name: String,
    /// A line for each overload, or the macro's definition.
    pub signature: String,
    /// One sentence.
    pub doc: &'static str,
    pub is_function: bool,
}

/// What to show for `name`, if OpenCL C defines it.
pub fn describe(name: &str) -> Option<Description> {
    let Some((overloads, suffixes)) = names::find(name) else {
        let feature =
            Feature::named(name).map(|_| ("1", "The device has this extension or feature."));
        let (value, doc) = macro_table::find(name).or(feature)?;
        let signature = format!("#define {name} {value}");
        return Some(Description { name: name.into(), signature, doc, is_function: false });
    };
    let target =
        suffixes.target.and_then(|ty| Some([ty.lane()?.name(), &digits(ty.lanes())].concat()));
    let line = |Overload { row, .. }: &Overload| {
        let signature = row.signature.replacen(&format!("{}(", row.name()), &format!("{name}("), 1);
        let signature = signature.replace("TYPE", target.as_deref().unwrap_or_default());
        let signature =
            signature.replace("floatN", &format!("float{}", digits(suffixes.width.unwrap_or(1))));
        match signature.contains("gentype") {
            true => format!("{signature}  // gentype: {}", legend(row.gentype, suffixes.width)),
            false => signature,
        }
    };
    let signature = overloads.iter().map(line).collect::<Vec<_>>().join("\n");
    Some(Description { name: name.into(), signature, doc: overloads[0].row.doc, is_function: true })
}

/// All that is worth offering for completion.
pub fn catalog() -> Vec<Description> {
    let names = names::function_names().into_iter().chain(macros::macro_names());
    names.filter_map(|name| describe(&name)).collect()
}

fn digits(width: u8) -> String {
    if width == 1 { String::new() } else { width.to_string() }
}

fn legend(gentype: Gentype, width: Option<u8>) -> String {
    let lanes = match gentype.lanes.len() {
        11 => "any number".into(),
        8 => "any integer".into(),
        _ => gentype.lanes.iter().map(|lane| lane.name()).collect::<Vec<_>>().join(", "),
    };
    match width.as_ref().map_or(gentype.widths, std::slice::from_ref) {
        [1] => lanes,
        [1, .., 16] => format!("{lanes}, or a vector"),
        widths => {
            let widths: Vec<_> = widths.iter().map(u8::to_string).collect();
            format!("{lanes}; width {}", widths.join(", "))
        }
    }
}
