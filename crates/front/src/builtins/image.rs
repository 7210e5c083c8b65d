//! Images (6.12.14), sampled in software by `library/image`. To it every image has three axes.

use super::ops::{Ops, gather, lane_of};
use super::signature::FIXED;
use super::{Builtin, Call, row};
use crate::types::Ty;
use clport_ir::Scalar::{self, F16, F32, I32, U32};
use clport_ir::image::{ImageAccess, ImageShape, sampler};
use clport_ir::{Expr, TypeId};
use clport_source::{Code, Diagnostic};
use std::iter::once;

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FIXED, "float4 read_imagef(read_only image_t image, sampler_t sampler, int_coord at)",
        "Reads a pixel of a normalised or floating-point image, as red, green, blue and alpha.",
        |it| read(it, F32)),
    row(FIXED, "float4 read_imagef(read_only image_t image, sampler_t sampler, float_coord at)",
        "", |it| read(it, F32)),
    row(FIXED, "float4 read_imagef(read_only image_t image, int_coord at)", "", |it| read(it, F32)),
    row(FIXED, "half4 read_imageh(read_only image_t image, sampler_t sampler, int_coord at)",
        "`read_imagef`, rounded to `half`.", |it| read(it, F32).to(F16)),
    row(FIXED, "half4 read_imageh(read_only image_t image, sampler_t sampler, float_coord at)",
        "", |it| read(it, F32).to(F16)),
    row(FIXED, "half4 read_imageh(read_only image_t image, int_coord at)",
        "", |it| read(it, F32).to(F16)),
    row(FIXED, "int4 read_imagei(read_only image_t image, sampler_t sampler, int_coord at)",
        "Reads a pixel of an image of signed integers.", |it| read(it, I32)),
    row(FIXED, "int4 read_imagei(read_only image_t image, sampler_t sampler, float_coord at)",
        "", |it| read(it, I32)),
    row(FIXED, "int4 read_imagei(read_only image_t image, int_coord at)", "", |it| read(it, I32)),
    row(FIXED, "uint4 read_imageui(read_only image_t image, sampler_t sampler, int_coord at)",
        "Reads a pixel of an image of unsigned integers.", |it| read(it, I32).to(U32)),
    row(FIXED, "uint4 read_imageui(read_only image_t image, sampler_t sampler, float_coord at)",
        "", |it| read(it, I32).to(U32)),
    row(FIXED, "uint4 read_imageui(read_only image_t image, int_coord at)",
        "", |it| read(it, I32).to(U32)),
    row(FIXED, "void write_imagef(write_only image_t image, int_coord at, float4 color)",
        "Writes a pixel of a normalised or floating-point image.", |it| write(it, F32)),
    row(FIXED, "void write_imageh(write_only image_t image, int_coord at, half4 color)",
        "`write_imagef`, from `half`.", |it| write(it, F32)),
    row(FIXED, "void write_imagei(write_only image_t image, int_coord at, int4 color)",
        "Writes a pixel of signed integers, held within the format's range.", |it| write(it, I32)),
    row(FIXED, "void write_imageui(write_only image_t image, int_coord at, uint4 color)",
        "Writes a pixel of unsigned integers, held within the format's range.",
        |it| write(it, U32)),
    row(FIXED, "int get_image_width(image_t image)", "The width in pixels.", |it| extent(it, 0)),
    row(FIXED, "int get_image_height(image_t image)", "The height in pixels.", |it| extent(it, 1)),
    row(FIXED, "int get_image_depth(image_t image)", "The depth in pixels.", |it| extent(it, 2)),
    row(FIXED, "intn get_image_dim(image_t image)",
        "Width and height as an `int2`; of a 3D image, with its depth and 0 as an `int4`.",
        dimensions),
    row(FIXED, "size_t get_image_array_size(image_t image)",
        "The number of layers of an image array.", layers),
    row(FIXED, "int get_image_channel_order(image_t image)",
        "The format's order, such as `CLK_RGBA`.", |it| header(it, 3)),
    row(FIXED, "int get_image_channel_data_type(image_t image)",
        "The format's type of channel, such as `CLK_UNORM_INT8`.", |it| header(it, 4)),
];

/// The width of the coordinate vector.
pub(super) fn coordinates(shape: ImageShape) -> u8 {
    (axes(shape) + u8::from(is_array(shape))).next_power_of_two()
}

/// The layers of an array are not counted: no sampler applies to them.
fn axes(shape: ImageShape) -> u8 {
    match shape {
        ImageShape::D1 | ImageShape::D1Buffer | ImageShape::D1Array => 1,
        ImageShape::D2 | ImageShape::D2Array => 2,
        ImageShape::D3 => 3,
    }
}

fn is_array(shape: ImageShape) -> bool {
    matches!(shape, ImageShape::D1Array | ImageShape::D2Array)
}

fn shape(call: &Call) -> ImageShape {
    if let Ty::Image(shape, _) = call.given[0] { shape } else { ImageShape::D2 }
}

fn shape_name(shape: ImageShape) -> String {
    format!("{}d{}", axes(shape), if is_array(shape) { "_array" } else { "" })
}

/// The arguments that say where, as the library takes them.
fn place(at: Expr, shape: ImageShape) -> [Expr; 2] {
    let zero = Expr::zero(TypeId::scalar(lane_of(at.ty)));
    let lane = |lane| if lane < at.ty.lanes() { at.clone().lane(lane) } else { zero.clone() };
    [gather((0..3).map(lane)), Expr::i32(axes(shape).into())]
}

fn read(call: &mut Call, lane: Scalar) -> Expr {
    let (shape, mut args) = (shape(call), std::mem::take(&mut call.args));
    if args.len() == 2 {
        args.insert(1, Expr::u32(sampler::ADDRESS_NONE));
    } else if let Ty::Image(_, ImageAccess::ReadWrite) = call.given[0] {
        let error = Diagnostic::error(Code::Type, "a `read_write` image is read with no sampler");
        let error = error.at(call.span).hint("leave the sampler out, and give integer coordinates");
        return call.fail(error, TypeId::vector(lane, 4));
    }
    let known = call.cx.constant_integer(&args[1]);
    call.cx.check_sampler(known, lane, args[2].ty.lane(), call.span);
    let may_filter =
        lane == F32 && known.is_none_or(|bits| bits as u32 & sampler::FILTER_LINEAR != 0);
    let (verb, find) = match args[2].ty.lane() {
        Some(I32) => ("read", Some("image_locate")),
        _ if may_filter => ("sample", None),
        _ => ("nearest", Some("image_nearest")),
    };
    let name = format!("{verb}_image{}_{}", shape_name(shape), lane.suffix());
    call.function(&name, &["image", "mode", "at"], args, |call| {
        let [image, sampler, at] = call.take();
        let how = [sampler].into_iter().chain(place(at, shape));
        let Some(find) = find else { return call.library("image_sample", once(image).chain(how)) };
        let size = call.library("image_size", [image.clone()]);
        let pixel = call.library(find, once(size).chain(how));
        call.library(&format!("image_load_{}", lane.suffix()), [image, pixel])
    })
}

fn write(call: &mut Call, lane: Scalar) -> Expr {
    let (shape, [image, at, color]) = (shape(call), call.take());
    let name = format!("write_image{}_{}", shape_name(shape), lane.suffix());
    call.function(&name, &["image", "at", "color"], vec![image, at, color.to(lane)], |call| {
        let [image, at, color] = call.take();
        let size = call.library("image_size", [image.clone()]);
        let args = [size, Expr::u32(sampler::ADDRESS_NONE)].into_iter().chain(place(at, shape));
        let pixel = call.library("image_locate", args);
        call.library(&format!("image_store_{}", lane.suffix()), [image, pixel, color])
    })
}

fn header(call: &Call, word: u8) -> Expr {
    call.element(&call.args[0], Expr::u32(word.into())).to(I32)
}

fn lacks(call: &mut Call, result: TypeId) -> Expr {
    let message =
        format!("`{}` does not apply to `{}`", call.name, call.cx.type_name(call.given[0]));
    call.fail(Diagnostic::error(Code::Type, message).at(call.span), result)
}

fn extent(call: &mut Call, axis: u8) -> Expr {
    if axis < axes(shape(call)) { header(call, axis) } else { lacks(call, TypeId::I32) }
}

fn dimensions(call: &mut Call) -> Expr {
    match axes(shape(call)) {
        1 => lacks(call, TypeId::vector(I32, 2)),
        2 => gather([header(call, 0), header(call, 1)]),
        _ => gather([header(call, 0), header(call, 1), header(call, 2), Expr::i32(0)]),
    }
}

fn layers(call: &mut Call) -> Expr {
    let (shape, size) = (shape(call), call.cx.address_type(false));
    if is_array(shape) { header(call, axes(shape)).to(lane_of(size)) } else { lacks(call, size) }
}
