//! Functions as types and as values, and their declarations across units.

use crate::context::{Context, Lowered, all};
use crate::decl::{Signature, SignatureId};
use crate::scope::{Declared, Symbol};
use crate::types::{Qualified, Ty};
use crate::value::Value;
use clport_ir::{Expr, ExprKind, Function, FunctionId, Global, Space, TypeId};
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, Declarator, Derived, Ident, Name};
use std::rc::Rc;

/// With no parameters it says nothing of them, as C's `f()` does not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Prototype {
    pub result: Ty,
    pub params: Vec<Ty>,
    pub is_variadic: bool,
    pub depth: u32,
}

impl Context<'_> {
    pub fn function_type(
        &mut self,
        result: Qualified,
        params: &[ast::Param],
        is_variadic: bool,
        span: Span,
    ) -> Lowered<Qualified> {
        if let Ty::Array(..) | Ty::Function(_) = result.ty {
            let message = format!("a function cannot return `{}`", self.type_name(result.ty));
            return Err(self.type_error(span, message));
        }
        let params = self.host_parameters(params)?;
        Ok(self.prototype(result.ty, &params, is_variadic).into())
    }

    fn prototype(&mut self, result: Ty, params: &[Declared], is_variadic: bool) -> Ty {
        let params = params.iter().map(|param| param.ty.ty).collect();
        let new = Prototype { result, params, is_variadic, depth: self.type_depth(result) + 1 };
        let known = self.host.prototype_ids.entry(new.clone());
        Ty::Function(*known.or_insert_with(|| self.host.prototypes.add(new)))
    }

    /// Each is in scope for the lengths of those after it, which are not evaluated here.
    pub fn host_parameters(&mut self, params: &[ast::Param]) -> Lowered<Vec<Declared>> {
        let declare = |cx: &mut Self, param| {
            let declared = cx.parameter(param)?;
            if let Some(name) = &declared.name {
                let ty = cx.ir_type(declared.ty.ty);
                let place = Expr::var(cx.new_temporary(&name.name, ty, name.span), ty);
                cx.bind(name, Symbol::Object(Rc::new(declared.clone()), place));
            }
            Ok(declared)
        };
        self.capture(|cx| cx.scoped(|cx| all(params.iter().map(|param| declare(cx, param))))).1
    }

    /// A parameter that has lengths of its own, with those evaluated as its function begins.
    pub fn with_lengths(
        &mut self,
        param: &Declared,
        of: &Declarator,
        index: usize,
    ) -> Option<Declared> {
        let Derived::Function { params, .. } = of.derived.last()? else { return None };
        let written = params.get(index).filter(|_| self.is_variably_modified(param.ty.ty))?;
        self.parameter(written).ok()
    }

    /// As in `handler on_exit;`, where `handler` is a function's type.
    pub(super) fn function_by_typedef(
        &mut self,
        name: &Ident,
        it: Prototype,
        is_static: bool,
    ) -> Lowered<SignatureId> {
        let (span, stands_alone, is_parameter) = (name.span, false, true);
        let param = |&ty: &Ty| Declared {
            name: None,
            ty: ty.into(),
            span,
            stands_alone,
            is_parameter,
            align: None,
        };
        self.declare_host_function(Signature {
            name: name.clone(),
            result: it.result.into(),
            params: it.params.iter().map(param).collect(),
            is_overloadable: false,
            is_kernel: false,
            is_variadic: it.is_variadic,
            is_static,
            is_inline: false,
            attributes: String::new(),
            required_group_size: None,
            required_sub_group_size: None,
            definition: None,
            function: None,
        })
    }

    pub fn declare_host_function(&mut self, mut new: Signature) -> Lowered<SignatureId> {
        let name = new.name.clone();
        new.is_overloadable = false;
        let old = match self.lookup_in_file(&name.name) {
            Some((Symbol::Functions(known), _)) => Some(known[0]),
            Some((Symbol::Poisoned, _)) | None => None,
            Some((_, first)) => return Err(self.redefinition(&name, first)),
        };
        if let Some(old) = old {
            self.check_redeclaration(old, &new)?;
            let old = &self.signatures[old];
            (new.function, new.definition) = (old.function, old.definition);
            new.is_static |= old.is_static;
            if new.params.is_empty() && old.definition.is_some() {
                (new.params, new.is_variadic) = (old.params.clone(), old.is_variadic);
            }
        }
        if new.function.is_none() && !new.is_static {
            new.function = Some(self.external_function(&name.name));
        }
        let is_static = new.is_static;
        let id = self.signatures.add(new);
        self.function_of(id);
        if !is_static {
            self.host.first_declared.entry(name.name.clone()).or_insert(id);
        }
        if !self.at_file_scope() {
            self.bind(&name, Symbol::Functions(vec![id]));
        }
        self.bind_in_file(&name, Symbol::Functions(vec![id]));
        Ok(id)
    }

    /// Our headers declare more than C's do, so a program may use their names in its own way.
    fn check_redeclaration(&mut self, old: SignatureId, new: &Signature) -> Lowered<()> {
        let Signature { name, result, params, .. } = &self.signatures[old];
        let (first, result) = (name.span, result.ty);
        let is_ours = self.sources.file(first.file).is_some_and(|file| file.name.starts_with('<'));
        if is_ours || params.is_empty() || new.params.is_empty() {
            return Ok(());
        }
        if self.takes_the_same(old, new) && self.are_compatible(result, new.result.ty) {
            return Ok(());
        }
        let message = format!("`{}` is declared again with other types", new.name.name);
        let error = Diagnostic::error(Code::Type, message).at(new.name.span);
        Err(self.fail(error.label(first, "first declared here")))
    }

    pub(super) fn external_function(&mut self, name: &Name) -> FunctionId {
        let new = || self.module.functions.add(Function::new(&**name, TypeId::VOID));
        *self.host.functions.entry(name.clone()).or_insert_with(new)
    }

    /// Whether this definition is to be the function's, which another unit may have given one.
    pub fn takes_definition(&mut self, id: SignatureId) -> bool {
        let function = self.function_of(id);
        let Signature { name, result, is_inline, .. } = &self.signatures[id];
        let (name, result, is_weak) =
            (name.clone(), result.ty, *is_inline || self.linkage.unit == 0);
        let first = self.module.functions[function].span;
        let gives_way = self.host.weak.contains(&function);
        if !first.is_none() && !gives_way {
            if !is_weak {
                self.redefinition(&name, first);
            }
            return false;
        }
        self.host.weak.retain(|&it| it != function);
        self.host.weak.extend(is_weak.then_some(function));
        self.module.functions[function].result = self.ir_type(result);
        true
    }

    pub(super) fn type_of(&mut self, id: SignatureId) -> Ty {
        let Signature { result, params, is_variadic, .. } = &self.signatures[id];
        self.prototype(result.ty, &params.clone(), *is_variadic)
    }

    pub fn function_value(&mut self, id: SignatureId) -> Value {
        let (function, ty) = (self.function_of(id), self.type_of(id));
        let Ident { name, span } = &self.signatures[id].name;
        let (name, span) = (name.to_string(), *span);
        let stand_in = Global { name, space: Space::Private, ty: TypeId::VOID, init: None, span };
        let new = || self.module.globals.add(stand_in);
        let global = *self.host.addresses.entry(function).or_insert_with(new);
        Value::place(Expr::new(ExprKind::Global(global), TypeId::VOID), ty.into())
    }
}
