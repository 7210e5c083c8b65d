//! Recorded launches as the text of a job.

use super::data::{self, Typed};
use super::program::{Programs, Written};
use super::{Folders, Recorded};
use crate::status::Failure;
use clport_capture::{Argument, Blob, Image, Launch, Region, Snapshot};
use clport_ir::image::ImageAccess;
use clport_ir::{Module, Parameter, ParameterKind, Scalar};
use clport_job::files::Names;
use clport_job::{Access, JOB_VERSION};
use toml_edit::{Key, Value};

/// From `CL_ADDRESS_NONE` on.
const ADDRESSING: [&str; 5] = ["NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"];
const CL_ADDRESS_NONE: u32 = 0x1130;
const CL_FILTER_LINEAR: u32 = 0x1141;

type Known<'a> = Option<(&'a Module, &'a Parameter)>;

/// One of the job's buffers: a region, for as long as only the job's launches change it.
struct Entry {
    name: String,
    first: Snapshot,
    last: Blob,
    typed: Typed,
    may_be_written: bool,
    is_unordered: bool,
}

#[derive(Default)]
struct Buffers {
    entries: Vec<Entry>,
    names: Names,
}

pub fn text(
    launches: &[Recorded],
    programs: &mut Programs,
    folders: Folders,
) -> Result<String, Failure> {
    let written = launches.iter().map(|(launch, _)| programs.write(&launch.kernel, folders));
    let written = written.collect::<Result<Vec<_>, Failure>>()?;
    let is_shared = written.iter().all(|other| *other == written[0]);
    let (mut buffers, mut steps) = (Buffers::default(), String::new());
    for (&(launch, snapshots), program) in launches.iter().zip(&written) {
        steps += &format!("\n[[launch]]\n{}", if is_shared { "".into() } else { source(program) });
        steps += &sizes(launch);
        steps += &buffers.arguments(launch, snapshots, programs);
        buffers.advance(snapshots);
    }
    let title = match launches {
        [(launch, _)] => format!("{}, as captured", launch.kernel.name),
        _ => format!("{} launches, as captured", launches.len()),
    };
    let is_fast_math = written.iter().any(|it| it.options.contains("-math"));
    let (contents, expectations) = buffers.tables(is_fast_math, folders)?;
    let shared = if is_shared { source(&written[0]) } else { String::new() };
    let title = Value::from(title);
    let head = format!("version = {JOB_VERSION}\ntitle = {title}\n{shared}forgive_fences = true\n");
    Ok(format!("{head}\n[buffers]\n{contents}{steps}\n[expect]\n{expectations}"))
}

fn source(Written { source, options }: &Written) -> String {
    let options = (!options.is_empty()).then(|| format!("options = {}\n", Value::from(options)));
    format!("source = {}\n{}", Value::from(source), options.unwrap_or_default())
}

fn sizes(Launch { kernel, global, local, offset, .. }: &Launch) -> String {
    let sizes = [("global", Some(global)), ("local", local.as_ref()), ("offset", offset.as_ref())];
    let lines =
        sizes.into_iter().filter_map(|(key, sizes)| Some(format!("{key} = {:?}\n", sizes?)));
    format!("kernel = {}\n{}", Value::from(&kernel.name), lines.collect::<String>())
}

impl Buffers {
    /// By name where the kernel's parameters are known, else in order.
    fn arguments(
        &mut self,
        launch: &Launch,
        buffers: &[Snapshot],
        programs: &mut Programs,
    ) -> String {
        let compiled = programs.get(&launch.kernel.program);
        let (mut names, mut values) = (Vec::new(), Vec::new());
        for (index, argument) in launch.arguments.iter().flatten().enumerate() {
            let known = compiled.parameter(&launch.kernel, index);
            names.extend(known.map(|(_, it)| Key::new(&it.name)).filter(|name| !name.is_empty()));
            values.push(match argument {
                Argument::Memory(region) => {
                    let snapshot = buffers.iter().find(|snapshot| snapshot.region == *region);
                    let kernel = compiled.module.kernel(&launch.kernel.name);
                    let access = kernel.map(|kernel| Access::of(&compiled.module, kernel, index));
                    let name = snapshot.map(|it| self.name(it, known, access.unwrap_or_default()));
                    Value::from(name.unwrap_or("NULL")).to_string()
                }
                other => plain_argument(other, known),
            });
        }
        if names.len() < values.len() || names.is_empty() {
            return format!("args = [{}]\n", values.join(", "));
        }
        names.iter().zip(values).map(|(name, value)| format!("args.{name} = {value}\n")).collect()
    }

    /// Where the host changed a buffer between two launches, the job gets a new one.
    fn name(&mut self, snapshot: &Snapshot, known: Known, access: Access) -> &str {
        let continues =
            |it: &Entry| it.first.region == snapshot.region && it.last == snapshot.before;
        let index = self.entries.iter().rposition(continues).unwrap_or_else(|| {
            self.entries.push(Entry {
                name: self.names.claim(known.map_or("buffer", |(_, parameter)| &parameter.name)),
                first: snapshot.clone(),
                last: snapshot.before,
                typed: Typed::scalar(Scalar::U8),
                may_be_written: false,
                is_unordered: false,
            });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[index];
        let may_write = known.is_none_or(|(_, parameter)| may_write(parameter));
        // As a job does, take the type from the last kernel that may write.
        if may_write || !entry.may_be_written {
            let divides =
                |scalar: &Scalar| snapshot.region.bytes.is_multiple_of(scalar.size().into());
            let behind_bytes = access.behind_bytes.filter(divides).map(Typed::scalar);
            entry.typed = behind_bytes.unwrap_or_else(|| type_of(snapshot.region, known));
        }
        entry.is_unordered |= access.appends;
        entry.may_be_written |= may_write;
        &entry.name
    }

    fn advance(&mut self, snapshots: &[Snapshot]) {
        for snapshot in snapshots {
            let continues =
                |it: &&mut Entry| it.first.region == snapshot.region && it.last == snapshot.before;
            if let Some(entry) = self.entries.iter_mut().rfind(continues) {
                entry.last = snapshot.after;
            }
        }
    }

    /// The lines of `[buffers]` and of `[expect]`.
    fn tables(&self, is_fast_math: bool, folders: Folders) -> Result<(String, String), Failure> {
        let (mut contents, mut expectations) = (String::new(), String::new());
        for Entry { name, first, last, typed, may_be_written, is_unordered } in &self.entries {
            let line =
                |keys: Vec<String>| format!("{} = {{ {} }}\n", Key::new(name), keys.join(", "));
            let before = folders.load(first.before)?;
            let mut keys =
                Vec::from_iter(typed.name.as_ref().map(|name| format!("type = \"{name}\"")));
            keys.push(format!("len = {}", typed.len(first.region.bytes)));
            keys.extend(first.region.image.map(image));
            // With no content, `sim` can tell when a kernel reads what nothing wrote.
            if !first.is_untouched || before.iter().any(|&byte| byte != 0) {
                keys.push(typed.content(first.before, &before, folders)?);
            }
            contents += &line(keys);
            if *may_be_written {
                let after = folders.load(*last)?;
                let tolerance =
                    (*last != first.before).then(|| typed.tolerance(&after, is_fast_math));
                let content = typed.content(*last, &after, folders)?;
                let order = is_unordered.then(|| "unordered = true".into());
                expectations += &line(
                    [Some(content), tolerance.flatten(), order].into_iter().flatten().collect(),
                );
            }
        }
        Ok((contents, expectations))
    }
}

pub fn may_write(parameter: &Parameter) -> bool {
    matches!(
        parameter.kind,
        ParameterKind::Buffer { is_const: false, .. }
            | ParameterKind::Image { access: ImageAccess::Write, .. }
    )
}

fn type_of(region: Region, known: Known) -> Typed {
    match (region.image, known.map(|(module, parameter)| (module, parameter.kind))) {
        (Some(image), _) => Typed::scalar(format_of(image).scalar()),
        (_, Some((module, ParameterKind::Buffer { element, .. }))) => {
            Typed::new(&module.types, element, region.bytes)
        }
        _ => Typed::scalar(Scalar::U8),
    }
}

fn format_of(Image { size, order, channel }: Image) -> clport_job::Image {
    clport_job::Image { size: size.map(|size| size as u32), order, channel }
}

fn image(image: Image) -> String {
    let (format, [width, height, depth]) = (format_of(image), image.size);
    let depth = if depth > 1 { format!(", depth = {depth}") } else { String::new() };
    let order = format.order_name().map_or(format!("{:#x}", image.order), String::from);
    let channel = format.channel_name().map_or(format!("{:#x}", image.channel), String::from);
    let size = format!("width = {width}, height = {height}{depth}");
    format!("image = {{ {size}, order = \"{order}\", channel = \"{channel}\" }}")
}

fn plain_argument(argument: &Argument, known: Known) -> String {
    match (argument, known.map(|(module, parameter)| (module, parameter.kind))) {
        (_, Some((_, ParameterKind::Buffer { .. })))
        | (Argument::Memory(_) | Argument::Pointer, _) => "\"NULL\"".into(),
        (&Argument::Size(bytes), Some((module, ParameterKind::Local { element })))
            if bytes.is_multiple_of(module.types.size(element).into()) =>
        {
            format!("{{ local = {} }}", bytes / u64::from(module.types.size(element).max(1)))
        }
        (Argument::Size(bytes), _) => format!("{{ local_bytes = {bytes} }}"),
        (Argument::Bytes(bytes), Some((_, ParameterKind::Value(ty)))) => {
            data::value(Some(ty), bytes)
        }
        (Argument::Bytes(bytes), _) => data::value(None, bytes),
        (&Argument::Sampler { normalized, addressing, filter }, _) => {
            let mode = ADDRESSING.get(addressing.wrapping_sub(CL_ADDRESS_NONE) as usize);
            let filter = if filter == CL_FILTER_LINEAR { "LINEAR" } else { "NEAREST" };
            let modes =
                format!("addressing = \"{}\", filter = \"{filter}\"", mode.unwrap_or(&"NONE"));
            format!("{{ normalized = {normalized}, {modes} }}")
        }
    }
}
