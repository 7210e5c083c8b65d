use super::Text;
use crate::{BinaryOp, Expr, ExprKind, Scalar, UnaryOp};

impl Text<'_> {
    pub fn expr(&self, expr: &Expr) -> String {
        let ty = self.ty(expr.ty);
        match &expr.kind {
            ExprKind::Constant(bits) => constant(expr.ty.lane().unwrap_or(Scalar::U64), *bits),
            ExprKind::Zero => format!("zero<{ty}>"),
            ExprKind::Var(var) => self.var(*var),
            ExprKind::Global(global) => format!("@{}", self.module.globals[*global].name),
            ExprKind::Deref(pointer) => format!("*{}", self.operand(pointer)),
            ExprKind::Field(record, index) => {
                format!("{}.{}", self.base(record), self.field(record, *index))
            }
            ExprKind::Index(base, index) => format!("{}[{}]", self.base(base), self.expr(index)),
            ExprKind::Swizzle(base, lanes) => lanes
                .iter()
                .fold(format!("{}.s", self.base(base)), |text, lane| format!("{text}{lane:x}")),
            ExprKind::AddressOf(place) => format!("&{}", self.operand(place)),
            ExprKind::Offset(pointer, count) => {
                format!("{} ++ {}", self.operand(pointer), self.operand(count))
            }
            ExprKind::Construct(parts) => format!("{ty}{{{}}}", self.list(parts)),
            ExprKind::Variant(index, value) => {
                format!("{ty}{{.{} = {}}}", self.field(expr, *index), self.expr(value))
            }
            ExprKind::Splat(lane) => format!("{ty}{{{}; all}}", self.expr(lane)),
            ExprKind::Unary(UnaryOp::Negate, operand) => format!("-{}", self.operand(operand)),
            ExprKind::Unary(UnaryOp::Not, operand) => format!("!{}", self.operand(operand)),
            ExprKind::Unary(UnaryOp::Volatile, to) => format!("volatile {}", self.operand(to)),
            ExprKind::Unary(UnaryOp::Within(space), to) => {
                format!("{} within {}", self.operand(to), space.name())
            }
            ExprKind::Binary(op, a, b) => {
                format!("{} {} {}", self.operand(a), symbol(*op), self.operand(b))
            }
            ExprKind::Select(a, b, c) => {
                format!("{} ? {} : {}", self.operand(a), self.operand(b), self.operand(c))
            }
            ExprKind::Convert(operand) => format!("{ty}({})", self.expr(operand)),
            ExprKind::Bitcast(operand) => format!("as_{ty}({})", self.expr(operand)),
            ExprKind::Math(op, operands) => format!("{op:?}({})", self.list(operands)),
            ExprKind::WorkItem(query, dimension) => format!("{query:?}({dimension})"),
            ExprKind::Call(function, arguments) => {
                format!("{}({})", self.module.functions[*function].name, self.list(arguments))
            }
        }
    }

    pub(super) fn list(&self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    fn operand(&self, expr: &Expr) -> String {
        let is_infix =
            matches!(expr.kind, ExprKind::Binary(..) | ExprKind::Offset(..) | ExprKind::Select(..));
        if is_infix { format!("({})", self.expr(expr)) } else { self.expr(expr) }
    }

    fn base(&self, expr: &Expr) -> String {
        let is_prefix = matches!(expr.kind, ExprKind::Deref(_) | ExprKind::Unary(..));
        if is_prefix { format!("({})", self.expr(expr)) } else { self.operand(expr) }
    }

    fn field(&self, record: &Expr, index: u32) -> String {
        let field =
            self.module.types.record(record.ty).and_then(|it| it.fields.get(index as usize));
        field.map_or_else(|| index.to_string(), |field| field.name.clone())
    }
}

fn constant(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::I32 => scalar.integer_value(bits).to_string(),
        Scalar::U32 => format!("{bits}u"),
        Scalar::F32 => format!("{:?}f", f32::from_bits(bits as u32)),
        Scalar::F16 | Scalar::F64 => format!("{:?}{}", scalar.float_value(bits), scalar.suffix()),
        _ => format!("{}{}", scalar.integer_value(bits), scalar.suffix()),
    }
}

fn symbol(op: BinaryOp) -> &'static str {
    [
        "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "&&", "||", "==", "!=", "<", "<=", ">",
        ">=",
    ][op as usize]
}
