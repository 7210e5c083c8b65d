//! Puts the format of each image in place of the words of its header, as constants or else as `override`s,
//! and keeps only the library's code for the formats and samplers that are known.
//!
//! ```text
//! switch (image[4]) …   →   switch (CLK_UNORM_INT8) …
//! ```

use super::specialize;
use crate::ir_ext::root_global;
use crate::options::Effort;
use crate::recipe::Meaning;
use crate::unit::{Home, Unit};
use crate::{Argument, Content, Launch, Memory};
use clport_ir::image::{self, ImageAccess};
use clport_ir::*;
use rustc_hash::FxHashMap;

pub fn run(unit: &mut Unit, kernel: &Kernel, launch: Option<&Launch>, effort: Effort) {
    let is_image = |it: &Parameter| matches!(it.kind, ParameterKind::Image { .. });
    if effort == Effort::Plain || !kernel.params.iter().any(is_image) {
        return;
    }
    // A module's usual shaders share the library as it is.
    if launch.is_some() || effort == Effort::Tuned {
        fill_headers(unit, kernel, launch);
        specialize::run(unit, |function| function.library && function.name.contains("image"));
        drop_atomics(unit, kernel);
    }
}

/// The channel order and type of an image, which a runner gives.
pub fn format_overrides(unit: &mut Unit, name: &str, parameter: usize) -> [GlobalId; 2] {
    let parts = [("order", Meaning::Order { parameter }), ("type", Meaning::Channel { parameter })];
    parts.map(|(part, meaning)| {
        let words = format!("the channel {part} of `{name}`, as OpenCL numbers it");
        unit.add_override(&format!("{name}_channel_{part}"), Expr::u32(0), meaning, words)
    })
}

/// The parameter that `id` is the buffer of.
fn parameter_of(unit: &Unit, id: GlobalId) -> Option<usize> {
    match unit.homes.get(&id)? {
        &Home::Storage { content: Content::Buffer { parameter }, .. } => Some(parameter),
        _ => None,
    }
}

fn fill_headers(unit: &mut Unit, kernel: &Kernel, launch: Option<&Launch>) {
    let mut known = FxHashMap::default();
    for id in unit.module.globals.ids() {
        let Some(at) = parameter_of(unit, id).filter(|_| !unit.textures.contains_key(&id)) else {
            continue;
        };
        let Parameter { name, kind: ParameterKind::Image { shape, .. }, .. } = &kernel.params[at]
        else {
            continue;
        };
        let format = match launch.map(|launch| launch.arguments[at]) {
            None => format_overrides(unit, name, at).map(|part| unit.global(part)),
            Some(Argument::Buffer(Memory { format: Some(words), .. })) => words.map(Expr::u32),
            Some(_) => continue,
        };
        let lacking = (shape.dimensions().into()..image::FORMAT_WORD).map(|at| (at, Expr::u32(1)));
        let words = lacking.chain((image::FORMAT_WORD..).zip(format));
        known.extend(words.map(|(at, word)| ((id, at), word)));
    }
    unit.edit_exprs(|_, expr| {
        if let ExprKind::Index(buffer, index) = &expr.kind
            && expr.ty == TypeId::U32
            && let (ExprKind::Global(id), Some(at)) = (&buffer.kind, index.as_constant())
            && let Some(word) = known.get(&(*id, at))
        {
            *expr = word.clone();
        }
    });
}

/// An image that is only written is atomic for the sake of pixels that share a word.
fn drop_atomics(unit: &mut Unit, kernel: &Kernel) {
    let is_only_written = |&id: &GlobalId| {
        let kind = parameter_of(unit, id).map(|at| kernel.params[at].kind);
        matches!(kind, Some(ParameterKind::Image { access: ImageAccess::Write, .. }))
    };
    let mut plain: Vec<_> = unit.atomic.iter().copied().filter(is_only_written).collect();
    for id in unit.reached_from(unit.entry) {
        walk_stmts(&unit.module.functions[id].body, &mut |stmt| {
            if let StmtKind::Atomic { pointer, .. } = &stmt.kind {
                plain.retain(|&id| !pointer.any(&|node| root_global(node) == Some(id)));
            }
        });
    }
    unit.atomic.retain(|id| !plain.contains(id));
}

#[cfg(test)]
mod tests {
    use crate::testing::shader_of;
    use crate::{Argument, Launch, Memory, Options};

    #[test]
    fn only_the_code_for_the_format_and_the_sampler_is_left() {
        const RGBA: u32 = 0x10B5;
        const R: u32 = 0x10B0;
        const UNORM_INT8: u32 = 0x10D2;
        let code = "kernel void k(read_only image2d_t from, write_only image2d_t to) {
            const sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
            write_imagef(to, (int2)(0), read_imagef(from, smooth, (float2)(get_global_id(0))));
        }";
        let left = |order| {
            let image = |id| Memory { id, bytes: 64, format: Some([order, UNORM_INT8]) };
            let arguments = [0, 1].map(|id| Argument::Buffer(image(id))).into();
            let (global, local, offset) = ([1; 3], [1; 3], [0; 3]);
            let launch = Some(Launch { dimensions: 1, global, local, offset, arguments });
            let wgsl =
                shader_of(code, &Options { launch, optimize: true, ..Options::default() }).wgsl;
            ["switch", "f16", "for (", "atomic"].map(|it| wgsl.contains(it))
        };
        assert_eq!(left(RGBA), [false; 4]);
        assert_eq!(left(R), [false, false, false, true]);
    }
}
