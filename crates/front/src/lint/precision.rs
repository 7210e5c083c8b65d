//! Warns of constants that make `double` arithmetic out of `float`.

use crate::context::Context;
use clport_ir::{Expr, ExprKind, Function, Scalar, walk_exprs};
use clport_source::{Code, Diagnostic, Span};

const SHOWN: usize = 8;

impl Context<'_> {
    /// One warning for a function, with a label and a fix for each constant.
    pub fn check_precision(&mut self, function: &Function) {
        let mut means_double =
            self.body.names_double || function.result.lane() == Some(Scalar::F64);
        if means_double || !self.has_double_literal {
            return;
        }
        let mut strays: Vec<Span> = Vec::new();
        walk_exprs(&function.body, &mut |node| {
            means_double |= is_double(node) && node.is_place();
            let computes = match node.kind {
                ExprKind::Call(callee, _) => self.module.functions[callee].library,
                ExprKind::Construct(_) | ExprKind::Variant(..) => false,
                _ => true,
            };
            node.operands(|operand| match operand.as_constant() {
                _ if !is_double(operand) => {}
                _ if !computes => means_double = true,
                Some(_) if !operand.span.is_none() => strays.push(operand.span),
                _ => {}
            });
        });
        if means_double || strays.is_empty() {
            return;
        }
        strays.sort();
        strays.dedup();
        let message =
            format!("`{}` computes in `double`, because of a constant with no `f`", function.name);
        let mut warning = Diagnostic::warning(Code::Precision, message);
        for &span in strays.iter().take(SHOWN) {
            warning = warning.label(span, "this is a `double`");
            if let Some(single) = self.sources.text(span).and_then(as_float_literal) {
                warning = warning.fix(format!("write `{single}`"), span, single);
            }
        }
        let hint = "that is slow on most GPUs, and done in software in a browser; write `0.5f` for `0.5`, \
                    or build with `-cl-single-precision-constant`";
        self.warn(warning.hint(hint));
    }
}

fn is_double(expr: &Expr) -> bool {
    expr.ty.lane() == Some(Scalar::F64)
}

/// The `float` form of a `double` literal or of a constant such as `M_PI`.
pub fn as_float_literal(text: &str) -> Option<String> {
    let is_name =
        |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if text.strip_prefix("M_").is_some_and(is_name) {
        return Some(format!("{text}_F"));
    }
    let is_literal = text.contains(['.', 'e', 'E']) && text.parse::<f64>().is_ok();
    is_literal.then(|| format!("{text}f"))
}
