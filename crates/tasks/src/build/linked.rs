//! The shaders of some kernels, with what they share written once.

use clport_ir::{Kernel, Module};
use clport_wgsl::recipe::{Linker, Recipe};
use std::collections::{BTreeSet, HashMap};

const LIBRARY_STARTS: &str =
    "// What follows is clport's library: the built-in functions of OpenCL that the kernels use.";

/// A kernel with its shaders, in the order in which a runner tries them.
pub struct Port<'a> {
    pub kernel: &'a Kernel,
    pub recipes: Vec<Recipe>,
    /// The position of the one that most launches take.
    pub usual: usize,
    /// That one as it is written for people.
    pub readable: Recipe,
}

pub struct Linked<'a> {
    pub module: &'a Module,
    pub ports: Vec<Port<'a>>,
    /// Each holds the declarations that the same shaders use, so a bundler can drop all that is unused.
    pub chunks: Vec<String>,
    /// For each recipe of each port, the positions of its chunks.
    pub uses: Vec<Vec<BTreeSet<usize>>>,
    /// The readable shader of every kernel, as one module of WGSL with the author's code first.
    pub wgsl: String,
}

impl<'a> Linked<'a> {
    pub fn new(module: &'a Module, mut ports: Vec<Port<'a>>) -> Linked<'a> {
        let mut linker = Linker::default();
        // The usual shaders come first, and so keep their names.
        let mut shaders: Vec<_> = (0..ports.len()).map(|port| (port, ports[port].usual)).collect();
        for (at, port) in ports.iter().enumerate() {
            shaders
                .extend((0..port.recipes.len()).filter(|&it| it != port.usual).map(|it| (at, it)));
        }
        let parts: Vec<_> =
            shaders.iter().map(|&(port, at)| linker.add(&mut ports[port].recipes[at])).collect();

        let mut users = vec![Vec::new(); linker.declarations.len()];
        for (shader, parts) in shaders.iter().zip(&parts) {
            parts.iter().for_each(|&part| users[part].push(*shader));
        }
        let mut uses: Vec<_> =
            ports.iter().map(|port| vec![BTreeSet::new(); port.recipes.len()]).collect();
        let (mut chunks, mut positions) = (Vec::<Vec<&str>>::new(), HashMap::new());
        for (declaration, users) in linker.declarations.iter().zip(&users) {
            let at = *positions.entry(users).or_insert(chunks.len());
            chunks.resize(chunks.len().max(at + 1), Vec::new());
            chunks[at].push(&declaration.text);
            users.iter().for_each(|&(port, recipe)| _ = uses[port][recipe].insert(at));
        }
        let chunks = chunks.iter().map(|texts| texts.join("\n")).collect();

        let wgsl = to_read(&mut ports);
        Linked { module, ports, chunks, uses, wgsl }
    }
}

fn to_read(ports: &mut [Port]) -> String {
    let (mut linker, mut seen) = (Linker::default(), BTreeSet::new());
    let parts: Vec<_> = ports.iter_mut().flat_map(|port| linker.add(&mut port.readable)).collect();
    let parts = parts.into_iter().filter(|&at| seen.insert(at));
    let (library, own): (Vec<_>, Vec<_>) =
        parts.map(|at| &linker.declarations[at]).partition(|it| it.is_library);
    let [own, library] = [own, library].map(|all| spaced(all.iter().map(|it| it.text.as_str())));
    if library.is_empty() { own } else { format!("{own}\n{LIBRARY_STARTS}\n\n{library}") }
}

/// With a blank line around each that has several lines.
fn spaced<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let (mut all, mut was_long) = (String::new(), false);
    for text in texts {
        let is_long = text.contains('\n');
        all.extend([if (is_long || was_long) && !all.is_empty() { "\n" } else { "" }, text, "\n"]);
        was_long = is_long;
    }
    all
}
