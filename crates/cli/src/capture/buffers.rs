//! The buffers of a job, followed from one recorded launch to the next.

use super::Folders;
use super::data::content;
use super::mistakes::could_write;
use super::program::Programs;
use crate::status::Failure;
use clport_capture::{Blob, Cause, Image, Kernel, Region, Snapshot};
use clport_ir::image::ImageAccess;
use clport_ir::{Module, Parameter, ParameterKind, Scalar};
use clport_job::files::Names;
use clport_job::spell::{Tables, Typed, unset_bytes};
use clport_job::{Access, COPY_KERNEL};
use clport_source::{Code, Diagnostic};
use std::ops::Range;

pub type Known<'a> = Option<(&'a Module, &'a Parameter)>;

/// One of the job's buffers: a region, for as long as only the job's launches change it.
pub struct Entry {
    name: String,
    first: Snapshot,
    /// What nothing had written of that.
    gaps: Vec<Range<u64>>,
    last: Blob,
    typed: Typed,
    /// By a kernel of the program's.
    may_be_written: bool,
    is_copied_to: bool,
    /// Some kernel stores at places that an atomic gives.
    pub is_appended_to: bool,
    pub is_unordered: bool,
}

#[derive(Default)]
pub struct Buffers {
    pub entries: Vec<Entry>,
    /// Where the job has constants in place of what the device computed.
    pub warnings: Vec<Diagnostic>,
    names: Names,
}

impl Entry {
    fn continues(&self, snapshot: &Snapshot) -> bool {
        self.first.region == snapshot.region && self.last == snapshot.before
    }
}

impl Buffers {
    /// The name for parameter `index` of `kernel`. Where something else changed a buffer between two
    /// launches, the job gets a new one.
    pub fn name(
        &mut self,
        snapshot: &Snapshot,
        (kernel, index): (&Kernel, usize),
        programs: &mut Programs,
    ) -> &str {
        let compiled = programs.get(&kernel.program);
        let known = compiled.parameter(kernel, index);
        let place = self.entries.iter().rposition(|it| it.continues(snapshot));
        let place = place.unwrap_or_else(|| self.add(snapshot, known, programs));
        let entry = &mut self.entries[place];
        let may_write = known.is_none_or(|(_, parameter)| may_write(parameter));
        if kernel.name == COPY_KERNEL {
            entry.is_copied_to |= may_write;
            return &entry.name;
        }
        let access =
            compiled.module.kernel(&kernel.name).map(|it| Access::of(&compiled.module, it, index));
        let access = access.unwrap_or_default();
        // As a job does, take the type from the last kernel that may write.
        if may_write || !entry.may_be_written {
            let divides =
                |scalar: &Scalar| snapshot.region.bytes.is_multiple_of(scalar.size().into());
            let behind_bytes = access.behind_bytes.filter(divides).map(Typed::scalar);
            entry.typed = behind_bytes.unwrap_or_else(|| type_of(snapshot.region, known));
        }
        entry.is_appended_to |= access.appends;
        entry.may_be_written |= may_write;
        &entry.name
    }

    fn add(&mut self, snapshot: &Snapshot, known: Known, programs: &mut Programs) -> usize {
        let name = self.names.claim(known.map_or("buffer", |(_, parameter)| &parameter.name));
        let mut writes = |kernel: &Kernel, index: u32| {
            could_write(&programs.get(&kernel.program), kernel, index as usize)
        };
        let is_known = !snapshot.given_to.iter().any(|(kernel, index)| writes(kernel, *index));
        let unrecorded = snapshot.changed_by.iter().find_map(|cause| match cause {
            Cause::Launch(kernel, index) => writes(kernel, *index)
                .then(|| format!("a launch of `{}` that was not recorded", kernel.name)),
            Cause::Copy => {
                Some("a copy or a fill that was not recorded, as those of images never are".into())
            }
        });
        let shares_memory = |it: &&Entry| {
            let is_other = it.first.region != snapshot.region;
            is_other && it.first.region.overlaps(&snapshot.region) && it.last != it.first.before
        };
        let through = self.entries.iter().rfind(shares_memory);
        let through =
            through.map(|it| format!("writing `{}`, with which it shares memory", it.name));
        self.warnings.extend(unrecorded.or(through).map(|cause| {
            let message =
                format!("the job does not compute `{name}`, but starts it from recorded values");
            Diagnostic::warning(Code::Unsupported, message)
                .hint(format!("the program changed it by {cause}"))
        }));
        self.entries.push(Entry {
            name,
            first: snapshot.clone(),
            gaps: if is_known { snapshot.unwritten.clone() } else { Vec::new() },
            last: snapshot.before,
            typed: Typed::scalar(Scalar::U8),
            may_be_written: false,
            is_copied_to: false,
            is_appended_to: false,
            is_unordered: false,
        });
        self.entries.len() - 1
    }

    pub fn advance(&mut self, snapshots: &[Snapshot]) {
        for snapshot in snapshots {
            if let Some(entry) = self.entries.iter_mut().rfind(|it| it.continues(snapshot)) {
                entry.last = snapshot.after;
            }
        }
    }

    pub fn tables(&self, folders: &Folders) -> Result<Tables, Failure> {
        let mut tables = Tables::default();
        for entry @ Entry { name, last, typed, .. } in &self.entries {
            tables.contents.push((name.clone(), entry.keys(folders)?));
            if entry.may_be_written {
                let mut keys = vec![content(typed, *last, &folders.load(*last)?, folders)?];
                keys.extend(typed.element.has_floats().then(|| "rounding = true".into()));
                keys.extend(entry.is_unordered.then(|| "unordered = true".into()));
                tables.expectations.push((name.clone(), keys));
            } else if entry.is_copied_to {
                // Its type may be unknown, and what it holds is judged where that came from.
                tables.comparisons.push((name.clone(), vec!["ignore = true".into()]));
            }
        }
        Ok(tables)
    }
}

impl Entry {
    /// Those of its line in `[buffers]`.
    fn keys(&self, folders: &Folders) -> Result<Vec<String>, Failure> {
        let Entry { first, typed, .. } = self;
        let before = folders.load(first.before)?;
        let mut keys = typed.keys(first.region.bytes, first.region.image.map(format_of));
        // New memory was cleared, so anything else was written by a way that we do not see.
        let is_clear = |gap: &&Range<u64>| {
            before[gap.start as usize..gap.end as usize].iter().all(|&byte| byte == 0)
        };
        let gaps: Vec<_> = self.gaps.iter().filter(is_clear).cloned().collect();
        // Where there is no content, `sim` can tell when a kernel reads what nothing wrote.
        if gaps.first() != Some(&(0..first.region.bytes)) {
            keys.push(content(typed, first.before, &before, folders)?);
            keys.extend(unset_bytes(&gaps));
        }
        Ok(keys)
    }
}

pub fn may_write(parameter: &Parameter) -> bool {
    matches!(
        parameter.kind,
        ParameterKind::Buffer { is_const: false, .. }
            | ParameterKind::Image { access: ImageAccess::Write | ImageAccess::ReadWrite, .. }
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

pub fn format_of(Image { size, order, channel }: Image) -> clport_job::Image {
    clport_job::Image { size: size.map(|size| size as u32), order, channel }
}
