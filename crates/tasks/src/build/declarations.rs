//! `FILE.d.ts`.

use super::Linked;
use super::javascript::{Exports, NOTICE, exported, json, reset_name};
use super::names::comment_line;
use clport_ir::{Kernel, Parameter, ParameterKind, Record, Scalar, Type, TypeId, Types};

struct Writer<'a> {
    types: &'a Types,
    exports: &'a Exports,
}

pub fn write(linked: &Linked, exports: &Exports) -> String {
    let writer = Writer { types: &linked.module.types, exports };
    let mut text = format!("{NOTICE}\nimport type * as clport from \"./clport-runner.js\";\n");
    for (&id, name) in &exports.records {
        text += &writer.record(&writer.types.records[id], name);
    }
    if let Some(name) = reset_name(linked.module) {
        text += "\n/** Gives the variables of the program their first values again, after all that has been submitted. */\n";
        text += &format!("export declare function {name}(device: GPUDevice): void;\n");
    }
    for (port, name) in linked.ports.iter().zip(&exports.kernels) {
        let comment = documentation(&linked.module.functions[port.kernel.function].comment, "");
        text +=
            &format!("\n{comment}{}", exported("declare const", name, &writer.kernel(port.kernel)));
    }
    text
}

fn documentation(lines: &[String], indent: &str) -> String {
    let lines: Vec<_> = lines.iter().map(|line| comment_line(line)).collect();
    match &lines[..] {
        [] => String::new(),
        [only] => format!("{indent}/** {only} */\n"),
        _ => {
            let body: String = lines
                .iter()
                .map(|line| format!("{}\n", format!("{indent} * {line}").trim_end()))
                .collect();
            format!("{indent}/**\n{body}{indent} */\n")
        }
    }
}

fn is_plain(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn key(name: &str) -> String {
    if is_plain(name) { name.into() } else { json(&name.into()) }
}

impl Writer<'_> {
    fn record(&self, record: &Record, name: &str) -> String {
        let optional = if record.is_union { "?" } else { "" };
        let fields = record.fields.iter().map(|field| {
            let comment = documentation(&[format!("`{}`", self.types.name(field.ty))], "  ");
            format!("{comment}  {}{optional}: {};\n", key(&field.name), self.value(field.ty))
        });
        let fields: String = fields.collect();
        format!(
            "\nexport interface {name} {{\n{fields}}}\nexport declare const {name}: clport.Struct<{name}>;\n"
        )
    }

    fn kernel(&self, kernel: &Kernel) -> String {
        let (mut named, mut listed) = (String::new(), Vec::new());
        for parameter in &kernel.params {
            let ty = self.argument(parameter);
            named += &documentation(&[format!("`{}`", parameter.type_name)], "    ");
            named += &format!("    {}: {ty};\n", key(&parameter.name));
            listed.push(ty);
        }
        let named = if listed.is_empty() {
            "{ [none: string]: never }".into()
        } else {
            format!("{{\n{named}  }}")
        };
        format!(": clport.Kernel<\n  {named},\n  readonly [{}]\n>", listed.join(", "))
    }

    fn argument(&self, parameter: &Parameter) -> String {
        let ty = match parameter.kind {
            ParameterKind::Buffer { .. } => return "clport.BufferArgument".into(),
            ParameterKind::Local { .. } => return "clport.Local".into(),
            ParameterKind::Image { .. } => return "GPUTexture | clport.Image".into(),
            ParameterKind::Sampler => return "clport.Sampler".into(),
            ParameterKind::Value(ty) => ty,
        };
        let lane = if self.value(ty).contains("bigint") { "number | bigint" } else { "number" };
        match self.types[ty] {
            Type::Scalar(_) => format!("{lane} | clport.Bytes"),
            Type::Vector(_, lanes) => format!(
                "readonly [{}] | clport.Numbers | clport.Bytes",
                vec![lane; lanes.into()].join(", ")
            ),
            _ => format!("{} | clport.Bytes", self.value(ty)),
        }
    }

    /// As it is unpacked.
    fn value(&self, ty: TypeId) -> String {
        match self.types[ty] {
            Type::Scalar(Scalar::I64 | Scalar::U64) => "bigint".into(),
            Type::Pointer(..) => self.value(TypeId::scalar(self.types.address_scalar(false))),
            Type::Vector(scalar, lanes) => {
                format!("[{}]", vec![self.value(TypeId::scalar(scalar)); lanes.into()].join(", "))
            }
            Type::Array(element, _) => format!("{}[]", self.value(element)),
            Type::Record(id) => {
                self.exports.records.get(&id).map_or("object".into(), String::clone)
            }
            Type::Scalar(_) | Type::Void => "number".into(),
        }
    }
}
