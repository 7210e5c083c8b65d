//! `out-of-bounds`.

use super::{Finding, overrun, verb};
use crate::code::Executable;
use crate::memory::Kind;
use crate::object::{Home, Object};
use clport_ir::{Space, Type};
use clport_runtime::words::counted;
use clport_source::{Code, Diagnostic};

pub fn outside(
    exe: &Executable,
    finding: &Finding,
    kind: Kind,
    size: u32,
    space: Space,
) -> Diagnostic {
    let act = format!("{} {}", exe.item_name(finding.group, finding.lane), verb(kind));
    let error = |message| {
        Diagnostic::error(Code::OutOfBounds, message).at(exe.sites[finding.site as usize])
    };
    let Some((object, offset)) = exe.locate(finding.address).filter(|it| it.0.is_in(space)) else {
        return match crate::object::split(finding.address) {
            (0, _) => error(format!("{act} through a null pointer"))
                .hint("give the argument a buffer, or test the pointer before using it"),
            _ if let Some((object, _)) = exe.locate(finding.address)
                && object.is_in(Space::Generic)
                && space != Space::Constant =>
            {
                let (name, space) = (&object.name, space.name());
                error(format!("{act} `{name}` through a `{space}` pointer, but it is not `{space}`"))
                    .hint("a cast does not move the data; `to_global` and its kin give null for a pointer to elsewhere")
            }
            _ => error(format!("{act} through a pointer to nothing in `{}` memory", space.name()))
                .hint("a pointer that is made from an integer, moved very far or kept from an earlier launch has lost its object"),
        };
    };
    let (element, name) = (exe.element_name(finding.address, size), &object.name);
    if !object.allows(kind) {
        return error(format!("{act} `{element}`, which is in private memory"))
            .hint("atomics are for `__global` and `__local` memory");
    }
    let extent = extent(exe, object);
    let message = match offset {
        ..0 => format!("{act} `{element}`, before the start of `{name}`"),
        _ if offset < object.size.into() => {
            format!(
                "{act} {size} bytes from `{element}`, past the end of `{name}`, which has {extent}"
            )
        }
        _ => format!("{act} `{element}`, but `{name}` has {extent}"),
    };
    let (error, stride) = (error(message), i64::from(exe.module.types.size(object.ty).max(1)));
    error.clone().hint(match object.home {
        _ if offset < 0 => overrun::BORDER,
        _ if exe.group_copies.contains(&finding.site) => {
            "check the copy's start and its count, which is in elements and not in bytes"
        }
        _ if object.is_argument && ((1 << 32) - 4096..1 << 32).contains(&(offset / stride)) => {
            "an unsigned index has wrapped around below zero; test it before subtracting, or use an `int`"
        }
        Home::Buffer { image: Some(_), .. } => {
            "compare the coordinates with `get_image_dim` first, or read with a sampler that clamps"
        }
        Home::Buffer { .. } if object.is_argument => return overrun::diagnose(exe, finding, object, offset as u64, error),
        Home::Local => return overrun::of_local(exe, finding, object, error),
        _ => "on a real device this meets whatever lies beside it; the last index is the length less one",
    })
}

/// `8 elements`, `18 by 18 elements`.
fn extent(exe: &Executable, object: &Object) -> String {
    let types = &exe.module.types;
    let stride = types.size(object.ty).max(1);
    match types[object.ty] {
        Type::Array(row, rows) if !object.is_argument => match types[row] {
            Type::Array(_, len) => format!("{rows} by {len} elements"),
            _ => counted(rows.into(), "element"),
        },
        _ if object.size.is_multiple_of(stride) => {
            counted((object.size / stride).into(), "element")
        }
        _ => counted(object.size.into(), "byte"),
    }
}

pub fn past_inner_array(exe: &Executable, finding: &Finding, index: i64, len: u32) -> Diagnostic {
    let (item, len) = (exe.item_name(finding.group, finding.lane), counted(len.into(), "element"));
    let name = exe.locate(finding.address).map_or("NULL", |(object, _)| &object.name);
    let message = format!("{item} uses index {index} on a part of `{name}` that has {len}");
    Diagnostic::error(Code::OutOfBounds, message)
        .at(exe.sites[finding.site as usize])
        .hint("that reaches a neighbouring row or field; if it is meant, use a pointer to the first element")
}
