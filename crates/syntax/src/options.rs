use clport_source::{Code, Diagnostic, closest};

/// Which C a source is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    OpenCl,
    /// That of a host program: C99 with the common GNU and C11 forms.
    Host,
}

/// The options of `clBuildProgram`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BuildOptions {
    pub dialect: Dialect,
    /// `-D` and `-U` in order: a name (`N`, or `F(x)`) and its body, or `None` to undefine it.
    pub defines: Vec<(String, Option<String>)>,
    pub include_dirs: Vec<String>,
    /// From `-cl-std`, as `__OPENCL_C_VERSION__` counts: 120 is `CL1.2`.
    pub standard: Option<u32>,
    pub fast_relaxed_math: bool,
    pub single_precision_constant: bool,
    pub correctly_rounded_divide_sqrt: bool,
    pub uniform_work_group_size: bool,
    pub no_warnings: bool,
    pub warnings_are_errors: bool,
}

/// Each permits something, or asks for something that no result depends on.
const WITHOUT_EFFECT: [&str; 10] = [
    "-cl-denorms-are-zero",
    "-cl-finite-math-only",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    "-cl-unsafe-math-optimizations",
    "-g",
];

/// How the options that tune one vendor's compiler start.
const TUNING: [&str; 7] =
    ["-cl-nv-", "-cl-intel-", "-cl-arm-", "-qcom-", "-save-temps", "-O", "-W"];

const FAST_MATH: &str = "-cl-fast-relaxed-math";
const SINGLE_CONSTANTS: &str = "-cl-single-precision-constant";
const UNIFORM_GROUPS: &str = "-cl-uniform-work-group-size";

impl BuildOptions {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Self::from_words(&Self::split(text)?)
    }

    /// Splits at blanks outside quotes. A backslash escapes only a quote or a blank, which leaves
    /// Windows paths alone; single quotes group only at a word's start, which leaves `-DC='a'` alone.
    pub fn split(text: &str) -> Result<Vec<String>, Diagnostic> {
        let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '\\' => word.push(chars.next_if(|next| matches!(next, '"' | ' ')).unwrap_or(c)),
                _ if quote == Some(c) => quote = None,
                _ if quote.is_some() => word.push(c),
                '"' => quote = Some(c),
                '\'' if matches!(&*word, "" | "-I" | "-D") => quote = Some(c),
                _ if c.is_whitespace() => words.push(std::mem::take(&mut word)),
                _ => word.push(c),
            }
        }
        if let Some(quote) = quote {
            return Err(error(format!("the build options have a `{quote}` that is never closed")));
        }
        words.push(word);
        words.retain(|word| !word.is_empty());
        Ok(words)
    }

    pub fn from_words(words: &[String]) -> Result<Self, Diagnostic> {
        let mut options = Self::default();
        let mut words = words.iter().cloned();
        while let Some(word) = words.next() {
            match word.split_at_checked(2) {
                Some((flag @ ("-D" | "-U" | "-I"), attached)) => {
                    let value =
                        if attached.is_empty() { words.next() } else { Some(attached.into()) };
                    let value = value.ok_or_else(|| error(format!("`{flag}` needs a value")))?;
                    options.set_value(flag, value)?;
                }
                _ => options.set_flag(&word)?,
            }
        }
        Ok(options)
    }

    fn set_value(&mut self, flag: &str, value: String) -> Result<(), Diagnostic> {
        if flag == "-I" {
            self.include_dirs.push(value);
            return Ok(());
        }
        let (name, body) = value.split_once('=').unwrap_or((&value, "1"));
        if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            return Err(error(format!("`{flag}` needs a macro's name, not `{value}`")));
        }
        self.defines.push((name.into(), (flag == "-D").then(|| body.into())));
        Ok(())
    }

    fn set_flag(&mut self, flag: &str) -> Result<(), Diagnostic> {
        match flag {
            FAST_MATH => self.fast_relaxed_math = true,
            SINGLE_CONSTANTS => self.single_precision_constant = true,
            "-cl-fp32-correctly-rounded-divide-sqrt" => self.correctly_rounded_divide_sqrt = true,
            UNIFORM_GROUPS => self.uniform_work_group_size = true,
            "-w" => self.no_warnings = true,
            "-Werror" => self.warnings_are_errors = true,
            _ if WITHOUT_EFFECT.contains(&flag) => {}
            _ if TUNING.iter().any(|start| flag.starts_with(start)) => {}
            _ => {
                self.standard =
                    Some(standard(flag.strip_prefix("-cl-std=").ok_or_else(|| unknown(flag))?)?)
            }
        }
        Ok(())
    }
}

fn standard(name: &str) -> Result<u32, Diagnostic> {
    Ok(match &*name.to_ascii_uppercase() {
        "CL" | "CL1.0" => 100,
        "CL1.1" => 110,
        "CL1.2" => 120,
        "CL2.0" => 200,
        "CL3.0" => 300,
        _ => {
            let message = format!("`-cl-std={name}` names no version of OpenCL C");
            return Err(error(message).hint("the versions are CL1.1, CL1.2, CL2.0 and CL3.0"));
        }
    })
}

fn unknown(flag: &str) -> Diagnostic {
    let known = WITHOUT_EFFECT.into_iter().chain([
        FAST_MATH,
        SINGLE_CONSTANTS,
        UNIFORM_GROUPS,
        "-cl-std=CL1.2",
    ]);
    error(format!("`{flag}` is not a build option")).hint(match closest(flag, known) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "put a value that holds spaces in quotes, as in `-DT=\"unsigned int\"`".into(),
    })
}

fn error(message: String) -> Diagnostic {
    Diagnostic::error(Code::Job, message)
}
