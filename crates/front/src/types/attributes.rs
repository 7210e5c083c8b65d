//! The attributes that change a type.

use super::{Qualified, Ty};
use crate::context::{Context, Lowered};
use clport_ir::TypeId;
use clport_source::Code;
use clport_syntax::ast::Attribute;

/// What `aligned` with no number gives on the drivers that we know.
const DEFAULT_ALIGNMENT: u32 = 16;

pub fn has_attribute<'a>(attributes: impl IntoIterator<Item = &'a Attribute>, name: &str) -> bool {
    attributes.into_iter().any(|attribute| *attribute.name.name == *name)
}

impl Context<'_> {
    /// The greatest alignment that these ask for.
    pub fn alignment<'e>(
        &mut self,
        attributes: impl IntoIterator<Item = &'e Attribute>,
    ) -> Lowered<Option<u32>> {
        let mut greatest = None;
        for attribute in attributes.into_iter().filter(|it| &*it.name.name == "aligned") {
            let Some(bytes) = attribute.args.first() else {
                greatest = greatest.max(Some(DEFAULT_ALIGNMENT));
                continue;
            };
            let value = u32::try_from(self.require_integer(bytes, "an alignment")?).ok();
            let Some(value) = value.filter(|value| value.is_power_of_two() && *value <= 1 << 28)
            else {
                return Err(self.type_error(bytes.span, "an alignment must be a power of two"));
            };
            greatest = greatest.max(Some(value));
        }
        Ok(greatest)
    }

    /// Applies `aligned`, `ext_vector_type` and `vector_size` to the type of a typedef.
    pub fn typedef_attributes<'e>(
        &mut self,
        mut ty: Qualified,
        attributes: impl Iterator<Item = &'e Attribute> + Clone,
    ) -> Lowered<Qualified> {
        for attribute in attributes.clone() {
            let (name, span) = (&*attribute.name.name, attribute.name.span);
            let ("ext_vector_type" | "vector_size", [count]) = (name, &attribute.args[..]) else {
                continue;
            };
            let Some(lane) = ty.ty.as_scalar() else {
                return Err(self.type_error(span, format!("`{name}` applies to a scalar type")));
            };
            let unit = if name == "vector_size" { lane.size() } else { 1 };
            match self.require_integer(count, "a vector's width")? / i128::from(unit) {
                lanes @ (2..=4 | 8 | 16) => ty.ty = Ty::Number(TypeId::vector(lane, lanes as u8)),
                lanes => {
                    let message = format!("vectors have 2, 3, 4, 8 or 16 lanes, not {lanes}");
                    return Err(self.error(Code::Unsupported, count.span, message));
                }
            }
        }
        Ok(Qualified { align: self.alignment(attributes)?.or(ty.align), ..ty })
    }
}
