use clport_source::Diagnostic;

/// The options of `clBuildProgram`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    /// `-D` and `-U` in order: a name (`N`, or `F(x)`) and its body, or `None` to undefine it.
    pub defines: Vec<(String, Option<String>)>,
    pub include_dirs: Vec<String>,
    /// From `-cl-std`, as `__OPENCL_C_VERSION__` counts: 120 is `CL1.2`.
    pub standard: Option<u32>,
    pub fast_relaxed_math: bool,
    pub single_precision_constant: bool,
    pub no_warnings: bool,
    pub warnings_are_errors: bool,
}

impl BuildOptions {
    pub fn parse(_text: &str) -> Result<Self, Diagnostic> {
        Ok(Self::default())
    }
}
