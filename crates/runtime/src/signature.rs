//! What a host must know of a kernel, and the check of a launch's arguments against that.

use crate::words::counted;
use crate::{Access, Argument, Usage};
use clport_ir::image::{ImageAccess, ImageShape};
use clport_ir::{Declared, Kernel, Module, ParameterKind};
use clport_source::{Code, Diagnostic, Span};
use serde::{Deserialize, Serialize};

/// It needs no [`Module`], and so can be had in a process with no compiler.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub required_group_size: Option<[u32; 3]>,
    pub required_sub_group_size: Option<u32>,
    /// The local size need not divide the global size.
    pub takes_remainders: bool,
    /// As `CL_KERNEL_ATTRIBUTES` gives them.
    pub attributes: String,
    pub usage: Usage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// As the source has it: `__global const real *`.
    pub type_name: String,
    pub takes: Takes,
    /// Its code plainly writes through it. That serves a diagnostic, but its absence is no proof.
    pub is_seen_written: bool,
    pub declared: Declared,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Takes {
    /// It is not `const` if a cast takes that away.
    Buffer {
        is_const: bool,
    },
    Local {
        element: Type,
    },
    Value(Type),
    Image {
        shape: ImageShape,
        access: ImageAccess,
    },
    Sampler,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Type {
    pub name: String,
    pub bytes: u32,
}

/// One that can be translated and interpreted.
pub fn find_kernel<'a>(module: &'a Module, name: &str) -> Result<&'a Kernel, Diagnostic> {
    let unknown = || Diagnostic::error(Code::Job, format!("there is no kernel `{name}`"));
    module.check_supported(name)?;
    module.kernel(name).ok_or_else(unknown)
}

impl Signature {
    pub fn of(module: &Module, kernel: &Kernel) -> Signature {
        let typed = |ty| Type { name: module.types.name(ty), bytes: module.types.size(ty) };
        let parameter = |(position, parameter): (usize, &clport_ir::Parameter)| {
            let is_seen_written = match parameter.kind {
                ParameterKind::Buffer { .. } => {
                    let access = Access::of(module, kernel, position);
                    access.writes || access.is_atomic
                }
                ParameterKind::Image { access, .. } => access != ImageAccess::Read,
                _ => false,
            };
            let takes = match parameter.kind {
                ParameterKind::Buffer { is_const, .. } => {
                    Takes::Buffer { is_const: is_const && !is_seen_written }
                }
                ParameterKind::Local { element } => Takes::Local { element: typed(element) },
                ParameterKind::Value(ty) => Takes::Value(typed(ty)),
                ParameterKind::Image { shape, access } => Takes::Image { shape, access },
                ParameterKind::Sampler => Takes::Sampler,
            };
            let clport_ir::Parameter { name, type_name, declared, span, .. } = parameter.clone();
            Parameter { name, type_name, takes, is_seen_written, declared, span }
        };
        Signature {
            name: kernel.name.clone(),
            parameters: kernel.params.iter().enumerate().map(parameter).collect(),
            required_group_size: kernel.required_group_size,
            required_sub_group_size: kernel.required_sub_group_size,
            takes_remainders: kernel.takes_remainders,
            attributes: kernel.attributes.clone(),
            usage: Usage::of(module, kernel),
        }
    }

    pub fn check_count(&self, given: usize) -> Result<(), Diagnostic> {
        if given == self.parameters.len() {
            return Ok(());
        }
        let (name, needed) = (&self.name, counted(self.parameters.len() as u64, "argument"));
        let spelt = |it: &Parameter| format!("{} {}", it.type_name, it.name).replace("* ", "*");
        let parameters: Vec<String> = self.parameters.iter().map(spelt).collect();
        let message = format!("`{name}` takes {needed}, but is given {given}");
        Err(Diagnostic::error(Code::Argument, message)
            .hint(format!("it is `{name}({})`", parameters.join(", "))))
    }

    pub fn check_arguments<B, V: AsRef<[u8]>>(
        &self,
        arguments: &[Argument<B, V>],
    ) -> Result<(), Diagnostic> {
        self.check_count(arguments.len())?;
        match self.parameters.iter().zip(arguments).find(|(it, given)| !it.takes.fits(given)) {
            Some((Parameter { name, type_name, span, .. }, _)) => {
                let message =
                    format!("the argument for `{name}` does not fit its type, `{type_name}`");
                Err(Diagnostic::error(Code::Argument, message).at(*span))
            }
            None => Ok(()),
        }
    }

    /// All the local memory of one group.
    pub fn local_bytes<'a, B: 'a, V: 'a>(
        &self,
        arguments: impl IntoIterator<Item = &'a Argument<B, V>>,
    ) -> u64 {
        let given = arguments.into_iter().map(|argument| match argument {
            Argument::Local { bytes } => u64::from(*bytes),
            _ => 0,
        });
        self.usage.local_bytes + given.sum::<u64>()
    }
}

impl Takes {
    pub fn fits<B, V: AsRef<[u8]>>(&self, argument: &Argument<B, V>) -> bool {
        match (self, argument) {
            (Takes::Buffer { .. }, Argument::Buffer(_) | Argument::Null) => true,
            (Takes::Image { .. }, Argument::Buffer(_)) => true,
            (Takes::Local { .. }, Argument::Local { bytes }) => *bytes > 0,
            (Takes::Sampler, Argument::Sampler(_)) => true,
            (Takes::Sampler, Argument::Value(bytes)) => bytes.as_ref().len() == 4,
            (Takes::Value(ty), Argument::Value(bytes)) => bytes.as_ref().len() == ty.bytes as usize,
            _ => false,
        }
    }

    /// Whether its type lets the kernel write to the host's memory.
    pub fn is_writable(&self) -> bool {
        match self {
            Takes::Buffer { is_const } => !is_const,
            Takes::Image { access, .. } => *access != ImageAccess::Read,
            _ => false,
        }
    }
}
