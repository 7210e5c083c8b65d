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
        LeadingZeros => "countLeadingZeros",
        PopCount => "countOneBits",
        Any => "any",
        All => "all",
        Opaque => "",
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
    pub(super) fn typed(&self, expr: &Expr) -> String {
        self.expr(expr, true).0
    }

    /// For a place that takes its type from the value.
    pub(super) fn untyped(&self, expr: &Expr) -> String {
        self.expr(expr, false).0
    }

    pub(super) fn is_atomic(&self, place: &Expr) -> bool {
        root_global(place).is_some_and(|id| self.unit.atomic.contains(&id))
    }

    pub(super) fn arguments(&self, arguments: &[Expr]) -> String {
        self.joined(&arguments.iter().collect::<Vec<_>>(), true)
    }

    fn joined(&self, arguments: &[&Expr], typed: bool) -> String {
        let argument = |(index, argument): (usize, &&Expr)| match self.expr(argument, typed) {
            // `f(a < b, c > d)` would hold a template list.
            (text, Level::Infix(Less | LogicalAnd | LogicalOr)) if index + 1 < arguments.len() => {
                format!("({text})")
            }
            (text, _) => text,
        };
        arguments.iter().enumerate().map(argument).collect::<Vec<_>>().join(", ")
    }

    fn primary(&self, expr: &Expr) -> String {
        match self.raw(expr, false) {
            (text, Level::Primary) => text,
            (text, _) => format!("({text})"),
        }
    }

    /// A place's own text, without reading it.
    pub(super) fn place(&self, place: &Expr) -> String {
        self.raw(place, false).0
    }

    fn expr(&self, expr: &Expr, typed: bool) -> (String, Level) {
        if self.is_atomic(expr) {
            return (format!("atomicLoad(&{})", self.place(expr)), Level::Primary);
        }
        self.raw(expr, typed)
    }

    fn raw(&self, expr: &Expr, typed: bool) -> (String, Level) {
        let ty = || self.type_name(expr.ty);
        let text = match &expr.kind {
            ExprKind::Constant(bits) => return self.constant(expr, *bits, typed, false),
            ExprKind::Zero => format!("{}()", ty()),
            ExprKind::Var(var) => self.vars.get(var).cloned().unwrap_or_default(),
            ExprKind::Global(id) => self.globals[id].clone(),
            ExprKind::Deref(pointer) => {
                return (format!("*{}", self.primary(pointer)), Level::Prefix);
            }
            ExprKind::AddressOf(place) => match &place.kind {
                ExprKind::Deref(pointer) => self.primary(pointer),
                _ => return (format!("&{}", self.place(place)), Level::Prefix),
            },
            ExprKind::Field(whole, field) => match self.module.types[whole.ty] {
                Type::Record(id) => {
                    format!("{}.{}", self.primary(whole), self.records[&id].1[*field as usize])
                }
                _ => String::new(),
            },
            ExprKind::Index(whole, index) => match index.as_constant() {
                Some(lane) if whole.ty.lane().is_some() => self.swizzle(whole, &[lane as u8]),
                _ => format!("{}[{}]", self.primary(whole), self.typed(without_cast(index))),
            },
            ExprKind::Swizzle(vector, lanes) => self.swizzle(vector, lanes),
            ExprKind::Construct(parts) => self.construct(expr.ty, parts),
            ExprKind::Splat(value) => format!("{}({})", ty(), self.typed(value)),
            ExprKind::Convert(value) => format!("{}({})", ty(), self.untyped(value)),
            ExprKind::Bitcast(value) => format!("bitcast<{}>({})", ty(), self.untyped(value)),
            ExprKind::Unary(op, value) => return (self.unary(*op, value), Level::Prefix),
            ExprKind::Binary(op, left, right) => {
                let text = format!(
                    "{} {} {}",
                    self.operand(*op, left, right, true),
                    symbol(*op),
                    self.operand(*op, right, left, false)
                );
                return (text, Level::Infix(*op));
            }
            ExprKind::Select(condition, yes, no) => {
                let typed = yes.as_constant().is_none() || no.as_constant().is_none();
                format!("select({})", self.joined(&[no, yes, condition], typed))
            }
            ExprKind::Math(op, operands) => {
                format!("{}({})", math_name(*op), self.arguments(operands))
            }
            ExprKind::Call(function, arguments) => {
                // WGSL's own functions are generic, so they do not type their arguments.
                let typed = !self.unit.natives.contains(function);
                format!(
                    "{}({})",
                    self.functions[function],
                    self.joined(&arguments.iter().collect::<Vec<_>>(), typed)
                )
            }
            ExprKind::Offset(..) | ExprKind::Variant(..) | ExprKind::WorkItem(..) => {
                "/* not lowered */".into()
            }
        };
        (text, Level::Primary)
    }

    fn constant(&self, expr: &Expr, bits: u64, typed: bool, as_bits: bool) -> (String, Level) {
        let text = literal(expr.ty.lane().unwrap_or(Scalar::U32), bits, typed, as_bits);
        let level = if text.starts_with('-') { Level::Prefix } else { Level::Primary };
        (text, level)
    }

    fn swizzle(&self, vector: &Expr, lanes: &[u8]) -> String {
        // The fourth lane of three is padding, and any value will do.
        let letter = |&lane: &u8| char::from(b"xyzw"[usize::from(lane.min(vector.ty.lanes() - 1))]);
        format!("{}.{}", self.primary(vector), lanes.iter().map(letter).collect::<String>())
    }

    fn construct(&self, ty: TypeId, parts: &[Expr]) -> String {
        let mut arguments = self.arguments(parts);
        if let (Type::Array(element, len), false) = (self.module.types[ty], parts.is_empty()) {
            let zero = format!(", {}", self.typed(&Expr::zero(element)));
            arguments.push_str(&zero.repeat((len as usize).saturating_sub(parts.len())));
        }
        format!("{}({arguments})", self.type_name(ty))
    }

    fn unary(&self, op: UnaryOp, value: &Expr) -> String {
        let symbol = match op {
            UnaryOp::Negate => '-',
            UnaryOp::Not if value.ty.lane() == Some(Scalar::Bool) => '!',
            UnaryOp::Not => '~',
        };
        match self.expr(value, false) {
            (text, Level::Primary) => format!("{symbol}{text}"),
            (text, _) => format!("{symbol}({text})"),
        }
    }

    fn operand(&self, op: BinaryOp, operand: &Expr, other: &Expr, on_left: bool) -> String {
        match self.bare_operand(op, operand, other, on_left) {
            (text, Level::Infix(inner)) if !binds_tighter(inner, op, on_left) => {
                format!("({text})")
            }
            (text, _) => text,
        }
    }

    fn bare_operand(
        &self,
        op: BinaryOp,
        operand: &Expr,
        other: &Expr,
        on_left: bool,
    ) -> (String, Level) {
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
        match operand.as_constant() {
            Some(bits) => self.constant(
                operand,
                bits,
                typed,
                matches!(op, And | Or | Xor) || op == ShiftLeft && on_left,
            ),
            None => self.expr(operand, typed),
        }
    }

    /// The right side of `place op= value`.
    pub(super) fn compound_operand(&self, op: BinaryOp, value: &Expr, place: &Expr) -> String {
        self.bare_operand(op, value, place, false).0
    }
}

/// An index may be signed or not, and one that changes its sign by a cast is out of range either way.
fn without_cast(index: &Expr) -> &Expr {
    match &index.kind {
        ExprKind::Convert(inner) if inner.ty == TypeId::I32 || inner.ty == TypeId::U32 => inner,
        _ => index,
    }
}
