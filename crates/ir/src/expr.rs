use crate::{FunctionId, GlobalId, Space, TypeId, VarId};
use clport_source::Span;

/// A tree without side effects. Some are *places* ([`Expr::is_place`]): they name memory, and are
/// read wherever a value is wanted. Nothing converts implicitly, and arrays do not decay.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

/// Two expressions are equal when they compute the same thing, wherever they were written.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.ty == other.ty && self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A scalar's bits, zero-extended.
    Constant(u64),
    /// All bytes zero: a null pointer, or a vector, array or record. Scalars use `Constant`.
    Zero,
    /// A place.
    Var(VarId),
    /// A place.
    Global(GlobalId),
    /// A place: what a pointer points to.
    Deref(Box<Expr>),
    /// A member of a record; a place if the record is.
    Field(Box<Expr>, u32),
    /// An element of an array or a lane of a vector, by an integer of any type; a place if the base is.
    Index(Box<Expr>, Box<Expr>),
    /// Two or more lanes of a vector. Never a place: a store to several lanes is one store to each.
    Swizzle(Box<Expr>, Vec<u8>),
    /// A pointer to a place. An array decays to `AddressOf(Index(array, 0))`.
    AddressOf(Box<Expr>),
    /// A pointer moved by a number of pointees, given as an integer of any type.
    Offset(Box<Expr>, Box<Expr>),
    /// A vector from scalars and vectors of its lane type; a struct from all its fields; an array
    /// from its first elements, the others being zero.
    Construct(Vec<Expr>),
    /// A union from one of its fields; its other bytes are zero.
    Variant(u32, Box<Expr>),
    /// A vector with one scalar in every lane.
    Splat(Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    /// Both operands have one type, in shifts too. Lane by lane for vectors.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Condition, value if true, value if false. A scalar `Bool` evaluates only the chosen arm, of
    /// any type. A vector of `Bool` evaluates both and chooses lane by lane.
    Select(Box<Expr>, Box<Expr>, Box<Expr>),
    /// C's conversion, lane by lane: integers wrap, floats round to nearest even, a float truncates
    /// to an integer (any value if it does not fit), `Bool` gives 0 or 1. Never to `Bool`: compare
    /// with zero. Also from pointer to pointer, and between pointer and integer.
    Convert(Box<Expr>),
    /// The same bytes as another scalar or vector type of the same size.
    Bitcast(Box<Expr>),
    /// All operands have one type.
    Math(MathOp, Vec<Expr>),
    /// A `U32` about the launch, in dimension 0, 1 or 2.
    WorkItem(Query, u8),
    /// A call to a function that is [`crate::Function::pure`].
    Call(FunctionId, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    /// Bitwise on integers, logical on `Bool`.
    Not,
    /// A pointer, unchanged. What is loaded through it may have been stored by another work-item since
    /// it was last loaded.
    Volatile,
    /// A generic pointer, unchanged if it points into this space, and else null.
    Within(Space),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// Integer arithmetic wraps.
    Add,
    /// Of two pointers: the number of pointees between them, as `ptrdiff_t`.
    Subtract,
    Multiply,
    /// Integers truncate; by zero gives any value.
    Divide,
    /// Integers only.
    Remainder,
    /// The count is taken modulo the lane's width.
    ShiftLeft,
    ShiftRight,
    /// On integers and `Bool`; both sides are evaluated.
    And,
    Or,
    Xor,
    /// On scalar `Bool`; the right side is evaluated only where it decides.
    LogicalAnd,
    LogicalOr,
    /// Comparisons give `Bool` lanes, and take pointers too. Only `NotEqual` is true of a NaN.
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
    }
}

/// What hardware does directly. Every other built-in is a library function made from these.
/// The result has the operands' type, lane by lane, unless noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MathOp {
    /// Floats and signed integers; the least integer stays as it is.
    Abs,
    /// Integers and floats; either operand if one is a NaN.
    Min,
    Max,
    /// `Min(Max(x, low), high)`.
    Clamp,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest integer, ties to even.
    Rint,
    /// Within OpenCL's bound for the type.
    Sqrt,
    /// `F32` only, within 2 ULP.
    InverseSqrt,
    /// `a * b + c`, fused or not.
    Mad,
    /// `a * b + c`, rounded once.
    Fma,
    /// Of two `F32` vectors of up to four lanes; a scalar.
    Dot,
    /// Of two `U32` scalars: the sum of the products of their four bytes.
    DotBytes,
    /// The same with signed bytes; an `I32`.
    DotSignedBytes,
    LeadingZeros,
    PopCount,
    /// Of a vector of `Bool`; a scalar.
    Any,
    All,
    /// The operand, a float, hidden from a driver that would reassociate across it.
    Opaque,
    /// The operand, a float, in a form that a driver cannot tell is the same number.
    Distinct,
    /// `F32` only, as precise as the device cares to be.
    NativeSin,
    NativeCos,
    NativeTan,
    NativeExp,
    NativeExp2,
    NativeLog,
    NativeLog2,
    NativePow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Query {
    /// With the global offset added.
    GlobalId,
    LocalId,
    GroupId,
    GlobalSize,
    /// Of this group, which may be a smaller last one.
    LocalSize,
    /// The local size that the launch was given.
    EnqueuedLocalSize,
    NumGroups,
    GlobalOffset,
    /// The dimension is ignored.
    WorkDim,
    /// Of every sub-group but the last of a group. The dimension is ignored.
    SubGroupSize,
}

impl Expr {
    #[inline]
    pub fn is_place(&self) -> bool {
        matches!(self.root().kind, ExprKind::Var(_) | ExprKind::Global(_) | ExprKind::Deref(_))
    }

    /// What a chain of `Field` and `Index` starts from.
    #[inline]
    pub fn root(&self) -> &Expr {
        let mut root = self;
        while let ExprKind::Field(base, _) | ExprKind::Index(base, _) = &root.kind {
            root = base;
        }
        root
    }

    pub fn as_constant(&self) -> Option<u64> {
        match self.kind {
            ExprKind::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// The value of a constant of an integer type, or `Bool`.
    #[inline]
    pub fn as_integer(&self) -> Option<i128> {
        let scalar = self.ty.lane().filter(|scalar| !scalar.is_float())?;
        Some(scalar.integer_value(self.as_constant()?))
    }
}
