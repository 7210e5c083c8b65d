//! Calls.

use crate::builtins;
use crate::context::{Context, Failed, Lowered, all};
use crate::decl::SignatureId;
use crate::lint::Width;
use crate::scope::Symbol;
use crate::value::Value;
use clport_source::{Code, Diagnostic, Span};
use clport_syntax::ast::{self, Ident};

impl Context<'_> {
    pub(super) fn call_expr(
        &mut self,
        callee: &ast::Expr,
        args: &[ast::Expr],
        span: Span,
    ) -> Lowered<Value> {
        let arguments = self.operands(args);
        match &callee.kind {
            ast::ExprKind::Name(name) => {
                self.call_named(&Ident { name: name.clone(), span: callee.span }, arguments, span)
            }
            _ => {
                let value = self.expr(callee)?;
                Err(self.type_error(
                    callee.span,
                    format!("`{}` is not a function", self.type_name(value.ty)),
                ))
            }
        }
    }

    fn call_named(
        &mut self,
        name: &Ident,
        arguments: Lowered<Vec<Value>>,
        span: Span,
    ) -> Lowered<Value> {
        let chosen = match self.lookup(&name.name) {
            Some(Symbol::Functions(candidates)) => {
                self.choose_overload(name, &candidates, arguments.as_ref().map_err(|_| Failed)?)?
            }
            Some(Symbol::Poisoned) => return Err(Failed),
            Some(_) => return Err(self.not_a_function(name)),
            None if builtins::exists(&name.name) => None,
            None => return Err(self.undeclared(name, true)),
        };
        match chosen {
            Some(signature) => self.call_declared(signature, arguments?, span),
            None => {
                let value = builtins::call(self, name, arguments, span)?;
                Ok(Value { width: Width::of_builtin(&name.name), ..value })
            }
        }
    }

    fn not_a_function(&mut self, name: &Ident) -> Failed {
        let mut error = Diagnostic::error(Code::Type, format!("`{}` is not a function", name.name))
            .at(name.span);
        if let Some(Symbol::Object(declared, _)) = self.lookup(&name.name) {
            error = error.label(declared.span, "it is this variable");
        }
        if builtins::exists(&name.name) {
            error = error.hint("the name hides the built-in function: choose another");
        }
        self.fail(error)
    }

    fn call_declared(
        &mut self,
        id: SignatureId,
        arguments: Vec<Value>,
        span: Span,
    ) -> Lowered<Value> {
        let signature = &self.signatures[id];
        let (params, result) = (signature.params.clone(), signature.result);
        if params.len() != arguments.len() {
            let plural = if params.len() == 1 { "" } else { "s" };
            let (name, count) = (&signature.name, arguments.len());
            let message =
                format!("`{}` takes {} argument{plural}, not {count}", name.name, params.len());
            let error =
                Diagnostic::error(Code::Type, message).at(span).label(name.span, "declared here");
            return Err(self.fail(error));
        }
        let pairs = arguments.into_iter().zip(params.iter());
        let arguments =
            all(pairs.map(|(value, param)| self.convert_for(value, param.ty.ty, Some(param))))?;
        let function = self.function_of(id);
        let expr = self.call(function, arguments, span);
        Ok(Value { width: Width::of(result), ..Value::new(expr, result.ty) })
    }
}
