//! One launch and the memory that it started from, as a job.

use super::Allocation;
use super::build::Code;
use crate::programs::Opened;
use crate::{Options, Prepared};
use clport_ir::{ParameterKind, Scalar};
use clport_job::files::{Names, normalize};
use clport_job::spell::{self, Source, Step, Tables, Tree, Typed};
use clport_job::{Bundle, Job};
use clport_runtime::{Access, Launch};
use std::ops::Range;
use std::path::Path;

pub(super) struct Snapshot<'a> {
    code: &'a Code,
    /// Its buffers are those of `entries`.
    launch: Launch,
    entries: Vec<Entry>,
    /// With the buffers' files, and no text yet.
    bundle: Bundle,
}

struct Entry {
    name: String,
    /// Of its line in `[buffers]`.
    keys: Vec<String>,
    is_unordered: bool,
}

impl Entry {
    fn file(&self) -> String {
        format!("{}.bin", self.name)
    }
}

impl<'a> Snapshot<'a> {
    /// Each buffer comes with the ranges that nothing had written, and its bytes.
    pub fn new<'b>(
        code: &'a Code,
        launch: Launch,
        buffers: impl Iterator<Item = ((Allocation, &'b [Range<u64>]), Vec<u8>)>,
    ) -> Self {
        let (module, mut names) = (&code.loaded.module, Names::default());
        let name = format!("{}.toml", Names::default().claim(&launch.kernel));
        let (mut entries, mut bundle) = (Vec::new(), Bundle { name, ..Bundle::default() });
        names.claim("NULL");
        for (index, ((Allocation { bytes, image, .. }, unset), content)) in buffers.enumerate() {
            let position = launch.arguments.iter().position(|it| it.buffer() == Some(&index));
            let Some((kernel, position)) = module.kernel(&launch.kernel).zip(position) else {
                continue;
            };
            let behind_bytes = Access::of(module, kernel, position).behind_bytes;
            let typed = match (image, behind_bytes, kernel.params[position].kind) {
                (Some(image), ..) => Typed::scalar(image.scalar()),
                (_, Some(scalar), _) if bytes.is_multiple_of(scalar.size().into()) => {
                    Typed::scalar(scalar)
                }
                (.., ParameterKind::Buffer { element, .. }) => {
                    Typed::new(&module.types, element, bytes)
                }
                _ => Typed::scalar(Scalar::U8),
            };
            let name = names.claim(&kernel.params[position].name);
            let entry = entries.push_mut(Entry {
                name,
                keys: typed
                    .keys(bytes, image)
                    .into_iter()
                    .chain(spell::unset_bytes(unset))
                    .collect(),
                is_unordered: false,
            });
            bundle.files.insert(entry.file(), content);
        }
        Snapshot { code, launch, entries, bundle }
    }

    /// The bytes of each buffer.
    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.iter().map(|entry| &self.bundle.files[&entry.file()][..])
    }

    pub fn heeds_atomics(&self) -> bool {
        clport_runtime::heeds_atomics(&self.code.loaded.module)
    }

    pub fn with_unordered(&mut self, shuffled: &[bool]) -> &mut Self {
        self.entries.iter_mut().zip(shuffled).for_each(|(entry, &it)| entry.is_unordered = it);
        self
    }

    /// The error says why it is no job that can be judged.
    pub fn prepare(&self) -> Result<Prepared, String> {
        let (name, text) = (&self.bundle.name, self.text(None));
        let job = Job::parse(name, &text).map_err(|errors| errors[0].message.clone())?;
        let opened =
            Opened { job, programs: self.code.loaded.units[..1].into(), lifted: Vec::new() };
        let prepared = Prepared::planned(
            (name, &text),
            opened,
            self.code.compiled(),
            &self.bundle,
            &Options::default(),
        );
        prepared.map_err(|report| report.to_string())
    }

    /// `None` if its program has several sources, since a job has one.
    pub fn into_job(mut self) -> Option<Bundle> {
        let [program] = &self.code.loaded.units[..] else { return None };
        // The working folder is not known, so one stands in for it that is deep enough for each `..`.
        let climbs =
            |path: &str| normalize(path).split('/').take_while(|part| *part == "..").count();
        let depth = program.includes.iter().map(|it| climbs(&it.path)).max().unwrap_or(0);
        let working_folder = "/_".repeat(depth + 1);
        let includes = program.includes.iter().map(|it| (Path::new(&it.path), it.text.as_bytes()));
        let tree = Tree::new(
            program.source.as_bytes(),
            includes,
            &program.options,
            working_folder.as_ref(),
        );
        let stem = format!("sources/{}", self.bundle.name.trim_end_matches(".toml"));
        let files =
            tree.files.iter().map(|(ending, bytes)| (format!("{stem}{ending}"), bytes.to_vec()));
        self.bundle.files.extend(files);
        Some(Bundle { text: self.text(Some(tree.source(&stem))), ..self.bundle })
    }

    fn text(&self, source: Option<Source>) -> String {
        let (Launch { kernel, dimensions, global, local, offset, arguments, .. }, module) =
            (&self.launch, &self.code.loaded.module);
        let sizes = [global, local, offset].map(|sizes| {
            let given = sizes[..*dimensions as usize].iter().map(|&size| size.into());
            (*sizes != [0; 3]).then(|| given.collect())
        });
        let parameters = module.kernel(kernel).map_or(&[][..], |kernel| &kernel.params);
        let arguments = arguments.iter().zip(parameters).map(|(argument, parameter)| {
            let named = argument.map(|&index| &*self.entries[index].name);
            (
                Some(parameter.name.clone()),
                spell::argument(&named, Some((&module.types, parameter.kind))),
            )
        });
        let step = Step { source, kernel, sizes, arguments: arguments.collect() };
        let mut tables = Tables::default();
        for entry @ Entry { name, keys, is_unordered } in &self.entries {
            let file = format!("file = \"{}\"", entry.file());
            tables.contents.push((name.clone(), [&keys[..], &[file]].concat()));
            tables
                .comparisons
                .extend(is_unordered.then(|| (name.clone(), vec!["unordered = true".into()])));
        }
        let but = match module.variables.is_empty() {
            true => "",
            false => ", but with the first values of the program's variables",
        };
        spell::job(&format!("{kernel}, as its program launched it{but}"), &[step], &tables)
    }
}
