//! The functions that passes add to a unit, and calls to them.

use super::Unit;
use crate::ir_ext::{is_cheap, returning};
use clport_ir::*;
use clport_source::Span;

impl Unit {
    /// A function of our own, built once for each name and signature. A `#` in the name starts a part
    /// that tells helpers apart and is not printed.
    pub fn helper(
        &mut self,
        name: &str,
        params: &[(&str, TypeId)],
        result: TypeId,
        build: impl FnOnce(&mut Self, FunctionId, Vec<Expr>) -> Block,
    ) -> FunctionId {
        let key = (name.to_owned(), params.iter().map(|param| param.1).chain([result]).collect());
        if let Some(&id) = self.helpers.get(&key) {
            return id;
        }
        let mut function = Function::new(name.split('#').next().unwrap_or(name), result);
        function.library = true;
        let params = params.iter().map(|&(name, ty)| function.add_param(name, ty)).collect();
        let id = self.module.functions.add(function);
        self.helpers.insert(key, id);
        self.module.functions[id].body = build(self, id, params);
        self.module.functions[id].pure =
            self.module.functions[id].body_is_pure(&self.module.functions);
        id
    }

    pub fn call(&self, function: FunctionId, arguments: Vec<Expr>) -> Expr {
        let span = arguments.iter().map(|argument| argument.span).find(|span| !span.is_none());
        let call =
            Expr::new(ExprKind::Call(function, arguments), self.module.functions[function].result);
        call.at(span.unwrap_or(Span::NONE))
    }

    /// `build(operands)` as a call to a helper, so that it may use each operand many times.
    pub fn outline(
        &mut self,
        name: &str,
        operands: Vec<Expr>,
        result: TypeId,
        build: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Expr {
        let names = ('a'..='z').cycle().map(String::from).take(operands.len()).collect::<Vec<_>>();
        let params: Vec<_> = names.iter().zip(&operands).map(|(name, e)| (&**name, e.ty)).collect();
        let function =
            self.helper(name, &params, result, |unit, _, params| returning(build(unit, params)));
        self.call(function, operands)
    }

    /// As [`Self::outline`], but in place where the operands cost nothing to repeat.
    pub fn share(
        &mut self,
        name: &str,
        operands: Vec<Expr>,
        result: TypeId,
        build: impl FnOnce(&mut Self, Vec<Expr>) -> Expr,
    ) -> Expr {
        if operands.iter().all(is_cheap) {
            return build(self, operands);
        }
        self.outline(name, operands, result, build)
    }

    /// A call to one of WGSL's own functions that the IR has no operation for.
    pub fn native(&mut self, name: &str, arguments: Vec<Expr>, result: TypeId) -> Expr {
        let params: Vec<_> = arguments.iter().map(|argument| ("given", argument.ty)).collect();
        let function =
            self.helper(&format!("{name}#native"), &params, result, |_, _, _| Vec::new());
        self.natives.insert(function);
        self.call(function, arguments)
    }

    /// A call into `library/soft`, with each argument's bits, and the result's, reinterpreted to fit.
    pub fn soft(&mut self, name: &str, arguments: Vec<Expr>, result: TypeId) -> Expr {
        let Some(id) = self.linked(name) else {
            self.internal_error(format!("the library has no `{name}`"));
            return Expr::zero(result);
        };
        let function = &self.module.functions[id];
        let types = function.params.iter().map(|&param| function.vars[param].ty);
        let arguments = arguments.into_iter().zip(types).map(|(value, ty)| value.bitcast(ty));
        self.call(id, arguments.collect()).bitcast(result)
    }

    pub fn linked(&mut self, name: &str) -> Option<FunctionId> {
        if let Some(&id) = self.library.get(name) {
            return Some(id);
        }
        let id = clport_front::library::link(&mut self.module, name)?;
        self.library.insert(name.into(), id);
        Some(id)
    }
}
