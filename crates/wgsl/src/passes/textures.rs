//! Makes each image a texture. The library still samples it, so that coordinates and borders follow
//! OpenCL's rules; only the code that knows a pixel's bytes is replaced, by the device's own.
//!
//! ```text
//! image_load_f32(pixel) { … image[8 + pixel] … }   →   image_load_f32(pixel) { textureLoad(image, …) }
//! ```

use super::image_formats::format_overrides;
use crate::Content;
use crate::ir_ext::{by, construct, returning, when};
use crate::recipe::Texels;
use crate::unit::{Home, Unit};
use clport_ir::image::{FORMAT_WORD, ImageAccess, ImageShape};
use clport_ir::{BinaryOp::*, *};
use clport_source::{Code, Diagnostic};
use std::collections::BTreeMap;

const INT4: TypeId = TypeId::vector(Scalar::I32, 4);
/// The library's index for the border.
const OUTSIDE: i32 = -1;
/// The values of `CL_RGBA` and `CL_SIGNED_INT8`, and the like. A texture's other orders are `R` and `RG`.
const FIRST_ORDER_WITH_ALPHA: u64 = 0x10B5;
const FIRST_SIGNED: u32 = 0x10D7;
const FIRST_UNSIGNED: u32 = 0x10DA;

/// A parameter that is bound as a texture.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub parameter: usize,
    pub shape: ImageShape,
    pub is_written: bool,
    pub texels: Texels,
}

/// The `override`s that hold a texture's channel order and type.
#[derive(Clone, Copy)]
struct Format([GlobalId; 2]);

pub fn run(unit: &mut Unit, kernel: &Kernel, has_textures: bool) {
    if !has_textures {
        return;
    }
    let formats: BTreeMap<_, _> =
        unit.module.globals.ids().filter_map(|id| Some((id, declare(unit, kernel, id)?))).collect();
    let is_flat =
        unit.textures.values().all(|it| matches!(it.shape, ImageShape::D1 | ImageShape::D2));
    let mut replaced = Vec::new();
    for id in unit.reached_from(unit.entry) {
        let function = &unit.module.functions[id];
        let texels = match function.name.as_str() {
            _ if !function.library => continue,
            "image_index" if is_flat => {
                pack_coordinates(unit, id);
                continue;
            }
            "image_load_f32" | "image_store_f32" => Texels::Float,
            "image_load_i32" => Texels::Integer,
            "image_store_i32" => Texels::Sint,
            "image_store_u32" => Texels::Uint,
            _ => continue,
        };
        let Some(image) = only_image(unit, id).filter(|&image| agree(unit, image, texels)) else {
            let message = "an image that is used with two kinds of pixel cannot be a texture";
            return unit.report(Diagnostic::error(Code::Unsupported, message));
        };
        replaced.push((id, image));
    }
    // The new bodies name their textures, which is no access to a header.
    replaced.iter().for_each(|&(id, _)| unit.module.functions[id].body.clear());
    unit.edit_exprs(|unit, expr| {
        if let ExprKind::Index(buffer, index) = &expr.kind
            && let (ExprKind::Global(id), Some(word)) = (&buffer.kind, index.as_constant())
            && let Some(format) = formats.get(id)
        {
            *expr = header_word(unit, *id, *format, word).bitcast(expr.ty).at(expr.span);
        }
    });
    for (id, image) in replaced {
        let access = Access { image, format: formats[&image], is_flat };
        unit.module.functions[id].body = access.body(unit, id);
    }
}

fn declare(unit: &mut Unit, kernel: &Kernel, id: GlobalId) -> Option<Format> {
    let &Home::Storage { content: Content::Buffer { parameter }, .. } = unit.homes.get(&id)? else {
        return None;
    };
    let Parameter { name, kind: ParameterKind::Image { shape, access }, .. } =
        &kernel.params[parameter]
    else {
        return None;
    };
    let is_written = *access == ImageAccess::Write;
    unit.textures.insert(id, Texture { parameter, shape: *shape, is_written, texels: Texels::Any });
    unit.atomic.remove(&id);
    unit.written.remove(&id);
    Some(Format(format_overrides(unit, name, parameter)))
}

fn only_image(unit: &Unit, function: FunctionId) -> Option<GlobalId> {
    let globals = unit.reached_from(function).into_iter().flat_map(|id| unit.survey(id).globals);
    let images: Vec<_> = globals.filter(|id| unit.textures.contains_key(id)).collect();
    images.first().copied().filter(|first| images.iter().all(|other| other == first))
}

fn agree(unit: &mut Unit, image: GlobalId, texels: Texels) -> bool {
    let known = unit.textures.get_mut(&image).map(|it| std::mem::replace(&mut it.texels, texels));
    known.is_some_and(|known| known == Texels::Any || known == texels)
}

/// A texture is under 2^15 wide and high, so a pixel's index can hold its coordinates side by side.
fn pack_coordinates(unit: &mut Unit, function: FunctionId) {
    let Function { params, vars, body, .. } = &mut unit.module.functions[function];
    let at = params.iter().find(|&&param| &*vars[param].name == "at");
    let (Some(&at), Some(StmtKind::Return(Some(index)))) =
        (at, body.last_mut().map(|it| &mut it.kind))
    else {
        return unit.internal_error("`image_index` does not end in a pixel's index".into());
    };
    let at = Expr::var(at, vars[at].ty);
    *index = by(at.clone().lane(1), ShiftLeft, 16).binary(Or, at.lane(0));
}

fn header_word(unit: &mut Unit, image: GlobalId, Format(format): Format, word: u64) -> Expr {
    if let Some(&part) = word.checked_sub(FORMAT_WORD).and_then(|at| format.get(at as usize)) {
        return unit.global(part);
    }
    let shape = unit.textures[&image].shape;
    let (texture, axes) = (vec![unit.address_of(unit.global(image))], axes(shape));
    match word as u8 {
        2 if shape == ImageShape::D2Array => unit.native("textureNumLayers", texture, TypeId::U32),
        axis if axis < axes => {
            unit.native("textureDimensions", texture, TypeId::vector(Scalar::U32, axes)).lane(axis)
        }
        _ => Expr::u32(1),
    }
}

/// Without an array's layers.
fn axes(shape: ImageShape) -> u8 {
    match shape {
        ImageShape::D2 | ImageShape::D2Array => 2,
        ImageShape::D3 => 3,
        _ => 1,
    }
}

struct Access {
    image: GlobalId,
    format: Format,
    is_flat: bool,
}

impl Access {
    /// For a function that takes a pixel's index, and a colour if it stores one.
    fn body(&self, unit: &mut Unit, id: FunctionId) -> Block {
        let Function { params, vars, result, .. } = &unit.module.functions[id];
        let given: Vec<_> = params.iter().map(|&var| Expr::var(var, vars[var].ty)).collect();
        let (result, is_outside) = (*result, given[0].clone().binary(Equal, Expr::i32(OUTSIDE)));
        let mut arguments = vec![unit.address_of(unit.global(self.image))];
        arguments.extend(self.coordinates(unit, &given[0]));
        if let Some(color) = given.get(1) {
            arguments.push(self.saturated(unit, color.clone()));
            let ExprKind::Call(function, arguments) =
                unit.native("textureStore", arguments, TypeId::VOID).kind
            else {
                return Vec::new();
            };
            unit.module.functions[function].pure = false;
            let store = StmtKind::Call { function, arguments, result: None };
            return vec![when(is_outside, vec![StmtKind::Return(None).into()]), store.into()];
        }
        arguments.push(Expr::i32(0));
        let mut texel = unit.native("textureLoad", arguments, result);
        if result == INT4 {
            // The runner declares the texture signed or unsigned, as its format is.
            texel = unit.native("vec4i", vec![texel], INT4);
        }
        // WebGPU makes a load outside harmless, and a branch would make each load wait for the last.
        let mut body = Vec::new();
        let texel = unit.bind(id, "texel", texel, &mut body);
        [body, returning(is_outside.select(self.border(unit, result), texel))].concat()
    }

    fn coordinates(&self, unit: &mut Unit, pixel: &Expr) -> Vec<Expr> {
        let [x, y, z] = if self.is_flat {
            [by(pixel.clone(), And, 0xffff), by(pixel.clone(), ShiftRight, 16), Expr::i32(0)]
        } else {
            let [width, height] = [0, 1]
                .map(|word| header_word(unit, self.image, self.format, word).convert(TypeId::I32));
            let row = pixel.clone().binary(Divide, width.clone());
            let x = pixel.clone().binary(Remainder, width);
            [x, row.clone().binary(Remainder, height.clone()), row.binary(Divide, height)]
        };
        let vector =
            |lanes: Vec<_>| construct(TypeId::vector(Scalar::I32, lanes.len() as u8), lanes);
        match unit.textures[&self.image].shape {
            ImageShape::D2 => vec![vector(vec![x, y])],
            ImageShape::D2Array => vec![vector(vec![x, y]), z],
            ImageShape::D3 => vec![vector(vec![x, y, z])],
            _ => vec![x],
        }
    }

    /// Black, and opaque where the format has no alpha.
    fn border(&self, unit: &Unit, ty: TypeId) -> Expr {
        let lane = ty.lane().map_or(TypeId::F32, TypeId::scalar);
        let alpha = by(unit.global(self.format.0[0]), Less, FIRST_ORDER_WITH_ALPHA).convert(lane);
        construct(ty, vec![Expr::zero(lane), Expr::zero(lane), Expr::zero(lane), alpha])
    }

    /// OpenCL holds an integer within its format's range, and WebGPU leaves that open.
    fn saturated(&self, unit: &Unit, color: Expr) -> Expr {
        let Some(lane) = color.ty.lane().filter(|lane| lane.is_integer()) else { return color };
        let first = if lane.is_signed() { FIRST_SIGNED } else { FIRST_UNSIGNED };
        let greatest = |bytes| {
            Expr::constant(
                TypeId::scalar(lane),
                Scalar::integer(bytes, lane.is_signed()).greatest() as u64,
            )
        };
        let has = |step| by(unit.global(self.format.0[1]), Equal, u64::from(first + step));
        let most = has(0).select(greatest(1), has(1).select(greatest(2), greatest(4))).splat(4);
        let below = Expr::math(MathOp::Min, vec![color, most.clone()]);
        match lane.is_signed() {
            true => Expr::math(MathOp::Max, vec![below, most.unary(UnaryOp::Not)]),
            false => below,
        }
    }
}
