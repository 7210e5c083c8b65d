//! `FILE.rs`: a struct of arguments for each kernel, its recipes, and a runner that needs only wgpu.

mod recipes;
/// Only so that `cargo fmt` finds them. The end-to-end tests compile them, as part of a module.
#[cfg(false)]
mod runner {
    mod api;
    mod launching;
    mod memory;
    mod recipe;
    mod textures;
}

use super::javascript::{NOTICE, prints};
use super::names::{Identifiers, comment_line};
use super::{BuiltFile, Linked, Port};
use clport_ir::{Parameter, ParameterKind, RecordId, Scalar, Type, TypeId, Types};
use clport_source::{Code, Diagnostic, Span};
use clport_wgsl::recipe::start_alignment;
use std::collections::BTreeMap;

const RUNNER: [&str; 5] = [
    include_str!("runner/api.rs"),
    include_str!("runner/recipe.rs"),
    include_str!("runner/textures.rs"),
    include_str!("runner/memory.rs"),
    include_str!("runner/launching.rs"),
];

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";
/// Those of the runner and of Rust's prelude.
const TYPES: &str = "Addressing Arguments Binding Buffer Constant Content Error Field Format Given Kernel Kernels Launch \
    Local Memory Pass PipelineKey Range Recipe Resource Sampler Sizes Staged Texel Value A N T Box Clone Copy Debug Default \
    Err FnOnce From None Ok Option PartialEq Result Self Sized Some String Vec";

/// Leaves out the shaders that take images as buffers, and says what a Rust module cannot do.
pub fn fit(port: &mut Port) -> Result<Option<Diagnostic>, Diagnostic> {
    let images =
        || port.kernel.params.iter().filter(|it| matches!(it.kind, ParameterKind::Image { .. }));
    let name = &port.kernel.name;
    let is_image = |at: usize| matches!(port.kernel.params[at].kind, ParameterKind::Image { .. });
    if recipes::buffers(&port.recipes[port.usual]).any(is_image) {
        let message =
            format!("a Rust module takes images only as textures, and those of `{name}` cannot be");
        let hint = "WebGPU has no texture like an `image1d_array_t` or an `image1d_buffer_t`, nor one that is `read_write` or has two kinds of pixel";
        let span = images().next().map_or(Span::NONE, |image| image.span);
        return Err(Diagnostic::error(Code::Unsupported, message).at(span).hint(hint));
    }
    // They all come after the usual one.
    port.recipes.retain(|recipe| !recipes::buffers(recipe).any(is_image));
    let message = format!("a Rust module drops what `{name}` gives to `printf`");
    Ok(prints(port).then(|| Diagnostic::warning(Code::Unsupported, message)))
}

struct Writer<'a> {
    types: &'a Types,
    records: BTreeMap<RecordId, String>,
}

pub fn write(linked: &Linked, stem: &str) -> Vec<BuiltFile> {
    let mut names = Identifiers::new(TYPES);
    let kernels: Vec<_> =
        linked.ports.iter().map(|port| names.claim(&camel_case(&port.kernel.name))).collect();
    let structs =
        linked.records().into_iter().filter(|&(id, _)| !linked.module.types.records[id].is_union);
    let records = structs.map(|(id, (_, name))| (id, names.claim(&camel_case(name)))).collect();
    let writer = Writer { types: &linked.module.types, records };

    let mut text = format!(
        "{NOTICE}\npub use generated::*;\n\n#[rustfmt::skip]\n\
         #[allow(dead_code, non_camel_case_types, non_snake_case, clippy::all, clippy::pedantic)]\nmod generated {{\n"
    );
    for (&id, name) in &writer.records {
        text += &writer.record(id, name);
    }
    for (at, name) in kernels.iter().enumerate() {
        text += &writer.kernel(linked, at, name);
    }
    text.push('\n');
    for (at, chunk) in linked.chunks.iter().enumerate() {
        text += &format!("const WGSL_{at}: &str = {chunk:?};\n");
    }
    text += &format!("\n{}}}\n", RUNNER.join("\n"));
    vec![
        BuiltFile::new(format!("{stem}.rs"), text),
        BuiltFile::new(format!("{stem}.wgsl"), format!("{NOTICE}\n{}", linked.wgsl)),
    ]
}

fn camel_case(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    if name.starts_with(|it: char| it.is_ascii_uppercase()) { name } else { format!("K{name}") }
}

impl Writer<'_> {
    fn record(&self, id: RecordId, name: &str) -> String {
        let (record, mut names) = (&self.types.records[id], Identifiers::new(KEYWORDS));
        let [mut fields, mut writes, mut reads] = <[String; 3]>::default();
        for field in &record.fields {
            let (name, offset) = (names.claim(&field.name), field.offset);
            fields += &format!(
                "    /// `{}`\n    pub {name}: {},\n",
                comment_line(&self.types.name(field.ty)),
                self.value(field.ty)
            );
            writes += &format!("        Value::write(&self.{name}, &mut bytes[{offset}..]);\n");
            reads += &format!("            {name}: Value::read(&bytes[{offset}..]),\n");
        }
        format!(
            "\n#[derive(Clone, Copy, Debug, PartialEq)]\npub struct {name} {{\n{fields}}}\n\n\
             impl Value for {name} {{\n    const SIZE: usize = {};\n\n    \
             fn write(&self, bytes: &mut [u8]) {{\n{writes}    }}\n\n    \
             fn read(bytes: &[u8]) -> Self {{\n        {name} {{\n{reads}        }}\n    }}\n}}\n",
            record.size
        )
    }

    fn kernel(&self, linked: &Linked, at: usize, name: &str) -> String {
        let (kernel, mut names) = (linked.ports[at].kernel, Identifiers::new(KEYWORDS));
        let (mut fields, mut given) = (String::new(), String::new());
        for parameter in &kernel.params {
            let name = names.claim(&parameter.name);
            let (ty, value) = self.argument(parameter, &format!("self.{name}"));
            fields += &format!(
                "    /// `{}`\n    pub {name}: {ty},\n",
                comment_line(&parameter.type_name)
            );
            given += &format!("            {value},\n");
        }
        // In Markdown, a fence or an indent would start a test.
        let comment = linked.module.functions[kernel.function].comment.iter();
        let comment: String = comment
            .map(|it| {
                format!("/// {}\n", comment_line(it).replace("```", "'''").replace("~~~", "---"))
            })
            .collect();
        format!(
            "\n{comment}#[derive(Clone, Debug)]\npub struct {name} {{\n{fields}}}\n\n\
             impl Arguments for {name} {{\n    const KERNEL: &'static Kernel = &{};\n\n    \
             fn given(&self) -> Vec<Given<'_>> {{\n        vec![\n{given}        ]\n    }}\n}}\n",
            recipes::kernel(linked, at)
        )
    }

    /// Its type, and what the runner is given for the field at `place`.
    fn argument(&self, parameter: &Parameter, place: &str) -> (String, String) {
        match parameter.kind {
            ParameterKind::Buffer { .. } => (
                "Buffer".into(),
                format!("Given::Buffer(&{place}, {})", start_alignment(self.types, parameter)),
            ),
            ParameterKind::Local { element } => (
                "Local".into(),
                format!("Given::local({place}, {})", self.types.size(element).max(1)),
            ),
            ParameterKind::Image { .. } => {
                ("wgpu::Texture".into(), format!("Given::Texture(&{place})"))
            }
            ParameterKind::Sampler => ("Sampler".into(), format!("Given::sampler({place})")),
            ParameterKind::Value(ty) => (self.value(ty), format!("Given::value(&{place})")),
        }
    }

    /// A `half` is its bits, and a union its bytes. In an array, a vector of three has its fourth lane too.
    fn value(&self, ty: TypeId) -> String {
        match self.types[ty] {
            Type::Scalar(Scalar::Bool) => "u8".into(),
            Type::Scalar(Scalar::F16) => "u16".into(),
            Type::Scalar(scalar) => scalar.suffix().into(),
            Type::Pointer(..) => self.types.address_scalar(false).suffix().into(),
            Type::Vector(scalar, lanes) => {
                format!("[{}; {lanes}]", self.value(TypeId::scalar(scalar)))
            }
            Type::Array(element, len) => {
                let element = element
                    .lane()
                    .filter(|_| element.lanes() == 3)
                    .map_or(element, |lane| TypeId::vector(lane, 4));
                format!("[{}; {len}]", self.value(element))
            }
            Type::Record(id) if self.records.contains_key(&id) => self.records[&id].clone(),
            Type::Record(_) | Type::Void => format!("[u8; {}]", self.types.size(ty)),
        }
    }
}
