//! A port that ships: a file of kernels as a typed module, which takes any launch and needs no compiler.

pub mod data;
mod declarations;
pub(crate) mod javascript;
mod linked;
mod names;
mod rust;

pub(crate) use linked::{Linked, Port};

use crate::Compiled;
use crate::compiled::left_out;
use clport_ir::{Kernel, Module, ParameterKind, Refused};
use clport_job::files::file_name;
use clport_job::text::alternatives;
use clport_job::{Files, Report, Reported, choose_kernel};
use clport_source::{Code, Diagnostic, Sources};
use clport_wgsl::recipe::{Wanted, readable, recipes};

/// How [`build`] reads a source and what it writes.
#[derive(Clone, Debug)]
pub struct BuildOptions {
    pub language: Language,
    /// With none, all.
    pub kernels: Vec<String>,
    /// As for `clBuildProgram`: `-DTILE=16 -I include`.
    pub build: String,
    /// The width of `size_t` and of pointers: 32 or 64.
    pub address_bits: u32,
    /// Prefer the faster form to the more readable one. It is on by default.
    pub optimize: bool,
    /// Local sizes that get shaders of their own, as `clport build --local` takes them: `16,16` or `blur=16,16`.
    pub local: Vec<String>,
    /// Parameters that may be one buffer with no copy, as `--same` takes them: `a,b` or `add=a,b`.
    pub same: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// With TypeScript's declarations.
    #[default]
    JavaScript,
    /// For wgpu.
    Rust,
}

impl Default for BuildOptions {
    fn default() -> Self {
        let (language, kernels, build, local, same) = Default::default();
        BuildOptions { language, kernels, build, address_bits: 64, optimize: true, local, same }
    }
}

#[derive(Clone, Debug)]
pub struct BuiltFile {
    /// A relative path that stays within its folder, whatever the source or the job calls things.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The module comes first, and then its declarations if it has any.
    pub files: Vec<BuiltFile>,
    pub warnings: Vec<Reported>,
}

impl BuiltFile {
    pub(crate) fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> BuiltFile {
        BuiltFile { name: name.into(), bytes: bytes.into() }
    }
}

/// The files that `clport build` writes for `source`. `name` is its path: the module is named after it,
/// diagnostics show it, and `#include` looks beside it in `files`.
pub fn build(
    name: &str,
    source: &str,
    files: &dyn Files,
    options: &BuildOptions,
) -> Result<Built, Box<Report>> {
    let compiled = Compiled::source(name, source, files, &options.build, options.address_bits)?;
    let (module, mut said) = (&compiled.modules[0], compiled.diagnostics.clone());
    let wrong_call = |error| Report::unreadable(name, vec![Reported::unplaced(&error)]);
    let ports = ports(module, options, &mut said).map_err(wrong_call)?;
    let mut warnings = Vec::new();
    for diagnostic in &said {
        Reported::new(diagnostic, &Sources::default(), &compiled.sources).add_to(&mut warnings);
    }
    if warnings.iter().any(Reported::is_error) {
        return Err(Report::failed(name, warnings));
    }
    let (linked, stem) = (Linked::new(module, ports), stem(name));
    let files = match options.language {
        Language::JavaScript => javascript::write(&linked, &stem),
        Language::Rust => rust::write(&linked, &stem),
    };
    Ok(Built { files, warnings })
}

/// A kernel that cannot be translated is left out with a warning, unless it was named or none is left.
fn ports<'a>(
    module: &'a Module,
    options: &BuildOptions,
    said: &mut Vec<Diagnostic>,
) -> Result<Vec<Port<'a>>, Diagnostic> {
    let named = &options.kernels;
    let unread =
        module.unread_kernels().filter(|it| named.is_empty() || named.contains(&it.kernel));
    let (mut refused, mut ports): (Vec<_>, _) = (unread.cloned().collect(), Vec::new());
    for (kernel, wanted) in wishes(module, options)? {
        let port = recipes(module, kernel, &wanted).and_then(|(recipes, usual)| {
            let mut port = Port { kernel, recipes, usual, readable: readable(module, kernel)? };
            if options.language == Language::Rust {
                said.extend(rust::fit(&mut port)?);
            }
            said.extend_from_slice(&port.recipes[usual].shader.warnings);
            Ok(port)
        });
        match port {
            Ok(port) => ports.push(port),
            Err(error) => refused.push(Refused { kernel: kernel.name.clone(), error }),
        }
    }
    let may_go_on = named.is_empty() && !ports.is_empty();
    said.extend(refused.iter().map(|it| if may_go_on { left_out(it) } else { it.error.clone() }));
    Ok(ports)
}

/// What the module's files are called, before their endings.
fn stem(path: &str) -> String {
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match stem {
        "" | "-" => "kernels".into(),
        // Such names are the runner's.
        _ if stem.to_lowercase().starts_with("clport-") => stem.replacen('-', "_", 1),
        _ => stem.into(),
    }
}

/// The kernels to build, each with the shaders that are wanted for it.
fn wishes<'a>(
    module: &'a Module,
    options: &BuildOptions,
) -> Result<Vec<(&'a Kernel, Wanted)>, Diagnostic> {
    let named = |name| choose_kernel(module, name, "`-k`");
    let mut supported = options.kernels.iter().filter(|name| module.check_supported(name).is_ok());
    supported.try_for_each(|name| named(Some(name)).map(drop))?;
    if module.kernels.is_empty() {
        named(None)?;
    }
    let is_chosen = |it: &&Kernel| options.kernels.is_empty() || options.kernels.contains(&it.name);
    let wanted = Wanted { optimize: options.optimize, ..Wanted::default() };
    let mut all: Vec<_> =
        module.kernels.iter().filter(is_chosen).map(|it| (it, wanted.clone())).collect();
    let wrong = |message| Diagnostic::error(Code::Job, message);
    for (is_local, text) in
        options.local.iter().map(|it| (true, it)).chain(options.same.iter().map(|it| (false, it)))
    {
        let (kernel, list) =
            text.split_once('=').map_or((None, &**text), |(name, list)| (Some(name), list));
        kernel.map(|name| named(Some(name))).transpose()?;
        let items: Vec<&str> = list.split(',').map(str::trim).collect();
        let meant = all.iter_mut().filter(|(it, _)| kernel.is_none_or(|name| name == it.name));
        if is_local {
            let size = local_size(&items).ok_or_else(|| {
                wrong(format!("`--local {text}` is no local size"))
                    .hint("give one to three sizes of at most 4,096 work-items in all, as in `16,16` or `blur=16,16`")
            })?;
            meant.for_each(|(_, wanted)| wanted.local_sizes.push(size));
            continue;
        }
        let matching =
            meant.filter_map(|(kernel, wanted)| Some((pointers(kernel, &items)?, wanted)));
        if matching.map(|(same, wanted)| wanted.same.push(same)).count() == 0 {
            let params = module.kernels.iter().flat_map(|kernel| &kernel.params);
            let names = params.clone().map(|param| param.name.as_str());
            let stray = items.iter().find(|&&item| params.clone().all(|param| param.name != item));
            let hint = stray
                .map_or("name two or more `__global` pointers of one kernel".into(), |it| {
                    alternatives(it, names)
                });
            return Err(wrong(format!("`--same {text}` fits no kernel")).hint(hint));
        }
    }
    Ok(all)
}

fn local_size(sizes: &[&str]) -> Option<[u32; 3]> {
    const MOST_ITEMS: u64 = 4096;
    let mut padded = [1; 3];
    for (at, size) in sizes.iter().enumerate() {
        *padded.get_mut(at)? = size.parse::<std::num::NonZeroU16>().ok()?.get().into();
    }
    (padded.iter().copied().map(u64::from).product::<u64>() <= MOST_ITEMS).then_some(padded)
}

fn pointers(kernel: &Kernel, names: &[&str]) -> Option<Vec<usize>> {
    let position = |name: &&str| {
        let at = kernel.params.iter().position(|param| param.name == *name)?;
        matches!(kernel.params[at].kind, ParameterKind::Buffer { .. }).then_some(at)
    };
    names.iter().map(position).collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)
}
