//! Loads and stores of any type in an object that is declared as an array of words.

use super::offset::Offset;
use crate::ir_ext::*;
use crate::passes::pieces::Piece;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// Longer arrays are copied in a loop.
const MAX_SPELLED_ELEMENTS: u32 = 16;

/// How a value is taken apart to be moved.
enum Parts {
    /// One word, or a piece of one.
    Single(Scalar),
    /// As the bits of another type.
    Bits(TypeId),
    /// A scalar that may straddle two words: its low half, then its high one.
    Halves(Scalar),
    /// Lanes or elements: their type and number.
    Sequence(TypeId, u32),
    Fields(RecordId),
}

fn parts<I>(types: &Types, ty: TypeId, offset: &Offset<I>, word: Scalar) -> Parts {
    let size = types.size(ty);
    match types[ty] {
        Type::Scalar(scalar) if size <= word.size() && offset.is_multiple_of(size) => {
            Parts::Single(scalar)
        }
        Type::Scalar(_) if size == 8 => Parts::Bits(TypeId::vector(Scalar::U32, 2)),
        Type::Scalar(_) => Parts::Halves(Scalar::integer(size / 2, false)),
        Type::Vector(lane, _)
            if lane.size() < 4 && word.size() == 4 && offset.is_multiple_of(size.min(4)) =>
        {
            Parts::Bits(TypeId::vector(Scalar::integer(size.min(4), false), size.div_ceil(4) as u8))
        }
        Type::Vector(lane, lanes) => Parts::Sequence(TypeId::scalar(lane), lanes.into()),
        Type::Array(element, len) => Parts::Sequence(element, len),
        Type::Record(id) => Parts::Fields(id),
        Type::Void | Type::Pointer(..) => Parts::Sequence(TypeId::U32, 0),
    }
}

/// Tells `visit` each kind of single piece that an access is made of.
pub fn for_each_piece(
    types: &Types,
    ty: TypeId,
    offset: &Offset<()>,
    word: Scalar,
    visit: &mut dyn FnMut(Scalar),
) {
    let mut part = |ty, offset: Offset<()>| for_each_piece(types, ty, &offset, word, visit);
    match parts(types, ty, offset, word) {
        Parts::Single(scalar) => visit(scalar),
        Parts::Bits(bits) => part(bits, offset.clone()),
        Parts::Halves(half) => part(TypeId::scalar(half), offset.clone()),
        Parts::Sequence(element, _) => {
            part(element, offset.clone().then(Offset::scaled((), types.size(element))))
        }
        Parts::Fields(id) => types.records[id]
            .fields
            .iter()
            .for_each(|f| part(f.ty, offset.clone().plus(f.offset.into()))),
    }
}

#[derive(Clone)]
pub struct Words {
    /// The whole array.
    pub array: Expr,
    pub word: Scalar,
    pub atomic: bool,
}

impl Words {
    pub fn element(&self, offset: Offset) -> Expr {
        self.array.clone().index(offset.in_units(self.word.size()), TypeId::scalar(self.word))
    }

    fn is_all(&self, offset: &Offset, ty: TypeId) -> bool {
        ty == self.array.ty && !self.atomic && *offset == Offset::at(0)
    }

    pub fn load(&self, unit: &mut Unit, offset: Offset, ty: TypeId) -> Expr {
        if self.is_all(&offset, ty) {
            return self.array.clone();
        }
        let in_one_word = offset.stride().is_multiple_of(4) && offset.constant >= 0;
        match parts(&unit.module.types, ty, &offset, self.word) {
            Parts::Single(Scalar::Bool) => {
                by(self.load(unit, offset, TypeId::scalar(Scalar::U8)), NotEqual, 0)
            }
            Parts::Single(scalar) if scalar.size() == self.word.size() => {
                self.element(offset).bitcast(ty)
            }
            Parts::Single(scalar) if in_one_word => {
                let byte = offset.constant % 4;
                piece_of(by(self.element(offset.plus(-byte)), ShiftRight, byte as u64 * 8), scalar)
            }
            Parts::Single(Scalar::F16) => {
                self.load(unit, offset, TypeId::scalar(Scalar::U16)).bitcast(ty)
            }
            Parts::Bits(bits) => self.load(unit, offset, bits).bitcast(ty),
            _ => {
                let build = |unit: &mut Unit, id, words: Words, offset, _| {
                    words.load_body(unit, id, offset, ty)
                };
                let (function, arguments) = self.accessor(unit, offset, ty, None, build);
                unit.call(function, arguments)
            }
        }
    }

    /// `None` unless the object is in one of these spaces.
    fn piece(&self, unit: &Unit, scalar: Scalar, spaces: &[Space]) -> Option<Piece> {
        let buffer = root_global(&self.array)
            .filter(|&id| spaces.contains(&unit.module.globals[id].space))?;
        Some(Piece { buffer, step: scalar.size(), bytes: scalar.size() })
    }

    fn load_body(&self, unit: &mut Unit, id: FunctionId, offset: Offset, ty: TypeId) -> Block {
        let part =
            |unit: &mut Unit, at: u32, ty| self.load(unit, offset.clone().plus(at.into()), ty);
        returning(match parts(&unit.module.types, ty, &offset, self.word) {
            Parts::Single(scalar) => {
                let piece = self.piece(unit, scalar, &[Space::Global, Space::Local]);
                unit.piece_loads.extend(piece.map(|piece| (id, piece)));
                piece_of(
                    self.element(offset.clone()).binary(ShiftRight, bit_position(offset)),
                    scalar,
                )
            }
            Parts::Bits(bits) => part(unit, 0, bits).bitcast(ty),
            Parts::Halves(half) => {
                let [low, high] = [0, half.size()]
                    .map(|at| part(unit, at, TypeId::scalar(half)).convert(TypeId::U32));
                piece_of(
                    low.binary(Or, by(high, ShiftLeft, half.bits().into())),
                    ty.lane().unwrap_or(half),
                )
            }
            Parts::Sequence(element, len) if len > MAX_SPELLED_ELEMENTS => {
                let (var, array) = unit.variable(id, "array", ty);
                let copy =
                    for_each_element(unit, id, (element, len), offset, |unit, index, offset| {
                        vec![assign(
                            array.clone().index(index, element),
                            self.load(unit, offset, element),
                        )]
                    });
                return [vec![StmtKind::Declare(var, None).into()], copy, returning(array)]
                    .concat();
            }
            Parts::Sequence(element, len) => {
                let size = unit.module.types.size(element);
                Expr::new(
                    ExprKind::Construct((0..len).map(|i| part(unit, i * size, element)).collect()),
                    ty,
                )
            }
            Parts::Fields(record) => {
                let fields = unit.module.types.records[record].fields.clone();
                Expr::new(
                    ExprKind::Construct(
                        fields.iter().map(|f| part(unit, f.offset, f.ty)).collect(),
                    ),
                    ty,
                )
            }
        })
    }

    pub fn store(&self, unit: &mut Unit, offset: Offset, value: Expr) -> Stmt {
        let ty = value.ty;
        match parts(&unit.module.types, ty, &offset, self.word) {
            _ if self.is_all(&offset, ty) => assign(self.array.clone(), value),
            Parts::Single(Scalar::Bool) => {
                self.store(unit, offset, value.convert(TypeId::scalar(Scalar::U8)))
            }
            Parts::Single(scalar) if scalar.size() == self.word.size() => {
                assign(self.element(offset), value.bitcast(TypeId::scalar(self.word)))
            }
            Parts::Single(Scalar::F16) => {
                self.store(unit, offset, value.bitcast(TypeId::scalar(Scalar::U16)))
            }
            Parts::Bits(bits) => self.store(unit, offset, value.bitcast(bits)),
            _ => {
                let build = |unit: &mut Unit, id, words: Words, offset, value: Option<Expr>| {
                    value.map(|value| words.store_body(unit, id, offset, value)).unwrap_or_default()
                };
                let (function, arguments) = self.accessor(unit, offset, ty, Some(value), build);
                StmtKind::Call { function, arguments, result: None }.into()
            }
        }
    }

    fn store_body(&self, unit: &mut Unit, id: FunctionId, offset: Offset, value: Expr) -> Block {
        let part = |unit: &mut Unit, at: u32, value| {
            self.store(unit, offset.clone().plus(at.into()), value)
        };
        match parts(&unit.module.types, value.ty, &offset, self.word) {
            Parts::Single(scalar) => self.store_piece(unit, id, offset, value, scalar),
            Parts::Bits(bits) => vec![part(unit, 0, value.bitcast(bits))],
            Parts::Halves(half) => {
                let half_at = |at: u32| {
                    piece_of(by(as_word(value.clone()), ShiftRight, (at * 8).into()), half)
                };
                [0, half.size()].map(|at| part(unit, at, half_at(at))).into()
            }
            Parts::Sequence(element, len) if len > MAX_SPELLED_ELEMENTS => {
                for_each_element(unit, id, (element, len), offset, |unit, index, offset| {
                    vec![self.store(unit, offset, value.clone().index(index, element))]
                })
            }
            Parts::Sequence(element, len) => {
                let size = unit.module.types.size(element);
                (0..len)
                    .map(|i| part(unit, i * size, value.clone().index(Expr::u32(i), element)))
                    .collect()
            }
            Parts::Fields(record) => {
                let fields = (0..).zip(unit.module.types.records[record].fields.clone());
                fields
                    .map(|(i, field)| part(unit, field.offset, value.clone().field(i, field.ty)))
                    .collect()
            }
        }
    }

    fn store_piece(
        &self,
        unit: &mut Unit,
        id: FunctionId,
        offset: Offset,
        value: Expr,
        scalar: Scalar,
    ) -> Block {
        let mut body = Vec::new();
        let shift = unit.bind(id, "shift", bit_position(offset.clone()), &mut body);
        let bits =
            unit.bind(id, "bits", as_word(value).binary(ShiftLeft, shift.clone()), &mut body);
        let mask = Expr::constant(TypeId::U32, scalar.mask()).binary(ShiftLeft, shift);
        let word = self.element(offset);
        if !self.atomic {
            let others = word.clone().binary(And, mask.unary(UnaryOp::Not));
            body.push(assign(word, others.binary(Or, bits)));
            return body;
        }
        unit.piece_stores
            .extend(self.piece(unit, scalar, &[Space::Global]).map(|piece| (id, piece)));
        [body, replace_bits(unit, id, word, bits, mask)].concat()
    }

    /// The helper that loads a `ty`, or stores `value`, and the arguments to call it with.
    fn accessor(
        &self,
        unit: &mut Unit,
        offset: Offset,
        ty: TypeId,
        value: Option<Expr>,
        build: impl FnOnce(&mut Unit, FunctionId, Words, Offset, Option<Expr>) -> Block,
    ) -> (FunctionId, Vec<Expr>) {
        let is_piece =
            matches!(parts(&unit.module.types, ty, &offset, self.word), Parts::Single(_));
        let widest = if is_piece { unit.module.types.size(ty) } else { self.word.size() };
        let step = [8, 4, 2]
            .into_iter()
            .find(|&step| step <= widest && offset.is_multiple_of(step))
            .unwrap_or(1);
        let global = root_global(&self.array);
        let object =
            global.map_or(String::new(), |id| format!("{}_", unit.module.globals[id].name));
        let verb = if value.is_some() { "store" } else { "load" };
        let name = format!(
            "{object}{verb}_{}#{global:?} {step} {ty:?}",
            type_word(&unit.module.types, ty)
        );
        let lent = global.is_none().then(|| unit.address_of(self.array.clone()));
        let at = offset.in_units(step).convert(TypeId::U32);
        let (result, stores) = (if value.is_some() { TypeId::VOID } else { ty }, value.is_some());
        let named = [("words", lent), ("at", Some(at)), ("value", value)];
        let (params, arguments): (Vec<_>, Vec<_>) =
            named.into_iter().filter_map(|(name, e)| e.map(|e| ((name, e.ty), e))).unzip();
        let function = unit.helper(&name, &params, result, |unit, id, mut params| {
            let mut words = self.clone();
            if global.is_none() {
                words.array = params.remove(0).wrap(words.array.ty, ExprKind::Deref);
            }
            let value = params.pop_if(|_| stores);
            build(unit, id, words, Offset::scaled(params.remove(0), step), value)
        });
        (function, arguments)
    }
}

/// Puts `bits` in place of the part of an atomic `word` that `mask` covers, as the work of `helper`.
pub fn replace_bits(
    unit: &mut Unit,
    helper: FunctionId,
    word: Expr,
    bits: Expr,
    mask: Expr,
) -> Block {
    unit.module.functions[helper].comment =
        vec!["The rest of the word may be another work-item's, so it changes atomically.".into()];
    // Bits that stay set are never cleared, so work-items that store one value cannot disturb it.
    let kept = mask.unary(UnaryOp::Not).binary(Or, bits.clone());
    let change = |(op, operand)| {
        let pointer = unit.address_of(word.clone());
        StmtKind::atomic(op, pointer, vec![operand], None).into()
    };
    [(AtomicOp::And, kept), (AtomicOp::Or, bits)].map(change).into()
}

fn bit_position(offset: Offset) -> Expr {
    by(by(offset.in_units(1), And, 3), Multiply, 8)
}

/// The low bits of `word`, as a `scalar`.
fn piece_of(word: Expr, scalar: Scalar) -> Expr {
    let integer = Scalar::integer(scalar.size(), scalar.is_signed());
    word.convert(TypeId::scalar(integer)).bitcast(TypeId::scalar(scalar))
}

fn as_word(value: Expr) -> Expr {
    let unsigned = value.ty.lane().map_or(Scalar::U32, Scalar::unsigned);
    value.bitcast(TypeId::scalar(unsigned)).convert(TypeId::U32)
}

fn for_each_element(
    unit: &mut Unit,
    function: FunctionId,
    (element, len): (TypeId, u32),
    start: Offset,
    body: impl FnOnce(&mut Unit, Expr, Offset) -> Block,
) -> Block {
    unit.counted_loop(function, len, |unit, index| {
        let offset = start.then(Offset::scaled(index.clone(), unit.module.types.size(element)));
        body(unit, index, offset)
    })
}
