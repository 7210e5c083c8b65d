//! A port that stands alone: a built module, a script that runs the job with it, and a page that shows that.

mod checks;
mod js;
mod launches;
mod shaders;

use crate::Prepared;
use crate::build::javascript::{self, RUNNER};
use crate::build::{BuiltFile, Linked};
use clport_ir::Scalar;
use clport_job::files::{Names, file_name};
use clport_job::{Buffer, Engine};
use clport_source::{Code, Diagnostic};
use js::Script;
use shaders::Fitter;

const PROMISED_BINDING_BYTES: u64 = 128 << 20;
const ASKS_FOR_MORE: &str = "the page asks its adapter for more, which not every one has";

/// The files so far.
#[derive(Default)]
struct Folder {
    files: Vec<BuiltFile>,
    names: Names,
}

/// `index.html`, the module `job.js`, and all that they load. `optimize` gives the faster form of
/// each shader in place of the more readable one.
pub fn export(prepared: &Prepared, optimize: bool) -> Result<Vec<BuiltFile>, Diagnostic> {
    export_with_warnings(prepared, optimize).map(|(files, _)| files)
}

/// As [`export`], with what the translator says of the shaders.
pub fn export_with_warnings(
    prepared: &Prepared,
    optimize: bool,
) -> Result<(Vec<BuiltFile>, Vec<Diagnostic>), Diagnostic> {
    let compiled = prepared.compiled_for(Engine::Wgpu);
    compiled.errors().next().cloned().map_or(Ok(()), Err)?;
    let (plan, mut folder) = (&prepared.plan, Folder::default());
    let mut fitter = Fitter { plan, optimize, warnings: Vec::new(), fitted: Vec::new() };
    // The page reads results with the runner's own code, whatever the kernels need of it.
    let mut built = Vec::from(RUNNER.map(|(name, text)| BuiltFile::new(name, text)));
    let (mut imports, mut modules, mut resets) = (String::new(), Vec::new(), Vec::new());
    for (program, module) in compiled.modules.iter().enumerate() {
        let stem = folder.names.claim("kernels");
        let mut files =
            javascript::write(&Linked::new(module, fitter.ports(program, module)?), &stem);
        files.retain(|file| built.iter().all(|other| other.name != file.name));
        built.extend(files);
        imports += &format!("import * as {stem} from \"./{stem}.js\";\n");
        resets.extend(javascript::reset_name(module).map(|name| format!("{stem}.{name}")));
        modules.push(stem);
    }
    let Fitter { mut warnings, fitted, .. } = fitter;
    for (kernel, wgsl) in fitted {
        folder.add("", &kernel, "wgsl", wgsl.as_bytes());
    }

    let title = prepared.job.title.as_deref().unwrap_or(file_name(&prepared.job.name));
    let buffers = js::lines(plan.buffers.iter().map(|it| buffer(it, &mut folder)), 0);
    let job = Script::new(include_str!("page/job.js"))
        .import(&imports)
        .set("title", &js::string(title))
        .set("buffers", &buffers)
        .set("resets", &js::list(resets))
        .set("launches", &launches::all(plan, &compiled.modules, &modules));
    let page = Script::new(include_str!("page/page.js"))
        .set("expectations", &checks::expectations(prepared, &mut folder))
        .set("lines", &checks::printed_lines(prepared));

    let html = Script::new(include_str!("page/index.html"));
    let fixed = [("index.html", html), ("job.js", job), ("page.js", page)];
    let fixed = fixed.map(|(name, text)| BuiltFile::new(name, text.into_bytes()));
    warnings.extend(plan.buffers.iter().filter(|it| it.size() > PROMISED_BINDING_BYTES).map(
        |it| {
            let message =
                format!("`{}` is over the 128 MiB that WebGPU promises for a buffer", it.name);
            Diagnostic::warning(Code::DeviceLimit, message).at(it.span).hint(ASKS_FOR_MORE)
        },
    ));
    Ok((fixed.into_iter().chain(built).chain(folder.files).collect(), warnings))
}

/// WebGPU binds whole words.
fn bound_bytes(buffer: &Buffer) -> u64 {
    buffer.size().max(1).next_multiple_of(4)
}

fn buffer(buffer: &Buffer, folder: &mut Folder) -> String {
    let scalar = array_type(buffer);
    let data = buffer.has_content.then(|| folder.data(&buffer.name, scalar, &buffer.bytes));
    let image = buffer.image.map(|image| {
        let [width, height, depth] = image.size.map(|size| Some(size.to_string()));
        let [order, channel] =
            [image.order_name(), image.channel_name()].map(|it| it.map(js::string));
        js::object([
            ("width", width),
            ("height", height),
            ("depth", depth),
            ("order", order),
            ("channel", channel),
        ])
    });
    js::object([
        ("name", Some(js::string(&buffer.name))),
        ("type", Some(js::array_type(scalar))),
        ("length", Some((buffer.size() / u64::from(scalar.size())).to_string())),
        ("size", Some(bound_bytes(buffer).to_string())),
        ("shape", (buffer.shape.len() == 2).then(|| format!("{:?}", buffer.shape))),
        ("image", image),
        ("data", data),
    ])
}

/// What JavaScript sees a buffer as: its numbers if they are of one type, else its bytes.
fn array_type(buffer: &Buffer) -> Scalar {
    let scalar = buffer.element.lanes[0].scalar;
    let is_uniform = buffer.element.lanes.iter().all(|lane| lane.scalar == scalar);
    if is_uniform && buffer.element.size.is_multiple_of(scalar.size()) {
        js::storable(scalar)
    } else {
        Scalar::U8
    }
}

impl Folder {
    /// A few numbers as they are written in JavaScript, or else the name of a new file with them.
    fn data(&mut self, name: &str, scalar: Scalar, bytes: &[u8]) -> String {
        const INLINE_NUMBERS: usize = 32;
        let is_small = bytes.len() <= INLINE_NUMBERS * scalar.size() as usize;
        let inline = is_small.then(|| js::numbers(scalar, bytes)).flatten();
        inline.unwrap_or_else(|| self.add("data/", name, "bin", bytes))
    }

    /// Gives the file's name as a JavaScript string. Content that is there already is not added.
    fn add(&mut self, folder: &str, stem: &str, ending: &str, bytes: &[u8]) -> String {
        if let Some(same) = self.files.iter().find(|file| file.bytes == bytes) {
            return js::string(&same.name);
        }
        let name = format!("{folder}{}.{ending}", self.names.claim(stem));
        js::string(&self.files.push_mut(BuiltFile { name, bytes: bytes.into() }).name)
    }
}
