//! `FILE.js`, and the runner that it imports.

use super::names::Identifiers;
use super::{BuiltFile, Linked, Port, data, declarations};
use clport_ir::{Module, ParameterKind, RecordId};
use clport_wgsl::Content;
use clport_wgsl::recipe::asks_about_fma;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

/// `npm run runner` makes these of the TypeScript in `crates/npm/js/runner`, and `npm run lint` checks them.
pub const RUNNER: [(&str, &str); 7] = [
    ("clport-runner.js", include_str!("generated/clport-runner.js")),
    ("clport-images.js", include_str!("generated/clport-images.js")),
    ("clport-structs.js", include_str!("generated/clport-structs.js")),
    ("clport-printf.js", include_str!("generated/clport-printf.js")),
    ("clport-variables.js", include_str!("generated/clport-variables.js")),
    ("clport-fitted.js", include_str!("generated/clport-fitted.js")),
    ("clport-fma.js", include_str!("generated/clport-fma.js")),
];
const RUNNER_TYPES: &str = include_str!("generated/clport-runner.d.ts");

pub const NOTICE: &str =
    "// Written by clport. To change it, change the kernels and build them again.\n";

/// Those of JavaScript and TypeScript, and the names that a module uses itself.
const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do else enum eval \
    export extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static super switch this throw true try typeof undefined var void while with yield \
    any bigint boolean never number object string symbol unknown clport GPUDevice GPUTexture resetVariables";

/// What a module exports. Each has a name within the module, and the one that it is exported under.
pub struct Exports {
    pub kernels: Vec<(String, String)>,
    pub records: BTreeMap<RecordId, String>,
}

/// A kernel keeps its name, even one that JavaScript reserves.
fn exports(linked: &Linked, names: &mut Identifiers) -> Exports {
    let kernels = linked
        .ports
        .iter()
        .map(|port| (names.claim(&port.kernel.name), port.kernel.name.clone()))
        .collect();
    let records =
        linked.records().into_iter().map(|(id, (_, name))| (id, names.claim(name))).collect();
    Exports { kernels, records }
}

/// The name of the function that resets the program's variables, if it has any.
pub fn reset_name(module: &Module) -> Option<&'static str> {
    let is_taken = module.kernel("resetVariables").is_some();
    (!module.variables.is_empty()).then_some(if is_taken {
        "$resetVariables"
    } else {
        "resetVariables"
    })
}

/// `head` is the declaration of `name`, which is exported as `exported`.
pub fn exported(head: &str, (name, exported): &(String, String), rest: &str) -> String {
    if name == exported {
        return format!("export {head} {name}{rest};\n");
    }
    let is_plain = exported.bytes().all(|it| it.is_ascii_alphanumeric() || b"_$".contains(&it));
    let exported = if is_plain { exported.clone() } else { json(&exported.as_str().into()) };
    format!("{head} {name}{rest};\nexport {{ {name} as {exported} }};\n")
}

/// As JavaScript that is all ASCII, and safe within an HTML `<script>` too.
pub fn json(value: &Value) -> String {
    let text = value.to_string().replace("</", "<\\/").replace("<!", "\\u003c!");
    let mut escaped = String::with_capacity(text.len());
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

/// The module, its types and its WGSL, named `stem`; and the parts of the runner that it imports.
pub fn write(linked: &Linked, stem: &str) -> Vec<BuiltFile> {
    let mut names = Identifiers::new(RESERVED);
    let exports = exports(linked, &mut names);
    let mut writer = Writer { linked, names, shared: HashMap::new(), constants: String::new() };
    let (mut body, reset) = (String::new(), reset_name(linked.module));
    if let Some(name) = reset {
        body += &format!("\nconst [$variables, {name}] = $keep();\nexport {{ {name} }};\n");
    }
    for (id, (ty, _)) in linked.records() {
        let layout = json(&data::layout(&linked.module.types, ty));
        body += &format!(
            "\nexport const {} = /* @__PURE__ */ $struct({layout});\n",
            exports.records[&id]
        );
    }
    for (at, name) in exports.kernels.iter().enumerate() {
        body += &format!(
            "\n{}",
            exported("const", name, &format!(" = /* @__PURE__ */ {}", writer.kernel(at)))
        );
    }

    let prints = linked.ports.iter().any(prints);
    let needs = [
        true,
        linked.ports.iter().any(has_images),
        prints || !exports.records.is_empty(),
        prints,
        reset.is_some(),
        linked.ports.iter().any(is_fitted),
        linked.ports.iter().any(|port| asks_about_fma(linked.module, port.kernel)),
    ];
    let imports = [
        "* as clport",
        "{ images as $images }",
        "{ struct as $struct }",
        "{ printf as $printf }",
        "{ variables as $keep }",
        "{ isFitted as $isFitted }",
        "{ tryFma as $tryFma }",
    ];
    let runner =
        RUNNER.iter().zip(imports).zip(needs).filter_map(|(it, is_needed)| is_needed.then_some(it));
    let imports: String = runner
        .clone()
        .map(|((file, _), what)| format!("import {what} from \"./{file}\";\n"))
        .collect();
    let own = [
        BuiltFile::new(
            format!("{stem}.js"),
            format!("{NOTICE}\n{imports}\n{}{body}", writer.constants),
        ),
        BuiltFile::new(format!("{stem}.d.ts"), declarations::write(linked, &exports)),
        BuiltFile::new(format!("{stem}.wgsl"), format!("{NOTICE}\n{}", linked.wgsl)),
        BuiltFile::new("clport-runner.d.ts", RUNNER_TYPES),
    ];
    own.into_iter().chain(runner.map(|(&(name, text), _)| BuiltFile::new(name, text))).collect()
}

fn has_images(port: &Port) -> bool {
    port.kernel
        .params
        .iter()
        .any(|it| matches!(it.kind, ParameterKind::Image { .. } | ParameterKind::Sampler))
}

fn is_fitted(port: &Port) -> bool {
    port.recipes.iter().any(|recipe| recipe.assumes.launch.is_some())
}

pub(super) fn prints(port: &Port) -> bool {
    let mut bindings = port.recipes.iter().flat_map(|recipe| &recipe.shader.manifest.bindings);
    bindings.any(|binding| matches!(binding.content, Content::Printf))
}

struct Writer<'a> {
    linked: &'a Linked<'a>,
    names: Identifiers,
    /// The name of each constant, by its value.
    shared: HashMap<String, String>,
    constants: String,
}

impl Writer<'_> {
    /// The name of a constant with this value, which is declared if it is new.
    fn share(&mut self, stem: &str, value: &Value) -> String {
        let count = self.shared.len();
        let name = self.shared.entry(json(value)).or_insert_with_key(|value| {
            let name = self.names.claim(&format!("{stem}_{count}"));
            self.constants += &format!("const {name} = {value};\n");
            name
        });
        name.clone()
    }

    fn kernel(&mut self, at: usize) -> String {
        let Linked { module, ports, chunks, uses, .. } = self.linked;
        let (port, mut recipes) = (&ports[at], String::new());
        for (recipe, used) in port.recipes.iter().zip(&uses[at]) {
            let wgsl: Vec<_> =
                used.iter().map(|&at| self.share("wgsl", &chunks[at].as_str().into())).collect();
            let mut described = data::recipe(recipe);
            let bindings = described.as_object_mut().and_then(|entries| entries.remove("bindings"));
            let bindings = bindings.iter().filter_map(Value::as_array).flatten();
            let bindings: Vec<_> = bindings.map(|binding| self.share("binding", binding)).collect();
            let (wgsl, bindings, rest) =
                (wgsl.join(","), bindings.join(","), &json(&described)[1..]);
            recipes += &format!("  {{\"wgsl\":[{wgsl}],\"bindings\":[{bindings}],{rest},\n");
        }
        let mut more = Vec::from_iter(has_images(port).then(|| "images: $images".to_owned()));
        more.extend(reset_name(module).map(|_| "variables: $variables".to_owned()));
        more.extend(is_fitted(port).then(|| "isFitted: $isFitted".to_owned()));
        more.extend(asks_about_fma(module, port.kernel).then(|| "tryFma: $tryFma".to_owned()));
        if prints(port) {
            more.push(format!(
                "printf: /* @__PURE__ */ $printf({})",
                self.share("formats", &data::formats(module))
            ));
        }
        let signature = json(&data::signature(module, port.kernel));
        format!("clport.kernel({signature}, [\n{recipes}], {{{}}})", more.join(", "))
    }
}
