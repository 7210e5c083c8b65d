//! Addresses, work-items and numbers in the words of the kernel's author.

use crate::code::{Executable, coordinates};
use crate::object::{Object, split};
use clport_ir::image::HEADER_BYTES;
use clport_ir::{Type, TypeId, Types};

impl Executable<'_> {
    /// The object that an address belongs to, and the offset in it.
    pub fn locate(&self, address: u64) -> Option<(&Object, i64)> {
        let (object, offset) = split(address);
        Some((self.objects.get(object).filter(|_| object != 0)?, offset))
    }

    /// The smallest part that holds `size` bytes at `address`: `tile[3][17]`, `bodies[2].mass`, or
    /// for a pixel `photo(3, 17)`.
    pub fn element_name(&self, address: u64, size: u32) -> String {
        let Some((object, offset)) = self.locate(address) else { return "NULL".into() };
        let (types, name) = (&self.module.types, &object.name);
        if let Some(image) = object.image() {
            let pixel =
                (offset as u64).saturating_sub(HEADER_BYTES as u64) / image.pixel_bytes() as u64;
            let dimensions = if image.size[2] > 1 { 3 } else { 2 };
            return format!("{name}{}", id(coordinates(pixel, image.size), dimensions));
        }
        let is_inside = (0..object.size.into()).contains(&offset);
        let (start, element) = match types[object.ty] {
            _ if object.is_argument => (name.clone(), object.ty),
            Type::Array(element, _) => (name.clone(), element),
            _ if is_inside => {
                return format!("{name}{}", path(types, object.ty, offset as u32, size));
            }
            _ => (format!("(&{name})"), object.ty),
        };
        let stride = i64::from(types.size(element).max(1));
        let within = path(types, element, offset.rem_euclid(stride) as u32, size);
        format!("{start}[{}]{within}", offset.div_euclid(stride))
    }

    /// `work-item 5` or `work-item (3, 1)`, by its global id.
    pub fn item_name(&self, group: u64, lane: u32) -> String {
        format!("work-item {}", id(self.global_id(group, lane), self.launch.dimensions))
    }

    pub fn group_name(&self, group: u64) -> String {
        format!("group {}", id(self.group_id(group), self.launch.dimensions))
    }
}

/// `5` or `(3, 1)`.
pub fn id([x, y, z]: [u32; 3], dimensions: u32) -> String {
    match dimensions {
        1 => x.to_string(),
        2 => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    }
}

fn path(types: &Types, ty: TypeId, offset: u32, size: u32) -> String {
    let holds =
        |start: u32, part: TypeId| start <= offset && offset + size <= start + types.size(part);
    let step = match types[ty] {
        Type::Array(element, _) => {
            let index = offset / types.size(element).max(1);
            Some((format!("[{index}]"), index * types.size(element), element))
        }
        Type::Vector(scalar, lanes) => {
            let lane = offset / scalar.size();
            let name = match lanes {
                ..=4 => format!(".{}", ["x", "y", "z", "w"][lane as usize]),
                _ => format!(".s{lane:x}"),
            };
            Some((name, lane * scalar.size(), TypeId::scalar(scalar)))
        }
        Type::Record(id) => (types.records[id].fields.iter())
            .find(|field| holds(field.offset, field.ty))
            .map(|field| {
                let name =
                    if field.name.is_empty() { String::new() } else { format!(".{}", field.name) };
                (name, field.offset, field.ty)
            }),
        _ => None,
    };
    let is_whole = offset == 0 && size == types.size(ty) && !matches!(types[ty], Type::Array(..));
    match step {
        Some((name, start, part)) if holds(start, part) && !is_whole => {
            name + &path(types, part, offset - start, size)
        }
        _ => String::new(),
    }
}
