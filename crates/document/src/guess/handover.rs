//! What a launch hands on when its kernel gives way to another.

use super::{Known, parameter_name, takes_buffer};
use crate::Document;
use crate::marks::{Origin, Path, Setting, path};
use crate::part::{self, Part, is_data};
use clport_ir::{Kernel, Module, ParameterKind};
use clport_job::{Access, edit};
use clport_source::Diagnostic;

const SIZES: [&str; 4] = ["global", "local", "offset", "repeat"];

impl Document {
    /// Turns a job that somebody wrote into one that is guessed. If it `is_kept`, each of its entries
    /// stands; otherwise only the user's do.
    pub(super) fn take_over(
        &mut self,
        entries: &[(Path, String)],
        arguments: &[(String, String)],
        is_kept: bool,
        known: &Known,
    ) -> Result<(), Diagnostic> {
        let is_example = self.origin() == Origin::Example;
        for setting in self.marks.settings.iter_mut().filter(|it| it.path.len() == 4) {
            setting.path[3] = parameter_name(&setting.path[3], known);
        }
        self.marks.settings.retain(|it| it.path[0] != "launch" || it.path[1] == "0");
        let arguments =
            arguments.iter().map(|(name, it)| (path(&["launch", "0", "args", name]), it));
        let others =
            entries.iter().filter(|(at, _)| at.len() == 3).map(|(at, it)| (at.clone(), it));
        for (path, value) in others.chain(arguments) {
            let is_data = path[2] == "file" && !is_example;
            // A buffer that the user has set stays with its parameter.
            let leads_to_setting = edit::unquoted(value).is_some_and(|name| {
                path.len() == 4 && self.marks.under(&["buffers", &name]).any(|it| it.is_users)
            });
            if (is_kept || is_data || leads_to_setting) && self.marks.get(&path).is_none() {
                let value = Some(value.clone());
                self.marks.settings.push(Setting { path, value, is_users: false });
            }
        }
        let mut job = self.job().to_owned();
        if is_kept {
            job = edit::remove(&job, &["launch", "0", "args"])?;
            if is_example {
                job = edit::remove(&job, &["expect"])?;
            }
        } else {
            job = head(&job);
            let settings = self.marks.settings.iter().filter_map(|it| it.value.as_deref());
            let files: Vec<String> = settings.filter_map(edit::unquoted).collect();
            let is_wanted =
                |name: &String| files.contains(name) || self.marks.waiting.contains(name);
            self.bundle.files.retain(|name, _| !is_data(name) || is_wanted(name));
        }
        (self.bundle.text, self.marks.origin) = (job, Origin::Guessed);
        Ok(())
    }

    /// Sizes are set for one kernel, and come back when that does.
    pub(super) fn shelve_sizes(&mut self, old: &str, new: &str) {
        for key in SIZES {
            self.marks.relocate(&["launch", "0", key], &["shelf", old, key]);
            self.marks.relocate(&["shelf", new, key], &["launch", "0", key]);
        }
        self.marks.settings.retain(|setting| setting.is_users || setting.path[2] == "file");
    }

    /// Files that bear another kernel's name would mislead.
    pub(super) fn name_after(
        &mut self,
        kernel: &str,
        old: &str,
        origin: Origin,
    ) -> Result<(), Diagnostic> {
        self.bundle.name = format!("{kernel}.toml");
        let (file, name) = (edit::get_string(self.job(), &["source"]), format!("{kernel}.cl"));
        let Some(file) = file.filter(|file| file.ends_with(".cl")) else { return Ok(()) };
        let text = Part::File(file.clone()).read(&self.bundle).unwrap_or_default();
        let misleads =
            !text.contains(old) && (origin == Origin::Example || part::stem(&file) == old);
        if misleads && !self.bundle.files.contains_key(&name) {
            self.bundle.files.remove(&file);
            part::make_source(&mut self.bundle, name, text)?;
        }
        Ok(())
    }

    /// Gives the data files that are left over to the inputs whose content is only a guess.
    pub(super) fn hand_out_data(&mut self, module: &Module, kernel: &Kernel) {
        let pointers = kernel.params.iter().enumerate().filter(|(_, it)| takes_buffer(it.kind));
        let passed: Vec<_> = pointers.map(|(at, it)| (at, self.buffer_of(&it.name))).collect();
        let unpassed = self.unpassed_buffers();
        let is_left = |name: &String| {
            passed.iter().all(|(_, buffer)| buffer != name) && !unpassed.contains(name)
        };
        let files = self.marks.under(&["buffers"]).filter(|it| it.path[2] == "file");
        let left: Vec<_> = files
            .filter(|it| is_left(&it.path[1]))
            .filter_map(|it| Some((it.path[1].clone(), edit::unquoted(it.value.as_ref()?)?)))
            .collect();
        for (buffer, file) in left.into_iter().rev() {
            self.marks.forget(&["buffers", &buffer]);
            if !self.marks.waiting.contains(&file) && self.bundle.files.contains_key(&file) {
                self.marks.waiting.insert(0, file);
            }
        }
        let input = |(at, buffer): (usize, String)| {
            let access = Access::of(module, kernel, at);
            let is_read = match kernel.params[at].kind {
                ParameterKind::Image { access, .. } => {
                    access == clport_ir::image::ImageAccess::Read
                }
                _ => access.reads && !access.is_atomic,
            };
            (is_read && !self.has_set_content(&buffer)).then_some((access.writes, buffer))
        };
        let mut inputs: Vec<_> = passed.into_iter().filter_map(input).collect();
        inputs.sort_by_key(|(is_written, _)| *is_written);
        let inputs = inputs.into_iter().map(|(_, buffer)| buffer).collect();
        for (file, buffer) in crate::data::pair(self.marks.waiting.clone(), inputs) {
            self.marks.waiting.retain(|waiting| *waiting != file);
            self.marks.set(path(&["buffers", &buffer, "file"]), Some(edit::quoted(&file)));
        }
    }
}

/// The job's source and options alone.
fn head(job: &str) -> String {
    let entry = |key| Some(format!("{key} = {}\n", edit::get(job, &[key])?));
    let head: String = ["source", "code", "options"].into_iter().filter_map(entry).collect();
    head + "\n[buffers]\n\n[[launch]]\n"
}
