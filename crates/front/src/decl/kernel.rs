//! What makes a function a kernel, and what it may take from the host.

use super::SignatureId;
use crate::context::{Context, Failed, Lowered, all};
use crate::scope::Declared;
use crate::types::{Qualified, Ty};
use clport_ir::{FunctionId, Kernel, Parameter, ParameterKind, Space, sub_group};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{Attribute, Declarator, Derived, Expr, ExprKind, Param};

impl Context<'_> {
    pub(super) fn required_group_size<'e>(
        &mut self,
        mut attributes: impl Iterator<Item = &'e Attribute>,
    ) -> Lowered<Option<[u32; 3]>> {
        let Some(attribute) = attributes.find(|it| &*it.name.name == "reqd_work_group_size") else {
            return Ok(None);
        };
        let sizes =
            all(attribute.args.iter().map(|size| self.require_integer(size, "a group's size")))?;
        let sizes: Option<Vec<_>> =
            sizes.iter().map(|&size| u32::try_from(size).ok().filter(|&it| it > 0)).collect();
        let sizes = sizes.and_then(|sizes| sizes.try_into().ok());
        let message = "`reqd_work_group_size` takes three positive numbers, as in `(64, 1, 1)`";
        sizes.map(Some).ok_or_else(|| self.type_error(attribute.name.span, message))
    }

    pub(super) fn required_sub_group_size<'e>(
        &mut self,
        mut attributes: impl Iterator<Item = &'e Attribute>,
    ) -> Lowered<Option<u32>> {
        let Some(Attribute { name, args, .. }) =
            attributes.find(|it| it.name.name.ends_with("reqd_sub_group_size"))
        else {
            return Ok(None);
        };
        let size = match &args[..] {
            // Qualcomm's two words, as Adreno's GPUs mean them.
            [Expr { kind: ExprKind::String(word), .. }] if **word == *b"half" => 64,
            [Expr { kind: ExprKind::String(word), .. }] if **word == *b"full" => 128,
            [size] => self.require_integer(size, "a sub-group's size")?,
            _ => 0,
        };
        let size = sub_group::SIZES.into_iter().find(|&it| i128::from(it) == size);
        let message = format!("`{}` takes a power of two from 1 to 128", name.name);
        size.map(Some).ok_or_else(|| self.type_error(name.span, message))
    }

    pub(super) fn add_kernel(
        &mut self,
        id: SignatureId,
        function: FunctionId,
        declarator: &Declarator,
    ) {
        let Some(Derived::Function { params: written, .. }) = declarator.derived.last() else {
            return;
        };
        let signature = &self.signatures[id];
        let (name, params) = (signature.name.clone(), signature.params.clone());
        let required_group_size = signature.required_group_size;
        let required_sub_group_size = signature.required_sub_group_size;
        let attributes = signature.attributes.clone();
        if signature.result.ty != Ty::Void {
            let error = Diagnostic::error(Code::Type, "a kernel must return `void`").at(name.span);
            self.fail(error.hint("give results to the host through a `__global` pointer"));
        }
        let params = params.iter().zip(written);
        let Ok(params) = all(params.map(|(param, written)| self.kernel_parameter(param, written)))
        else {
            return;
        };
        self.module.kernels.push(Kernel {
            name: name.name.to_string(),
            function,
            params,
            required_group_size,
            required_sub_group_size,
            takes_remainders: self.is_opencl_2() && !self.options.build.uniform_work_group_size,
            attributes,
        });
    }

    fn kernel_parameter(&mut self, param: &Declared, written: &Param) -> Lowered<Parameter> {
        let kind = match (param.ty.ty, self.pointee(param.ty.ty)) {
            (_, Some(pointee)) => self.pointer_parameter(param, pointee)?,
            (Ty::Image(shape, access), _) => ParameterKind::Image { shape, access },
            (Ty::Sampler, _) => ParameterKind::Sampler,
            (ty, _) => {
                self.check_value_parameter(param)?;
                ParameterKind::Value(self.ir_type(ty))
            }
        };
        let (name, span) =
            param.name.as_ref().map_or(("unused", param.span), |it| (&*it.name, it.span));
        let type_name =
            self.written_type(param).unwrap_or_else(|| self.declaration_text(param.ty, ""));
        let declared = self.described(param.ty, written);
        Ok(Parameter { name: name.into(), type_name, kind, declared, span })
    }

    fn pointer_parameter(
        &mut self,
        param: &Declared,
        pointee: Qualified,
    ) -> Lowered<ParameterKind> {
        let element = self.ir_type(pointee.ty);
        if pointee.ty.is_pointer() && !self.is_opencl_2() && pointee.space() != Space::Local {
            let error = Diagnostic::error(Code::Type, "a kernel cannot take a pointer to pointers");
            let hint = "the host's addresses mean nothing on the device: pass one flat buffer, and index it";
            return Err(self.fail(error.at(param.span).hint(hint)));
        }
        self.check_buffer_layout(pointee, param.span);
        match pointee.space() {
            Space::Private | Space::Generic => Err(self.private_pointer_parameter(param, pointee)),
            Space::Local => Ok(ParameterKind::Local { element }),
            space => Ok(ParameterKind::Buffer {
                element,
                is_const: pointee.is_const || space == Space::Constant,
            }),
        }
    }

    fn private_pointer_parameter(&mut self, param: &Declared, pointee: Qualified) -> Failed {
        let message =
            "a kernel's pointer must say where it points: `__global`, `__constant` or `__local`";
        let error = Diagnostic::error(Code::AddressSpace, message)
            .label(param.span, format!("points to `{}` memory", pointee.space().name()));
        let pointer =
            Qualified { ty: self.pointer_to(pointee.in_space(Space::Global)), ..param.ty };
        let text = self.declaration_text(pointer, param.name.as_ref().map_or("", |it| &it.name));
        let error = error.hint(format!("for a buffer from the host, write `{text}`"));
        let error = match self.written(param.span) {
            Some(old) if !old.contains("private") && !old.contains("generic") => {
                error.fix("add `__global`", param.span, format!("__global {old}"))
            }
            _ => error,
        };
        self.fail(error)
    }

    fn check_value_parameter(&mut self, param: &Declared) -> Lowered<()> {
        let (what, hint) = match param.ty.ty {
            Ty::Event => ("`event_t`", "events exist only within a work-group"),
            ty if ty == Ty::BOOL => ("`bool`", "its size varies between devices: pass an `int`"),
            Ty::Number(_) if param.ty.is_address_sized => (
                "`size_t` or its kin",
                "its size varies between devices: pass a `uint` or a `ulong`",
            ),
            Ty::Record(_) if self.holds_address(param.ty) => (
                "a struct that holds a pointer or a `size_t`",
                "pass each buffer as a parameter of its own, and use `uint` or `ulong` for sizes",
            ),
            _ => return Ok(()),
        };
        let error = Diagnostic::error(Code::Type, format!("a kernel cannot take {what}"));
        Err(self.fail(error.at(param.span).hint(hint)))
    }

    /// The parameter's text without its name.
    fn written_type(&self, param: &Declared) -> Option<String> {
        let name = param.name.as_ref()?.span;
        self.written(name)?;
        let before = self.written(Span { end: name.start, ..param.span })?;
        let after = self.written(Span { start: name.end, ..param.span })?;
        let words: Vec<_> = before.split_whitespace().chain(after.split_whitespace()).collect();
        Some(words.join(" ")).filter(|text| !text.is_empty() && !text.contains('/'))
    }
}
