//! A driver's errors and limits, as diagnostics.

use clport_source::{Code, Diagnostic};
use opencl3::error_codes::{self as codes, ClError};

/// For `map_err`: the driver could not do `action`.
pub(crate) fn cannot(action: &str) -> impl Fn(ClError) -> Diagnostic {
    move |error| {
        let code = match error.0 {
            codes::CL_MEM_OBJECT_ALLOCATION_FAILURE
            | codes::CL_OUT_OF_HOST_MEMORY
            | codes::CL_INVALID_IMAGE_SIZE
            | codes::CL_INVALID_WORK_ITEM_SIZE
            | codes::CL_INVALID_WORK_GROUP_SIZE => Code::DeviceLimit,
            codes::CL_IMAGE_FORMAT_NOT_SUPPORTED => Code::Unsupported,
            _ => Code::Engine,
        };
        Diagnostic::error(code, format!("the OpenCL driver could not {action}: {error}"))
    }
}

/// Fails if `need` is over the limit that the driver gave under `name`.
pub(crate) fn check_limit(
    what: &str,
    (need, unit): (u64, &str),
    name: &str,
    limit: Result<u64, ClError>,
) -> Result<(), Diagnostic> {
    match limit {
        Ok(limit) if need > limit => {
            let message =
                format!("{what} needs {need} {unit}, and this device's {name} is {limit}");
            Err(Diagnostic::error(Code::DeviceLimit, message))
        }
        _ => Ok(()),
    }
}

pub(crate) fn no_scratch_file(error: impl std::fmt::Display) -> Diagnostic {
    let folder = std::env::temp_dir();
    Diagnostic::error(Code::Engine, format!("cannot write in {}: {error}", folder.display()))
        .hint("make room there, or name another folder in TMPDIR")
}
