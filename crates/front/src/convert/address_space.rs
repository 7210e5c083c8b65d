//! Explains a pointer that would have to change its address space.

use crate::context::{ASK_FOR_OPENCL_3, Context, Failed};
use crate::scope::Declared;
use crate::types::{Qualified, Ty};
use crate::value::Value;
use clport_ir::Space;
use clport_source::{Code, Diagnostic};

const TWO_SPACES: &str = "a pointer has two address spaces: the one before the `*` says where it \
                          points, and the one after the `*` says where it is kept";

impl Context<'_> {
    pub(super) fn conversion_changes_space(
        &mut self,
        value: &Value,
        to: Ty,
        target: Option<&Declared>,
    ) -> Failed {
        let (from, into) = (self.type_name(value.ty), self.type_name(to));
        let error =
            Diagnostic::error(Code::AddressSpace, format!("expected `{into}`, found `{from}`"));
        let (found, wanted) = (self.space_of(value.ty), self.space_of(to));
        if found == wanted {
            return self.fail(error.at(value.span()).hint(TWO_SPACES));
        }
        let mut error = error.label(value.span(), format!("points to `{}` memory", found.name()));
        if let Some(target) = target {
            error = error
                .label(target.span, format!("declared to point to `{}` memory", wanted.name()));
        }
        error = error.hint(TWO_SPACES);
        let why = match (found, wanted) {
            (_, Space::Private) if !self.is_opencl_2() => {
                Some("with no address space before the `*`, it points to `__private` memory")
            }
            (Space::Constant, Space::Generic) => {
                Some("a generic pointer reaches all memory but `__constant`")
            }
            (Space::Generic, Space::Private | Space::Local | Space::Global) => {
                Some("if it points there, cast it; `to_global` and its kin test that first")
            }
            _ => None,
        };
        error = why.into_iter().fold(error, Diagnostic::hint);
        if let Some(target) = target {
            let is_const = self.pointee(value.ty).is_some_and(|pointee| pointee.is_const);
            error = self.offer_declarations(error, target, (found, is_const), wanted);
        }
        self.fail(self.offer_generic(error, found, wanted))
    }

    fn offer_declarations(
        &mut self,
        mut error: Diagnostic,
        target: &Declared,
        (found, is_const): (Space, bool),
        wanted: Space,
    ) -> Diagnostic {
        let pointing = self.pointing_to(target.ty, found, is_const);
        let mut offers = vec![(format!("to point to `{}` memory", found.name()), pointing)];
        if wanted == Space::Local && !target.is_parameter && target.ty.written_space.is_none() {
            let purpose =
                format!("to keep pointers to `{}` memory in `__local` memory", found.name());
            let position = usize::from(!matches!(target.ty.ty, Ty::Array(..)));
            offers.insert(position, (purpose, pointing.in_space(Space::Local)));
        }
        for (purpose, ty) in offers {
            let text = self.declaration_text(ty, target.name.as_ref().map_or("", |it| &it.name));
            error = error.hint(format!("{purpose}, declare it as `{text}`"));
            if target.stands_alone && self.written(target.span).is_some() {
                error = error.fix(purpose, target.span, text);
            }
        }
        if target.is_parameter && wanted != Space::Generic {
            error =
                error.hint("a function takes pointers to one address space: write one for each");
        }
        error
    }

    pub(super) fn cast_changes_space(&mut self, value: &Value, to: Ty) -> Failed {
        let (found, wanted) = (self.space_of(value.ty), self.space_of(to));
        let message = format!(
            "a cast cannot make a pointer to `{}` memory point to `{}` memory",
            found.name(),
            wanted.name()
        );
        let is_const = self.pointee(value.ty).is_some_and(|pointee| pointee.is_const);
        let corrected = self.pointing_to(to.into(), found, is_const);
        let hint = format!("keep the address space: `({})`", self.type_name(corrected.ty));
        let copy = "the spaces are separate memories: to move data between them, copy the elements";
        let error = Diagnostic::error(Code::AddressSpace, message).at(value.span());
        self.fail(self.offer_generic(error.hint(hint).hint(copy), found, wanted))
    }

    /// Tells of the generic address space, where that would make the conversion right.
    fn offer_generic(&self, error: Diagnostic, found: Space, wanted: Space) -> Diagnostic {
        if self.is_opencl_2() || wanted != Space::Private || found == Space::Constant {
            return error;
        }
        error.hint(format!(
            "or let such a pointer reach `{}` memory too: {ASK_FOR_OPENCL_3}",
            found.name()
        ))
    }

    fn space_of(&self, pointer: Ty) -> Space {
        self.pointee(pointer).map_or(Space::Private, Qualified::space)
    }

    /// A pointer, or an array of them, made to point to `space`.
    fn pointing_to(&mut self, ty: Qualified, space: Space, is_const: bool) -> Qualified {
        match (ty.ty, self.element_type(ty), self.pointee(ty.ty)) {
            (Ty::Array(_, len), Some(element), _) => {
                let element = self.pointing_to(element, space, is_const);
                self.array_of(element, len)
            }
            (_, _, Some(pointee)) => {
                let pointee = Qualified { is_const: is_const || pointee.is_const, ..pointee };
                Qualified { ty: self.pointer_to(pointee.in_space(space)), ..ty }
            }
            _ => ty,
        }
    }
}
