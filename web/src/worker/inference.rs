//! A job for a kernel that came without one.

use super::{options, prepare};
use crate::part::{Part, is_data};
use crate::protocol::Infer;
use clport_job::{Bundle, Inference, edit};

/// `None` if the job is to stay as it is, or no kernel can be made out.
pub fn job_for(bundle: &Bundle, infer: Infer) -> Option<Bundle> {
    if infer == Infer::Never {
        return None;
    }
    let string = |path: &[&str]| edit::get_string(&bundle.text, path);
    let (file, build) = (string(&["source"]), string(&["options"]).unwrap_or_default());
    let source = file.clone().map_or(Part::Code(None), Part::File).read(bundle)?;
    let name = file.clone().unwrap_or(bundle.name.clone());

    let kernels = kernels_of(bundle)?;
    let kernel = string(&["launch", "0", "kernel"]).filter(|kernel| kernels.contains(kernel));
    if infer == Infer::IfUnfit && fits(bundle, kernel.is_some()) {
        return None;
    }
    let kernel = kernel.or(kernels.first().cloned())?;
    let mut files = bundle.files.clone();
    files.retain(|name, _| !is_data(name));
    // The file was another kernel's, so its name would mislead.
    let is_renamed = infer == Infer::IfUnfit
        && name.ends_with(".cl")
        && !files.contains_key(&format!("{kernel}.cl"));
    let name = if is_renamed { format!("{kernel}.cl") } else { name };
    if is_renamed {
        files.remove(&file.clone()?);
        files.insert(name.clone(), source.clone().into_bytes());
    }
    let job_name = format!("{kernel}.toml");
    let wanted = Inference {
        kernel: Some(kernel),
        options: build,
        inline: file.is_none(),
        ..Inference::default()
    };
    let text = clport_core::infer(&name, &source, bundle, &wanted).ok()?;
    Some(Bundle { name: job_name, text, files })
}

/// The kernels of the job's own source, whatever state the rest of the job is in.
fn kernels_of(bundle: &Bundle) -> Option<Vec<String>> {
    let entry = |key| Some(format!("{key} = {}\n", edit::get(&bundle.text, &[key])?));
    let head: String = ["source", "code", "options"].into_iter().filter_map(entry).collect();
    let (_, modules) = clport_core::signatures(
        &bundle.name,
        &format!("{head}launch = [{{ global = [1] }}]"),
        bundle,
    )
    .ok()?;
    Some(modules.first()?.kernels.iter().map(|kernel| kernel.name.clone()).collect())
}

/// An error in the source says nothing against a job for a kernel of the same name.
fn fits(bundle: &Bundle, is_same_kernel: bool) -> bool {
    let blames_job = |report: Box<clport_job::Report>| {
        let mut places = report.diagnostics.iter().filter_map(|reported| reported.labels.first());
        places.any(|place| place.file == bundle.name && !place.in_code)
    };
    is_same_kernel && !prepare(bundle, options(false)).err().is_some_and(blames_job)
}
