//! The text of a job that holds a host program's launches.

use super::{Source, string};
use crate::JOB_VERSION;
use toml_edit::Key;

/// One launch.
pub struct Step<'a> {
    /// `None` in a job that is given its program some other way.
    pub source: Option<Source>,
    pub kernel: &'a str,
    /// The global size, the local size and the offset, if the host gave them.
    pub sizes: [Option<Vec<u64>>; 3],
    /// Each as [`super::argument`] spells it, after its parameter's name if that is known.
    pub arguments: Vec<(Option<String>, String)>,
}

/// The buffers' lines in `[buffers]`, `[expect]` and `[compare]`: a name, and its keys.
#[derive(Default)]
pub struct Tables {
    pub contents: Vec<(String, Vec<String>)>,
    pub expectations: Vec<(String, Vec<String>)>,
    pub comparisons: Vec<(String, Vec<String>)>,
}

pub fn job(title: &str, steps: &[Step], tables: &Tables) -> String {
    let shared = steps.first().filter(|first| steps.iter().all(|it| it.source == first.source));
    let mut text = format!("version = {JOB_VERSION}\ntitle = {}\n", string(title));
    text.extend(shared.map(Step::program));
    text += "forgive_fences = true\n";
    text += &table("buffers", &tables.contents);
    for step in steps {
        let program = if shared.is_some() { String::new() } else { step.program() };
        text += &format!("\n[[launch]]\n{program}kernel = {}\n", string(step.kernel));
        let sizes = ["global", "local", "offset"].into_iter().zip(&step.sizes);
        text.extend(sizes.filter_map(|(key, it)| Some(format!("{key} = {:?}\n", it.as_ref()?))));
        text += &step.args();
    }
    text + &table("expect", &tables.expectations) + &table("compare", &tables.comparisons)
}

impl Step<'_> {
    fn program(&self) -> String {
        let Some(Source { path, options }) = &self.source else { return "code = \"\"\n".into() };
        let options = (!options.is_empty()).then(|| format!("options = {}\n", string(options)));
        format!("source = {}\n{}", string(path), options.unwrap_or_default())
    }

    /// By name where each has one of its own, else in order.
    fn args(&self) -> String {
        let named = |(at, (name, value)): (usize, &(Option<String>, String))| {
            let is_first = self.arguments[..at].iter().all(|other| other.0 != *name);
            let name = name.as_ref().filter(|name| is_first && !name.is_empty())?;
            Some(format!("args.{} = {value}\n", Key::new(name)))
        };
        let lines: Option<String> = self.arguments.iter().enumerate().map(named).collect();
        lines.filter(|lines| !lines.is_empty()).unwrap_or_else(|| {
            format!(
                "args = [{}]\n",
                Vec::from_iter(self.arguments.iter().map(|it| &*it.1)).join(", ")
            )
        })
    }
}

fn table(header: &str, lines: &[(String, Vec<String>)]) -> String {
    let line = |(name, keys): &(String, Vec<String>)| {
        format!("{} = {{ {} }}\n", Key::new(name), keys.join(", "))
    };
    let lines: String = lines.iter().map(line).collect();
    if lines.is_empty() { lines } else { format!("\n[{header}]\n{lines}") }
}
