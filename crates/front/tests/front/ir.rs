//! Each `.cl` file in `ir` lowers to the `.ir` file beside it. `CLPORT_BLESS=1` rewrites those.

use crate::{compile, sources_in};
use std::{env, fs};

#[test]
fn sources_lower_to_the_text_beside_them() {
    for (path, text) in sources_in("ir") {
        let compiled = compile(&text, 32);
        let lowered =
            compiled.module.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics)).to_string();
        let path = path.with_extension("ir");
        if env::var_os("CLPORT_BLESS").is_some() {
            fs::write(&path, &lowered).unwrap();
        }
        let expected = fs::read_to_string(&path).unwrap_or_default();
        assert!(lowered == expected, "{} has become:\n{lowered}", path.display());
        assert!(compile(&text, 64).module.is_some());
    }
}
