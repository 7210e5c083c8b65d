//! The body of the helper that does one 64-bit atomic on an array of 32-bit words.
//!
//! ```text
//! atom_add(&sum, v);   →   old = atomic_add(&sum[0], v.x); atomic_add(&sum[1], v.y + (old + v.x < v.x));
//! ```

use super::access::Request;
use super::atomics::{Atomic, atomic_on};
use super::offset::Offset;
use super::paired;
use super::words::Words;
use crate::ir_ext::*;
use crate::passes::emulate::PAIR;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

/// Each way of writing the body gives the old value.
pub struct Step<'a> {
    pub unit: &'a mut Unit,
    pub function: FunctionId,
    pub words: &'a Words,
    /// Counts 8 bytes.
    pub at: Expr,
    pub atomic: Atomic,
    pub ty: TypeId,
    pub operands: Vec<Expr>,
    pub body: Block,
}

impl Step<'_> {
    fn offset(&self) -> Offset {
        Offset::scaled(self.at.clone(), 8)
    }

    fn bind(&mut self, name: &str, value: Expr) -> Expr {
        self.unit.bind(self.function, name, value, &mut self.body)
    }

    fn barrier(&mut self) {
        let global = self.unit.module.space_of(&self.words.array) == Some(Space::Global);
        self.body.push(StmtKind::Barrier(Fences { local: true, global }).into());
    }

    pub fn natively(&mut self, request: Request) -> Expr {
        let place = paired::element(self.unit, self.words.array.clone(), self.at.clone());
        let (var, old) = self.unit.variable(self.function, "old", self.ty);
        let request = Request {
            operands: self.operands.clone(),
            result: request.result.map(|_| var),
            ..request
        };
        self.body = atomic_on(self.unit, self.function, place, self.atomic, request);
        old
    }

    /// The same operation on one word.
    fn on_word(&mut self, word: u8, atomic: Atomic, operand: Option<Expr>) -> Expr {
        let place = self.words.element(self.offset().plus(4 * i64::from(word)));
        let (var, old) =
            self.unit.variable(self.function, ["low", "high"][usize::from(word)], TypeId::U32);
        let result = (atomic.op != AtomicOp::Store).then_some(var);
        self.body.push(atomic.on(self.unit, place, operand.into_iter().collect(), result));
        old
    }

    pub fn by_halves(&mut self) -> Expr {
        let (atomic, ty) = (self.atomic, self.ty);
        let value = self.operands.pop().map(|value| value.bitcast(PAIR));
        let [low, mut high] = [0, 1].map(|word| value.clone().map(|value| value.lane(word)));
        let old = self.on_word(0, atomic, low.clone());
        if let (AtomicOp::Add | AtomicOp::Subtract, Some(low), Some(high)) =
            (atomic.op, low, &mut high)
        {
            self.unit.module.functions[self.function].comment = vec![
                "Whoever makes the low word wrap around takes the carry to the high one.".into(),
            ];
            let left = if atomic.op == AtomicOp::Add {
                old.clone().binary(Add, low.clone())
            } else {
                old.clone()
            };
            let carry = left.binary(Less, low).convert(TypeId::U32);
            *high = self.bind("carried", high.take().binary(Add, carry));
            let outer = std::mem::take(&mut self.body);
            self.on_word(1, Atomic { order: None, ..atomic }, Some(high.clone()));
            let update = std::mem::replace(&mut self.body, outer);
            self.body.push(when(by(high.clone(), NotEqual, 0), update));
            return construct(PAIR, vec![old, Expr::u32(0)]).bitcast(ty);
        }
        let high = self.on_word(1, atomic, high);
        construct(PAIR, vec![old, high]).bitcast(ty)
    }

    pub fn apart(&mut self) -> Expr {
        self.barrier();
        let old = self.by_halves();
        self.barrier();
        old
    }

    /// The pass `barriers` keeps the whole group in the loop until each has had its turn.
    pub fn in_turns(&mut self) -> Expr {
        let turn = self
            .unit
            .turn
            .unwrap_or_else(|| self.unit.add_global("turn", Space::Local, TypeId::U32, None));
        self.unit.turn = Some(turn);
        self.unit.atomic.insert(turn);
        self.unit.written.insert(turn);
        self.unit.module.functions[self.function].comment =
            vec!["Work-items take turns, so that none sees the two words half changed.".into()];
        let old = self.bind("old", Expr::zero(self.ty));
        let (outer, turn) = (std::mem::take(&mut self.body), self.unit.global(turn));
        let (var, taken) = self.unit.variable(self.function, "taken", TypeId::U32);
        let is_mine = by(taken, Equal, 0);
        self.body.push(assign(turn.clone(), Expr::u32(0)));
        self.barrier();
        let turn = self.unit.address_of(turn);
        self.body
            .push(StmtKind::atomic(AtomicOp::Exchange, turn, vec![Expr::u32(1)], Some(var)).into());
        let load = assign(old.clone(), self.words.load(self.unit, self.offset(), self.ty));
        let new = self.atomic.new_value(old.clone(), self.operands.clone());
        let store = self.words.store(self.unit, self.offset(), new);
        self.body.push(when(is_mine.clone(), vec![load, store]));
        self.barrier();
        self.body.push(break_if(is_mine));
        let body = std::mem::replace(&mut self.body, outer);
        self.body.push(StmtKind::Loop(Box::new(Loop { body, ..Loop::default() })).into());
        old
    }
}
