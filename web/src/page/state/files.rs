//! Files that the user drops or opens.

use super::{App, refit};
use crate::page::browser::{self, NamedBytes};
use crate::part::is_data;
use crate::protocol::Infer;
use clport_job::files::{extension, normalize};
use clport_job::{Bundle, edit, text};
use clport_source::{Code, Diagnostic};
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

/// The keys that give a buffer its content, each with a value to start from.
pub const CONTENTS: [(&str, &str); 7] = [
    ("fill", "1"),
    ("values", "[1, 2, 3]"),
    ("range", "{ start = 0, step = 1 }"),
    ("random", "{ seed = 1, min = 0, max = 100 }"),
    ("text", "\"text\""),
    ("hex", "\"00\""),
    ("file", "\"\""),
];

impl App {
    /// A job or a kernel is opened. Data goes to `buffer`, or else to the job's first input.
    pub fn open_files(self, files: Vec<web_sys::File>, buffer: Option<String>) {
        self.notice.set(None);
        spawn_local(async move {
            let outcome = async { self.take(browser::read(files).await?, buffer).await };
            if let Err(reason) = outcome.await {
                self.complain(reason);
            }
        });
    }

    async fn take(self, files: Vec<NamedBytes>, buffer: Option<String>) -> Result<(), String> {
        let mut files: Vec<NamedBytes> =
            files.into_iter().map(|(name, bytes)| (normalize(&name), bytes)).collect();
        let find = |endings: &[&str]| {
            files.iter().position(|(name, _)| endings.contains(&&*extension(name)))
        };
        if let Some(at) = find(&["toml"]) {
            let (name, job) = files.remove(at);
            self.open_new(name, text::decode(&job), files, Infer::Never);
        } else if let Some(at) = find(&["cl", "ocl", "c", "cc", "cpp"]) {
            let job = format!("source = {}\n", edit::quoted(&files[at].0));
            self.open_new("job.toml".into(), job, files, Infer::Always);
        } else {
            for file in files {
                self.add(file, buffer.as_deref()).await?;
            }
        }
        self.run();
        Ok(())
    }

    fn open_new(self, name: String, text: String, files: Vec<NamedBytes>, infer: Infer) {
        self.open(Bundle { name, text, files: files.into_iter().collect() }, infer);
        self.change(|_| Ok(()));
    }

    async fn add(self, (name, bytes): NamedBytes, buffer: Option<&str>) -> Result<(), String> {
        let mut job = self.bundle.read_untracked().text.clone();
        let is_awaited = buffer.is_none() && job.contains(&edit::quoted(&name));
        if is_data(&name) && !is_awaited {
            let size = browser::picture_size(&bytes).await;
            job = self
                .fill(buffer, &name, size)
                .map_err(|error| format!("`{name}` has no place: {}.", error.message))?;
            self.infer.set(Infer::Never);
        } else if !is_awaited && !["h", "clh", "inc"].contains(&&*extension(&name)) {
            return Err(format!(
                "`{name}` is no kernel (.cl, .c, .h), job (.toml, .zip) or data (.png, .jpg, .npy, .csv, .txt, .bin)."
            ));
        }
        self.change(|bundle| {
            bundle.files.insert(name, bytes);
            bundle.files.retain(|name, _| {
                !is_data(name) || job.contains(name) || !bundle.text.contains(name)
            });
            bundle.text = job;
            Ok(())
        });
        Ok(())
    }

    /// The job with `file` as the content of a buffer. `size` is that of a picture.
    fn fill(
        self,
        buffer: Option<&str>,
        file: &str,
        size: Option<[u64; 2]>,
    ) -> Result<String, Diagnostic> {
        let mut job = self.bundle.read_untracked().text.clone();
        let names = edit::keys(&job, &["buffers"]);
        let has = |name: &str, key| edit::get(&job, &["buffers", name, key]).is_some();
        let from_file = names.iter().find(|name| has(name, "file"));
        let input = names.iter().find(|name| CONTENTS.iter().any(|(key, _)| has(name, key)));
        let buffer = buffer.or(from_file.or(input).or(names.first()).map(String::as_str));
        let buffer = buffer.ok_or(Diagnostic::error(Code::Job, "the job has no buffer"))?;

        for key in CONTENTS.map(|(key, _)| key).into_iter().chain(["len", "shape"]) {
            job = edit::remove(&job, &["buffers", buffer, key])?;
        }
        job = edit::set(&job, &["buffers", buffer, "file"], &edit::quoted(file))?;
        match self.shape_of(buffer).zip(size).filter(|(old, new)| old != new) {
            Some((old, new @ [width, height])) => {
                self.tell(format!("`{file}` is now in `{buffer}`, and the launch is refitted to {width} by {height}."));
                refit::refit(job, old, new)
            }
            None => {
                self.tell(format!("`{file}` is now in `{buffer}`."));
                Ok(job)
            }
        }
    }

    fn shape_of(self, buffer: &str) -> Option<[u64; 2]> {
        let checked = self.checked.get_untracked()?;
        let results = checked.buffers.iter().find(|results| results.buffer.name == buffer)?;
        results.size().map(|size| size.map(u64::from))
    }
}
