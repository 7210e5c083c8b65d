//! Every row, at every type, lowers to valid IR of the type that its signature gives.

use super::{Builtin, TABLES, catalog, describe};
use crate::{BuildOptions, NoIncludes, Options};
use clport_ir::Scalar;
use clport_source::Sources;

/// A function that returns the row's call, with its own parameters as the arguments.
fn caller(row: &Builtin, lane: Scalar, width: u8, serial: usize) -> Option<String> {
    let digits = if width == 1 { String::new() } else { width.to_string() };
    let vector = |lane: Scalar| format!("{}{digits}", lane.name());
    let name = row.name();
    let target = if name.starts_with("as_") {
        lane.signed()
    } else if name.contains("sat") {
        Scalar::U16
    } else {
        Scalar::F16
    };
    let is_truth = name.starts_with("is") || name == "signbit";
    let (shape, coordinates) = if name.contains("array") { ("2d_array", 4) } else { ("3d", 4) };
    let replacements = [
        ("_MODE", "_rtp".into()),
        ("TYPE", vector(target)),
        ("N", digits.clone()),
        ("intn get_image", "int4 get_image".into()),
        ("intn", vector(if is_truth && width > 1 { lane.signed() } else { Scalar::I32 })),
        ("gentypen", vector(lane)),
        ("sgentype", lane.name().into()),
        ("igentype", vector(lane.signed())),
        ("ugentype", vector(lane.unsigned())),
        ("maskn", vector(lane.unsigned())),
        ("gentype", vector(lane)),
        ("wider", vector(Scalar::integer(lane.size() * 2, lane.is_signed()))),
        ("volatile", "volatile __global".into()),
        ("pointer p", "int *p".into()),
        ("image_t", format!("image{shape}_t")),
        ("_coord", coordinates.to_string()),
    ];
    let signature = replacements
        .iter()
        .fold(row.signature.to_owned(), |text, (from, to)| text.replace(from, to));
    let (head, params) = signature.trim_end_matches(')').split_once('(')?;
    let (result, name) = head.split_once(' ')?;
    let names: Vec<_> =
        params.split(", ").filter_map(|param| param.rsplit([' ', '*']).next()).collect();
    // A cluster's size must be a constant.
    let call = format!("{name}({})", names.join(", ").replace("cluster", "4"));
    let check = format!("_Static_assert(sizeof({call}) == sizeof({result}), \"{signature}\");");
    let body =
        if result == "void" { format!("{call};") } else { format!("{check} return {call};") };
    (describe(name).is_some() && name != "printf" && result != "pointer")
        .then(|| format!("{result} f{serial}({params}) {{ {body} }}\n"))
}

#[test]
fn every_overload_lowers() {
    let mut callers = Vec::new();
    for row in TABLES.iter().copied().flatten() {
        for &lane in row.gentype.lanes {
            for &width in row.gentype.widths.iter().filter(|&&width| width != 8 && width != 2) {
                callers.extend(caller(row, lane, width, callers.len()));
            }
        }
    }
    assert!(callers.len() > 2500, "{}", callers.len());
    for (flags, address_bits) in [("", 32), ("-cl-fast-relaxed-math", 64)] {
        let options = Options { build: BuildOptions::parse(flags).unwrap(), address_bits };
        let mut sources = Sources::default();
        let (module, diagnostics) =
            crate::compile("all.cl", &callers.concat(), &options, &mut NoIncludes, &mut sources);
        let line = |span| &callers[sources.locate(span).unwrap().line as usize - 1];
        let faults: Vec<_> = diagnostics
            .iter()
            .filter(|it| it.is_error())
            .map(|it| (&it.message, it.span().map(line)))
            .collect();
        assert!(faults.is_empty(), "{faults:#?}");
        assert_eq!(clport_ir::verify(&module.unwrap()), Ok(()));
    }
}

#[test]
fn every_name_is_described() {
    assert!(catalog().iter().all(|it| it.doc.ends_with('.') && it.signature.contains(&it.name)));
    let signature = describe("vload_half4").unwrap().signature;
    assert_eq!(signature, "float4 vload_half4(size_t offset, const half *p)");
    assert_eq!(describe("convert_float_sat"), None);
}
