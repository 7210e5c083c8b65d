//! What a row's lowering gets, and the ways of lowering that families share.

use super::names::Suffixes;
use super::ops::{self, Ops, gather, lane_of};
use crate::context::Context;
use crate::types::Ty;
use crate::value::{Value, folded, offset};
use clport_ir::{Expr, MathOp, Scalar, Space, StmtKind, TypeId, eval};
use clport_source::{Code, Diagnostic, Span};

pub struct Call<'c, 'a> {
    pub cx: &'c mut Context<'a>,
    pub name: &'c str,
    pub suffixes: Suffixes,
    /// What `gentype` stands for.
    pub ty: TypeId,
    /// The types of the arguments as they were written.
    pub given: Vec<Ty>,
    /// Converted to the parameters' types.
    pub args: Vec<Expr>,
    pub span: Span,
}

/// As it ends a function's name: `f32`, `u8x4`.
pub fn suffix(ty: TypeId) -> String {
    match (lane_of(ty).suffix(), ty.lanes()) {
        (lane, 1) => lane.into(),
        (lane, lanes) => format!("{lane}x{lanes}"),
    }
}

impl Call<'_, '_> {
    pub fn lane(&self) -> Scalar {
        lane_of(self.ty)
    }

    /// Takes the next `N` arguments.
    pub fn take<const N: usize>(&mut self) -> [Expr; N] {
        std::array::from_fn(|_| self.args.remove(0))
    }

    pub fn math(&mut self, op: MathOp) -> Expr {
        ops::math(op, std::mem::take(&mut self.args))
    }

    pub fn is_fast_math(&self) -> bool {
        self.lane() == Scalar::F32 && self.cx.has_option(|options| options.fast_relaxed_math)
    }

    pub fn emit(&mut self, kind: StmtKind) {
        self.cx.emit(kind, self.span);
    }

    /// Reports `error`, and gives a value that lets lowering go on.
    pub fn fail(&mut self, error: Diagnostic, result: TypeId) -> Expr {
        self.cx.fail(error);
        Expr::zero(result)
    }

    /// The place `pointer[index]`.
    pub fn element(&self, pointer: &Expr, index: Expr) -> Expr {
        self.cx.deref(offset(pointer.clone(), index)).at(self.span)
    }

    /// A function with this built-in's name, whose body is `formula` of the arguments.
    pub fn formula<const N: usize>(
        &mut self,
        params: [&str; N],
        formula: impl FnOnce(&mut Call, [Expr; N]) -> Expr,
    ) -> Expr {
        let (name, args) =
            (format!("{}_{}", self.name, suffix(self.ty)), std::mem::take(&mut self.args));
        self.function(&name, &params, args, |call| {
            let args = call.take();
            formula(call, args)
        })
    }

    /// Calls the function `name`, which `body` makes on first use, with the parameters as its
    /// arguments. Those may be used any number of times, and the shader gets a name to show.
    pub fn function(
        &mut self,
        name: &str,
        params: &[&str],
        args: Vec<Expr>,
        body: impl FnOnce(&mut Call) -> Expr,
    ) -> Expr {
        let (suffixes, ty) = (self.suffixes, self.ty);
        let lower = |cx: &mut Context, args, span| {
            body(&mut Call { cx, name: self.name, suffixes, ty, given: Vec::new(), args, span })
        };
        if args.iter().all(|argument| eval::lanes(argument).is_some()) {
            return lower(self.cx, args, self.span);
        }
        let params: Vec<_> = params.iter().zip(&args).map(|(&name, it)| (name, it.ty)).collect();
        let function = self.cx.helper(name, &params, TypeId::VOID, |cx, args| {
            let result = lower(cx, args, Span::NONE);
            if result.ty != TypeId::VOID {
                (cx.body.function.result, cx.body.result) = (result.ty, Ty::Number(result.ty));
                cx.emit(StmtKind::Return(Some(result)), Span::NONE);
            }
        });
        self.cx.call(function, args, self.span)
    }

    /// Calls the library's function `name`. Numbers are converted to its parameters' types.
    pub fn library(&mut self, name: &str, args: impl IntoIterator<Item = Expr>) -> Expr {
        let Some(id) = self.cx.library_function(name) else {
            let message = format!("fault in clport: its library has no `{name}`");
            return self.fail(Diagnostic::error(Code::Engine, message).at(self.span), self.ty);
        };
        let function = &self.cx.module.functions[id];
        let lanes = function.params.iter().map(|&param| function.vars[param].ty.lane());
        let convert = |(argument, lane): (Expr, Option<Scalar>)| match lane {
            Some(lane) => argument.to(lane),
            None => argument,
        };
        let args = args.into_iter().zip(lanes).map(convert).collect();
        self.cx.call(id, args, self.span)
    }

    /// Applies the library's scalar `{stem}_{lane}` to each lane of the arguments.
    pub fn by_lane(&mut self, stem: &str) -> Expr {
        let (name, args) = (format!("{stem}_{}", suffix(self.ty)), std::mem::take(&mut self.args));
        let out = args.last().and_then(|last| self.cx.module.types.pointee(last.ty));
        let scalar = format!("{stem}_{}", self.lane().suffix());
        let in_float = self.lane() == Scalar::F16 && self.cx.library_function(&scalar).is_none();
        let scalar = if in_float { format!("{stem}_f32") } else { scalar };
        let is_direct = self.ty.lanes() == 1 && !in_float;
        let call = |this: &mut Self, args: Vec<Expr>| match is_direct {
            true => this.library(&scalar, args),
            false => {
                this.function(&name, &["x", "y", "z"], args, |it| it.each_lane(&scalar, in_float))
            }
        };
        match out {
            Some((space, ty)) if space != Space::Private => {
                let (mut args, (place, pointer)) = (args, self.out_variable(ty));
                let target = args.pop().map(|target| self.cx.deref(target).at(self.span));
                args.push(pointer);
                let result = call(self, args);
                self.emit(StmtKind::Assign(target.unwrap_or_else(ops::void), place));
                result
            }
            _ => call(self, args),
        }
    }

    fn each_lane(&mut self, scalar: &str, in_float: bool) -> Expr {
        let mut args = std::mem::take(&mut self.args);
        let narrow = |value: Expr| match value.ty.lane() {
            Some(Scalar::F32) if in_float => value.to(Scalar::F16),
            _ => value,
        };
        let target = args.pop_if(|last| last.ty.lane().is_none()).map(|last| self.cx.deref(last));
        let (mut results, mut outs) = (Vec::new(), Vec::new());
        for lane in 0..self.ty.lanes() {
            let mut args: Vec<_> = args.iter().map(|it| folded(it.clone().lane(lane))).collect();
            if let Some(out) = target.as_ref().map(|target| lane_of(target.ty)) {
                let out = if in_float && out == Scalar::F16 { Scalar::F32 } else { out };
                let (place, pointer) = self.out_variable(TypeId::scalar(out));
                outs.push(place);
                args.push(pointer);
            }
            results.push(self.library(scalar, args));
        }
        if let Some(target) = target {
            self.emit(StmtKind::Assign(target, narrow(gather(outs))));
        }
        narrow(gather(results))
    }

    /// A new private variable, and a pointer to it.
    fn out_variable(&mut self, ty: TypeId) -> (Expr, Expr) {
        let place = self.cx.temporary("part", ty, self.span);
        let pointer = self.cx.address_of(Value::place(place.clone(), Ty::Number(ty).into()));
        (place, pointer.expr)
    }
}
