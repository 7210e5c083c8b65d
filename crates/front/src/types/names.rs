//! Types as C writes them, for messages.

use super::{Qualified, Ty};
use crate::context::Context;
use clport_ir::image::ImageShape;
use clport_ir::{RecordId, Space};

pub const IMAGE_TYPES: [(&str, ImageShape); 6] = [
    ("image1d_t", ImageShape::D1),
    ("image1d_buffer_t", ImageShape::D1Buffer),
    ("image1d_array_t", ImageShape::D1Array),
    ("image2d_t", ImageShape::D2),
    ("image2d_array_t", ImageShape::D2Array),
    ("image3d_t", ImageShape::D3),
];

impl Context<'_> {
    pub fn type_name(&self, ty: Ty) -> String {
        self.declaration_text(ty.into(), "")
    }

    /// The declaration of `declarator` with this type, as in `__global float *__local rows[4]`.
    pub fn declaration_text(&self, ty: Qualified, declarator: &str) -> String {
        let mut words = Vec::new();
        let is_spelt = |space: &Space| match space {
            Space::Private => self.is_opencl_2() && declarator.starts_with('*'),
            space => *space != Space::Generic,
        };
        words.extend(ty.written_space.filter(is_spelt).map(Space::name));
        words.extend(ty.is_const.then_some("const"));
        words.extend(ty.is_volatile.then_some("volatile"));
        if let (Some(element), Ty::Array(_, len)) = (self.element_type(ty), ty.ty) {
            let len = len.map(|len| len.to_string()).unwrap_or_default();
            let (open, close) = if declarator.starts_with('*') { ("(", ")") } else { ("", "") };
            return self.declaration_text(element, &format!("{open}{declarator}{close}[{len}]"));
        }
        let pointee = self.pointee(ty.ty);
        let base = [if ty.is_atomic { "atomic_" } else { "" }, &self.base_name(ty.ty)].concat();
        words.extend([base.as_str(), declarator].into_iter().filter(|word| !word.is_empty()));
        let text = words.join(" ").replace(" [", "[");
        pointee.map(|pointee| self.declaration_text(pointee, &format!("*{text}"))).unwrap_or(text)
    }

    fn base_name(&self, ty: Ty) -> String {
        match ty {
            Ty::Void => "void".into(),
            Ty::Number(ty) => self.module.types.name(ty),
            Ty::Pointer(_) | Ty::Array(..) => String::new(),
            Ty::Record(id) => self.record_name(id),
            Ty::Image(shape, access) => {
                let name = IMAGE_TYPES.iter().find(|(_, it)| *it == shape).map_or("", |it| it.0);
                format!("__{} {name}", access.name())
            }
            Ty::Sampler => "sampler_t".into(),
            Ty::Event => "event_t".into(),
            Ty::Function(_) => "function".into(),
        }
    }

    fn record_name(&self, id: RecordId) -> String {
        let record = &self.module.types.records[id];
        match self.types.records.get(&id) {
            Some(members) if members.is_named_by_typedef => record.name.clone(),
            _ => format!("{} {}", if record.is_union { "union" } else { "struct" }, record.name),
        }
    }
}
