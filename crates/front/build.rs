//! Embeds `library/`, with an index from each name to the file that defines it.

use clport_source::Sources;
use clport_syntax::BuildOptions;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "src/library/files.rs"]
mod files;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("library");
    let mut texts = BTreeMap::new();
    read_folder(&root, "", &mut texts)?;
    let texts: Vec<_> = texts.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();

    let mut code = format!("static FILES: [(&str, &str); {}] = [\n", texts.len());
    for (path, text) in &texts {
        writeln!(code, "({path:?}, {text:?}),")?;
    }
    code += "];\nstatic INDEX: &[(&str, usize)] = &[\n";
    for (name, file) in index(&texts) {
        writeln!(code, "({name:?}, {file}),")?;
    }
    code += "];\n";
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), code)?)
}

fn read_folder(
    folder: &Path,
    prefix: &str,
    texts: &mut BTreeMap<String, String>,
) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), texts)?;
        } else if name.ends_with("_real.cl") {
            let text = fs::read_to_string(entry.path())?;
            for suffix in ["_f32", "_f64"] {
                texts.insert(name.replace("_real", suffix), text.replace("_real", suffix));
            }
        } else if name.ends_with(".cl") || name.ends_with(".h") {
            texts.insert(name, fs::read_to_string(entry.path())?);
        }
    }
    Ok(())
}

fn index(texts: &[(&str, &str)]) -> BTreeMap<String, usize> {
    let mut index = BTreeMap::new();
    let mut origins = BTreeMap::new();
    for file in (0..texts.len()).filter(|&file| texts[file].0.ends_with(".cl")) {
        let mut sources = Sources::default();
        let options = BuildOptions::default();
        let (unit, diagnostics) = files::parse(texts, file, &options, &|_| None, &mut sources);
        for diagnostic in diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            let place = diagnostic.span().map(|span| files::place(&sources, span));
            println!("cargo::error={}: {}", place.unwrap_or_default(), diagnostic.message);
        }
        for name in unit.items.iter().flat_map(files::defined_names) {
            // What a header defines comes with each file that includes it.
            let place = files::place(&sources, name.span);
            let first = origins.entry(name.name.clone()).or_insert_with(|| place.clone());
            if *first != place {
                println!("cargo::error={place}: `{}` is also defined at {first}", name.name);
            }
            index.entry(name.name.to_string()).or_insert(file);
        }
    }
    index
}
