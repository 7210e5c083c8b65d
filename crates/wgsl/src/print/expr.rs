//! Expressions, with the parentheses that WGSL's grammar demands: more than C's.

use super::Printer;
use super::literal::literal;
use crate::ir_ext::root_global;
use clport_ir::{BinaryOp::*, *};

/// What kind of operator is at the top of an expression's text.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Primary,
    Prefix,
    Infix(BinaryOp),
}

pub fn symbol(op: BinaryOp) -> &'static str {
    match op {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Remainder => "%",
        ShiftLeft => "<<",
        ShiftRight => ">>",
        And => "&",
        Or => "|",
        Xor => "^",
        LogicalAnd => "&&",
        LogicalOr => "||",
        Equal => "==",
        NotEqual => "!=",
        Less => "<",
        LessEqual => "<=",
        Greater => ">",
        GreaterEqual => ">=",
    }
}

fn math_name(op: MathOp) -> &'static str {
    use MathOp::*;
    match op {
        Abs => "abs",
        Min => "min",
        Max => "max",
        Clamp => "clamp",
        Floor => "floor",
        Ceil => "ceil",
        Trunc => "trunc",
        Rint => "round",
        Sqrt => "sqrt",
        InverseSqrt => "inverseSqrt",
        Mad | Fma => "fma",
        Dot => "dot",
        DotBytes => "dot4U8Packed",
        DotSignedBytes => "dot4I8Packed",
        LeadingZeros => "countLeadingZeros",
        PopCount => "countOneBits",
        Any => "any",
        All => "all",
        Opaque | Distinct => "",
        NativeSin => "sin",
        NativeCos => "cos",
        NativeTan => "tan",
        NativeExp => "exp",
        NativeExp2 => "exp2",
        NativeLog => "log",
        NativeLog2 => "log2",
        NativePow => "pow",
    }
}

fn is_product(op: BinaryOp) -> bool {
    matches!(op, Multiply | Divide | Remainder)
}

fn is_arithmetic(op: BinaryOp) -> bool {
    is_product(op) || matches!(op, Add | Subtract)
}

/// Whether an operand with `inner` at its top may stand bare beside `outer`.
fn binds_tighter(inner: BinaryOp, outer: BinaryOp, on_left: bool) -> bool {
    match outer {
        Multiply | Divide | Remainder => on_left && is_product(inner),
        Add | Subtract => is_product(inner) || on_left && is_arithmetic(inner),
        ShiftLeft | ShiftRight => false,
        And | Or | Xor => on_left && inner == outer,
        LogicalAnd | LogicalOr => inner.is_comparison() || on_left && inner == outer,
        _ => is_arithmetic(inner),
    }
}

impl Printer<'_> {
    /// For a place that gives the value its type.
    pub(super) fn typed(&self, out: &mut String, expr: &Expr) {
        self.expr(out, expr, true);
    }

    /// For a place that takes its type from the value.
    pub(super) fn untyped(&self, out: &mut String, expr: &Expr) {
        self.expr(out, expr, false);
    }

    /// As [`Self::typed`], in a string of its own.
    pub(super) fn text(&self, expr: &Expr) -> String {
        let mut text = String::new();
        self.typed(&mut text, expr);
        text
    }

    pub(super) fn is_atomic(&self, place: &Expr) -> bool {
        root_global(place).is_some_and(|id| self.unit.atomic.contains(&id))
    }

    pub(super) fn call<'e>(
        &self,
        out: &mut String,
        name: &str,
        arguments: impl IntoIterator<Item = &'e Expr>,
        typed: bool,
    ) {
        out.push_str(name);
        out.push('(');
        self.arguments(out, &mut arguments.into_iter(), typed);
        out.push(')');
    }

    fn arguments(&self, out: &mut String, arguments: &mut dyn Iterator<Item = &Expr>, typed: bool) {
        let mut next = arguments.next();
        while let Some(argument) = next {
            let (start, level) = (out.len(), self.expr(out, argument, typed));
            next = arguments.next();
            if next.is_some() {
                // `f(a < b, c > d)` would hold a template list.
                enclose_if(
                    matches!(level, Level::Infix(Less | LogicalAnd | LogicalOr)),
                    out,
                    start,
                );
                out.push_str(", ");
            }
        }
    }

    fn primary(&self, out: &mut String, expr: &Expr) {
        let start = out.len();
        enclose_if(self.raw(out, expr, false) != Level::Primary, out, start);
    }

    /// A place's own text, without reading it.
    pub(super) fn place(&self, out: &mut String, place: &Expr) {
        self.raw(out, place, false);
    }

    fn expr(&self, out: &mut String, expr: &Expr, typed: bool) -> Level {
        if !self.is_atomic(expr) {
            return self.raw(out, expr, typed);
        }
        out.push_str("atomicLoad(&");
        self.place(out, expr);
        out.push(')');
        Level::Primary
    }

    fn raw(&self, out: &mut String, expr: &Expr, typed: bool) -> Level {
        match &expr.kind {
            ExprKind::Constant(_) if self.named_constant(out, expr, typed) => {}
            ExprKind::Constant(bits) => return constant(out, expr.ty, *bits, typed, false),
            ExprKind::Zero => self.construct(out, expr.ty, &[]),
            ExprKind::Var(var) => {
                out.push_str(self.vars[var.index()].as_deref().unwrap_or_default())
            }
            ExprKind::Global(id) => out.push_str(&self.globals[id]),
            ExprKind::Deref(pointer) => {
                out.push('*');
                self.primary(out, pointer);
                return Level::Prefix;
            }
            ExprKind::AddressOf(place) => match &place.kind {
                ExprKind::Deref(pointer) => self.primary(out, pointer),
                ExprKind::Global(id) if self.unit.textures.contains_key(id) => {
                    self.place(out, place)
                }
                _ => {
                    out.push('&');
                    self.place(out, place);
                    return Level::Prefix;
                }
            },
            ExprKind::Field(whole, field) => {
                if let Type::Record(id) = self.module.types[whole.ty] {
                    self.primary(out, whole);
                    out.extend([".", &self.records[&id].1[*field as usize]]);
                }
            }
            ExprKind::Index(whole, index) => match index.as_constant() {
                Some(lane) if whole.ty.lane().is_some() => self.swizzle(out, whole, &[lane as u8]),
                _ => {
                    self.primary(out, whole);
                    out.push('[');
                    self.typed(out, without_cast(index));
                    out.push(']');
                }
            },
            ExprKind::Swizzle(vector, lanes) => self.swizzle(out, vector, lanes),
            ExprKind::Construct(parts) => self.construct(out, expr.ty, parts),
            ExprKind::Splat(value) | ExprKind::Convert(value) => {
                self.write_type(out, expr.ty);
                self.call(out, "", [&**value], matches!(expr.kind, ExprKind::Splat(_)));
            }
            ExprKind::Bitcast(value) => {
                out.push_str("bitcast<");
                self.write_type(out, expr.ty);
                self.call(out, ">", [&**value], false);
            }
            ExprKind::Unary(op, value) => {
                self.unary(out, *op, value);
                return Level::Prefix;
            }
            ExprKind::Binary(op, left, right) => {
                self.operand(out, *op, left, right, true);
                out.push(' ');
                out.push_str(symbol(*op));
                out.push(' ');
                self.operand(out, *op, right, left, false);
                return Level::Infix(*op);
            }
            ExprKind::Select(condition, yes, no) => {
                let typed = yes.as_constant().is_none() || no.as_constant().is_none();
                self.call(out, "select", [&**no, yes, condition], typed);
            }
            ExprKind::Math(op, operands) => self.call(out, math_name(*op), operands, true),
            // WGSL's own functions are generic, so they do not type their arguments.
            ExprKind::Call(function, arguments) => self.call(
                out,
                &self.functions[function],
                arguments,
                !self.unit.natives.contains(function),
            ),
            ExprKind::Offset(..) | ExprKind::Variant(..) | ExprKind::WorkItem(..) => {
                out.push_str("/* not lowered */")
            }
        }
        Level::Primary
    }

    fn swizzle(&self, out: &mut String, vector: &Expr, lanes: &[u8]) {
        // The fourth lane of three is padding, and any value will do.
        let letter = |&lane: &u8| char::from(b"xyzw"[usize::from(lane.min(vector.ty.lanes() - 1))]);
        self.primary(out, vector);
        out.push('.');
        out.extend(lanes.iter().map(letter));
    }

    fn construct(&self, out: &mut String, ty: TypeId, parts: &[Expr]) {
        self.write_type(out, ty);
        out.push('(');
        self.arguments(out, &mut parts.iter(), true);
        if let (Type::Array(element, len), false) = (self.module.types[ty], parts.is_empty()) {
            let zero = format!(", {}", self.text(&Expr::zero(element)));
            out.push_str(&zero.repeat((len as usize).saturating_sub(parts.len())));
        }
        out.push(')');
    }

    fn unary(&self, out: &mut String, op: UnaryOp, value: &Expr) {
        out.push(match op {
            UnaryOp::Negate => '-',
            UnaryOp::Not if value.ty.lane() == Some(Scalar::Bool) => '!',
            _ => '~',
        });
        let start = out.len();
        enclose_if(self.expr(out, value, false) != Level::Primary, out, start);
    }

    fn operand(&self, out: &mut String, op: BinaryOp, operand: &Expr, other: &Expr, on_left: bool) {
        let (start, level) = (out.len(), self.bare_operand(out, op, operand, other, on_left));
        enclose_if(
            matches!(level, Level::Infix(inner) if !binds_tighter(inner, op, on_left)),
            out,
            start,
        );
    }

    fn bare_operand(
        &self,
        out: &mut String,
        op: BinaryOp,
        operand: &Expr,
        other: &Expr,
        on_left: bool,
    ) -> Level {
        // Arithmetic takes a scalar for a vector.
        let operand = match (&operand.kind, &other.kind) {
            (ExprKind::Splat(_), ExprKind::Splat(_)) if on_left => operand,
            (ExprKind::Splat(scalar), _) if is_arithmetic(op) => scalar,
            _ => operand,
        };
        let typed = if matches!(op, ShiftLeft | ShiftRight) {
            !on_left
        } else {
            other.as_constant().is_none()
        };
        let as_bits = matches!(op, And | Or | Xor) || op == ShiftLeft && on_left;
        match operand.as_constant() {
            Some(_) if self.named_constant(out, operand, typed) => Level::Primary,
            Some(bits) => constant(out, operand.ty, bits, typed, as_bits),
            None => self.expr(out, operand, typed),
        }
    }

    /// The right side of `place op= value`.
    pub(super) fn compound_operand(
        &self,
        out: &mut String,
        op: BinaryOp,
        value: &Expr,
        place: &Expr,
    ) {
        self.bare_operand(out, op, value, place, false);
    }
}

/// Puts the text from `start` on in parentheses.
fn enclose_if(needed: bool, out: &mut String, start: usize) {
    if needed {
        out.insert(start, '(');
        out.push(')');
    }
}

fn constant(out: &mut String, ty: TypeId, bits: u64, typed: bool, as_bits: bool) -> Level {
    let start = out.len();
    literal(out, ty.lane().unwrap_or(Scalar::U32), bits, typed, as_bits);
    if out[start..].starts_with('-') { Level::Prefix } else { Level::Primary }
}

/// An index may be signed or not, and one that changes its sign by a cast is out of range either way.
fn without_cast(index: &Expr) -> &Expr {
    match &index.kind {
        ExprKind::Convert(inner) if inner.ty == TypeId::I32 || inner.ty == TypeId::U32 => inner,
        _ => index,
    }
}
