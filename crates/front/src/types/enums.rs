//! Enumerations.

use super::{Ty, has_attribute};
use crate::context::{Context, Lowered};
use crate::scope::Symbol;
use crate::value::Value;
use clport_ir::{Expr, Scalar, TypeId};
use clport_source::Code;
use clport_syntax::ast;

impl Context<'_> {
    pub(super) fn enum_type(&mut self, definition: &ast::Enum) -> Lowered<Ty> {
        let Some(enumerators) = &definition.enumerators else {
            let name = definition.tag.as_ref().map_or("", |tag| &tag.name);
            return self.lookup_tag(name).filter(|ty| ty.is_integer()).ok_or_else(|| {
                self.error(
                    Code::Undeclared,
                    definition.span,
                    format!("`enum {name}` is not defined"),
                )
            });
        };
        let (mut next, mut least, mut greatest) = (0, 0, 0);
        for ast::Enumerator { name, value } in enumerators {
            let given = value.as_ref().map(|value| self.require_integer(value, "an enumerator"));
            let value = given.and_then(Result::ok).unwrap_or(next);
            (next, least, greatest) = (value + 1, value.min(least), value.max(greatest));
            let fits = |scalar: &Scalar| (scalar.least()..=scalar.greatest()).contains(&value);
            let scalar = [Scalar::I32, Scalar::U32, Scalar::U64].into_iter().find(fits);
            let ty = TypeId::scalar(scalar.unwrap_or(Scalar::I64));
            self.declare(name, Symbol::Constant(Value::number(Expr::constant(ty, value as u64))));
        }
        // As in clang, the type is unsigned unless a value is negative.
        let sizes =
            if has_attribute(&definition.attributes, "packed") { &[1, 2, 4][..] } else { &[4] };
        let mut scalars = sizes.iter().map(|&size| Scalar::integer(size, least < 0));
        let fitting = scalars.find(|it| it.least() <= least && greatest <= it.greatest());
        let ty = Ty::scalar(fitting.unwrap_or(Scalar::integer(8, least < 0)));
        let unheeded = ["aligned", "vector_size", "ext_vector_type"];
        self.refuse_attributes(&definition.attributes, &unheeded, "an enum")?;
        let ty = self.with_mode(ty.into(), &definition.attributes)?.ty;
        if let Some(tag) = &definition.tag {
            if let Some((_, first)) = self.lookup_tag_here(&tag.name) {
                self.redefinition(tag, first);
            }
            self.bind_tag(tag, ty);
        }
        Ok(ty)
    }
}
