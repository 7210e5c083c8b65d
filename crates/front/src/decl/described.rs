//! A kernel and its parameters in the words of `clGetKernelInfo` and `clGetKernelArgInfo`.

use crate::context::{Context, Lowered, all};
use crate::types::{Qualified, Ty};
use clport_ir::{Declared, Space};
use clport_syntax::ast::{Attribute, Derived, Param, TypeSpecifier};

impl Context<'_> {
    pub(super) fn kernel_attributes<'e>(
        &mut self,
        attributes: impl Iterator<Item = &'e Attribute>,
    ) -> Lowered<String> {
        let mut words = Vec::new();
        for Attribute { name, args, ty } in attributes {
            let inside = match (&*name.name, ty) {
                (
                    "reqd_work_group_size" | "work_group_size_hint" | "intel_reqd_sub_group_size",
                    _,
                ) => {
                    let sizes = args.iter().map(|it| self.require_integer(it, "a group's size"));
                    all(sizes)?.iter().map(i128::to_string).collect::<Vec<_>>().join(",")
                }
                ("vec_type_hint", Some(hinted)) => {
                    let ty = self.named_type(hinted)?;
                    self.spelt(&hinted.specifiers.ty, ty.ty)
                }
                _ => continue,
            };
            words.push(format!("{}({inside})", name.name));
        }
        Ok(words.join(" "))
    }

    pub(super) fn described(&self, ty: Qualified, param: &Param) -> Declared {
        let (mut base, mut suffix) = (ty, String::new());
        for (step, _) in param.declarator.derived.iter().enumerate() {
            match base.ty {
                Ty::Array(_, len) if step > 0 => suffix += &format!("[{}]", len.unwrap_or(0)),
                _ => suffix.push('*'),
            }
            base = self.pointee(base.ty).or(self.element_type(base)).unwrap_or(base);
        }
        let type_name = self.spelt(&param.specifiers.ty, base.ty) + &suffix;
        let Some(pointee) = self.pointee(ty.ty) else {
            let space = if let Ty::Image(..) = ty.ty { Space::Global } else { Space::Private };
            return Declared { space, type_name, ..Declared::default() };
        };
        let outermost = param.declarator.derived.last();
        Declared {
            space: pointee.space(),
            type_name,
            is_const: pointee.is_const || pointee.space() == Space::Constant,
            is_restrict: param.specifiers.qualifiers.is_restrict
                || matches!(outermost, Some(Derived::Pointer(it)) if it.is_restrict),
            is_volatile: pointee.is_volatile,
        }
    }

    fn spelt(&self, specifier: &TypeSpecifier, ty: Ty) -> String {
        let tagged = match specifier {
            TypeSpecifier::Named(name) => return name.name.to_string(),
            TypeSpecifier::Record(it) => (if it.is_union { "union" } else { "struct" }, &it.tag),
            TypeSpecifier::Enum(it) => ("enum", &it.tag),
            _ => ("", &None),
        };
        match tagged {
            (keyword, Some(tag)) => format!("{keyword} {}", tag.name),
            _ => self.type_name(ty),
        }
    }
}
