//! What a prototype or a definition says of a function.

use crate::context::{Context, Failed, Lowered, all};
use crate::scope::{Declared, Symbol};
use crate::types::{Qualified, Ty, has_attribute};
use clport_ir::{Function, FunctionId, Id, Space};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, Declarator, Derived, Ident, Specifiers};
use std::rc::Rc;

pub type SignatureId = Id<Signature>;

pub struct Signature {
    pub name: Ident,
    pub result: Qualified,
    pub params: Rc<[Declared]>,
    pub is_overloadable: bool,
    pub is_kernel: bool,
    pub is_variadic: bool,
    pub is_static: bool,
    /// Its definition is `inline`, so other units may have one too.
    pub is_inline: bool,
    pub attributes: String,
    pub required_group_size: Option<[u32; 3]>,
    pub required_sub_group_size: Option<u32>,
    /// Where its body begins.
    pub definition: Option<Span>,
    /// Made by the definition or the first call.
    pub function: Option<FunctionId>,
}

impl Context<'_> {
    /// Declares the function, or adds to an earlier declaration of it.
    pub(super) fn signature(
        &mut self,
        name: &Ident,
        base: Qualified,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> Lowered<SignatureId> {
        let Some((Derived::Function { params, is_variadic }, derived)) =
            declarator.derived.split_last()
        else {
            return Err(Failed);
        };
        let result = self.derived_type(base, derived, declarator.span);
        let params = self.parameters(params);
        let (result, params) = (result?, params?);
        if *is_variadic && &*name.name != "printf" && !self.is_host() {
            return Err(self
                .type_error(declarator.span, "OpenCL C has no functions with variable arguments"));
        }
        if let Ty::Array(..) | Ty::Function(_) | Ty::Image(..) | Ty::Sampler = result.ty {
            let message = format!("a function cannot return `{}`", self.type_name(result.ty));
            return Err(self.type_error(name.span, message));
        }
        let attributes = specifiers.attributes.iter().chain(&declarator.attributes);
        self.refuse_attributes(attributes.clone(), &["mode"], "a function")?;
        let of_vectors = ["vector_size", "ext_vector_type"];
        self.refuse_attributes(&declarator.attributes, &of_vectors, "a function")?;
        let signature = Signature {
            name: name.clone(),
            result,
            params: params.into(),
            is_overloadable: has_attribute(attributes.clone(), "overloadable") || *is_variadic,
            is_kernel: specifiers.is_kernel,
            is_variadic: *is_variadic,
            is_static: specifiers.storage == Some(ast::Storage::Static),
            is_inline: specifiers.is_inline,
            required_group_size: self.required_group_size(attributes.clone())?,
            required_sub_group_size: self.required_sub_group_size(attributes.clone())?,
            attributes: self.kernel_attributes(attributes)?,
            definition: None,
            function: None,
        };
        match self.is_host() {
            true => self.declare_host_function(signature),
            false => self.declare_function(signature),
        }
    }

    pub fn parameters(&mut self, params: &[ast::Param]) -> Lowered<Vec<Declared>> {
        match self.is_host() {
            true => self.host_parameters(params),
            false => self.scoped(|cx| all(params.iter().map(|param| cx.parameter(param)))),
        }
    }

    pub fn parameter(&mut self, param: &ast::Param) -> Lowered<Declared> {
        let base = self.specified_type(&param.specifiers)?;
        let (derived, span) = (&param.declarator.derived[..], param.span);
        // An array parameter is a pointer, whatever its length.
        let mut ty = match derived.split_last() {
            Some((Derived::Array(_), inner)) => {
                let element = self.derived_type(base, inner, span)?;
                self.declared_pointer(element).into()
            }
            _ => self.derived_type(base, derived, span)?,
        };
        let function = matches!(ty.ty, Ty::Function(_)).then_some(ty);
        if let Some(element) = self.element_type(ty).or(function) {
            ty = self.declared_pointer(element).into();
        }
        let ty = self.with_attributes(ty, &param.specifiers, &param.declarator)?;
        let name = param.declarator.name.clone();
        if ty.space() != Space::Private && !matches!(ty.ty, Ty::Image(..)) {
            return Err(self.parameter_in_space(ty, name.as_ref(), span));
        }
        let declared = Declared {
            name,
            ty: Qualified { written_space: None, ..ty },
            span,
            stands_alone: true,
            is_parameter: true,
            align: None,
        };
        Ok(declared)
    }

    fn parameter_in_space(&mut self, ty: Qualified, name: Option<&Ident>, span: Span) -> Failed {
        let space = ty.space().name();
        let error = Diagnostic::error(
            Code::AddressSpace,
            format!("a parameter cannot be kept in `{space}` memory"),
        );
        let pointer = self.pointer_to(self.pointee(ty.ty).unwrap_or(ty).in_space(ty.space()));
        let text = self.declaration_text(pointer.into(), name.map_or("", |name| &name.name));
        let hint = format!(
            "a parameter is always kept in private memory, but it may point to `{space}` memory: `{text}`"
        );
        self.fail(error.at(span).hint(hint))
    }

    fn declare_function(&mut self, new: Signature) -> Lowered<SignatureId> {
        let name = new.name.clone();
        let mut known = match self.lookup_in_file(&name.name) {
            Some((Symbol::Functions(known), _)) => known,
            Some((Symbol::Poisoned, _)) | None => Vec::new(),
            Some((_, first)) => return Err(self.redefinition(&name, first)),
        };
        let same = known.iter().copied().find(|&old| self.takes_the_same(old, &new));
        let clashing = known.iter().copied().find(|&old| match same {
            Some(same) => {
                same == old && !self.are_compatible(self.signatures[old].result.ty, new.result.ty)
            }
            None => !self.signatures[old].is_overloadable && !new.is_overloadable,
        });
        if let Some(old) = clashing {
            let message = format!("`{}` is declared again with other types", name.name);
            let error = Diagnostic::error(Code::Type, message).at(name.span);
            let error = error.label(self.signatures[old].name.span, "first declared here");
            return Err(self.fail(
                error.hint(
                    "functions may share a name if they have `__attribute__((overloadable))`",
                ),
            ));
        }
        let id = match same {
            Some(id) => {
                let old = &mut self.signatures[id];
                old.is_kernel |= new.is_kernel;
                old.is_static |= new.is_static;
                old.is_inline |= new.is_inline;
                if !new.attributes.is_empty() {
                    old.attributes = new.attributes;
                }
                old.required_group_size = new.required_group_size.or(old.required_group_size);
                old.required_sub_group_size =
                    new.required_sub_group_size.or(old.required_sub_group_size);
                (old.name, old.params) = (new.name, new.params);
                id
            }
            None => self.signatures.add(new),
        };
        known.extend(same.is_none().then_some(id));
        if !self.at_file_scope() {
            self.bind(&name, Symbol::Functions(known.clone()));
        }
        self.bind_in_file(&name, Symbol::Functions(known));
        Ok(id)
    }

    pub fn takes_the_same(&mut self, old: SignatureId, new: &Signature) -> bool {
        let params = self.signatures[old].params.clone();
        let mut pairs = params.iter().zip(new.params.iter()).map(|(a, b)| (a.ty.ty, b.ty.ty));
        params.len() == new.params.len()
            && pairs
                .all(|(a, b)| if new.is_overloadable { a == b } else { self.are_compatible(a, b) })
    }

    pub fn function_of(&mut self, id: SignatureId) -> FunctionId {
        if let Some(function) = self.signatures[id].function {
            return function;
        }
        let result = self.ir_type(self.signatures[id].result.ty);
        let signature = &mut self.signatures[id];
        let function = self.module.functions.add(Function::new(&*signature.name.name, result));
        *signature.function.insert(function)
    }
}
