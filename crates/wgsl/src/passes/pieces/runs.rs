//! The helpers that load and store a run of bytes, at any address.

use super::Piece;
use crate::ir_ext::*;
use crate::passes::memory::replace_bits;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

const WORD: TypeId = TypeId::U32;

/// The first `bytes` of a word.
fn mask(bytes: u32) -> u32 {
    u32::MAX >> (32 - 8 * bytes.min(4))
}

/// The words that hold these values in a row. Each value comes with its bytes, and is cheap to repeat.
pub fn pack<'a>(values: impl IntoIterator<Item = (&'a [Expr], u32)>) -> Vec<Expr> {
    let (mut words, mut at) = (Vec::<Expr>::new(), 0);
    for (value, bytes) in values {
        for (word, done) in value.iter().zip((0..bytes).step_by(4)) {
            let (size, used) = ((bytes - done).min(4), at % 4);
            let bits = by(word.clone().convert(WORD), And, mask(size).into());
            match words.last_mut().filter(|_| used > 0) {
                Some(last) => {
                    *last = last.take().binary(Or, by(bits.clone(), ShiftLeft, (8 * used).into()));
                    words.extend(
                        (used + size > 4).then(|| by(bits, ShiftRight, (32 - 8 * used).into())),
                    );
                }
                None => words.push(bits),
            }
            at += size;
        }
    }
    words
}

/// Stores the first `bytes` of `words`, whose other bytes are zero. `place` is `at` modulo 4, if known.
pub fn store(
    unit: &mut Unit,
    buffer: GlobalId,
    (at, place): (Expr, Option<u32>),
    bytes: u32,
    words: Vec<Expr>,
) -> StmtKind {
    let name =
        format!("{}_store_{bytes}_bytes#{buffer:?} {place:?}", unit.module.globals[buffer].name);
    let params = [vec![("at", WORD)], vec![("word", WORD); words.len()]].concat();
    let function = unit.helper(&name, &params, TypeId::VOID, |unit, id, mut words| {
        let mut body = Vec::new();
        let at = words.remove(0);
        let shift = bits_before(unit, id, (at.clone(), place), &mut body);
        let index = |word: usize| word_at(&at, 4 * word as u32);
        let whole =
            |unit: &Unit, word, bits| assign(unit.global(buffer).index(index(word), WORD), bits);
        let masks: Vec<_> =
            (0..bytes).step_by(4).map(|done| Expr::u32(mask(bytes - done))).collect();
        let spread = (0..(bytes + place.unwrap_or(3)).div_ceil(4)).map(|word| {
            let (bits, mask) =
                (moved_up(&words, word as usize, &shift), moved_up(&masks, word as usize, &shift));
            match (word > 0 || place == Some(0)) && 4 * (word + 1) <= bytes + place.unwrap_or(0) {
                true => whole(unit, word as usize, bits),
                false => store_bits(unit, buffer, [index(word as usize), bits, mask]).into(),
            }
        });
        let spread = spread.collect();
        if place.is_some() || !bytes.is_multiple_of(4) {
            return [body, spread].concat();
        }
        let aligned = words.into_iter().enumerate().map(|(word, bits)| whole(unit, word, bits));
        body.push(StmtKind::If(by(shift, Equal, 0), aligned.collect(), spread).into());
        body
    });
    unit.piece_stores.insert(function, Piece { buffer, step: 1, bytes });
    StmtKind::Call { function, arguments: [vec![at], words].concat(), result: None }
}

/// The arguments are a word's index, its new bits, and the mask of those.
fn store_bits(unit: &mut Unit, buffer: GlobalId, arguments: [Expr; 3]) -> StmtKind {
    let name = format!("{}_store_bits#{buffer:?}", unit.module.globals[buffer].name);
    let params = ["index", "bits", "mask"].map(|name| (name, WORD));
    let function = unit.helper(&name, &params, TypeId::VOID, |unit, id, params| {
        let [index, bits, mask] = [0, 1, 2].map(|at| params[at].clone());
        let word = unit.global(buffer).index(index, WORD);
        vec![when(by(mask.clone(), NotEqual, 0), replace_bits(unit, id, word, bits, mask))]
    });
    StmtKind::Call { function, arguments: arguments.into(), result: None }
}

/// Up to 16 `bytes`, in the lanes of a vector. No word is read that holds none of them.
pub fn load(
    unit: &mut Unit,
    buffer: GlobalId,
    (at, place): (Expr, Option<u32>),
    bytes: u32,
) -> Expr {
    let name =
        format!("{}_load_{bytes}_bytes#{buffer:?} {place:?}", unit.module.globals[buffer].name);
    let count = bytes.div_ceil(4) as usize;
    let ty = TypeId::vector(Scalar::U32, count as u8);
    let function = unit.helper(&name, &[("at", WORD)], ty, |unit, id, params| {
        let mut body = Vec::new();
        let shift = bits_before(unit, id, (params[0].clone(), place), &mut body);
        let last = word_at(&params[0], bytes - 1);
        let may_reach_on = (bytes + place.unwrap_or(3)).div_ceil(4) as usize > count;
        let indices = (0..count).map(|word| word_at(&params[0], 4 * word as u32));
        let words: Vec<_> = indices
            .chain(may_reach_on.then_some(last))
            .map(|index| unit.bind(id, "word", unit.global(buffer).index(index, WORD), &mut body))
            .collect();
        let lane = |word: usize| {
            let low = words[word].clone().binary(ShiftRight, shift.clone());
            let high = words.get(word + 1).map(|next| shifted_out(next, ShiftLeft, &shift));
            high.into_iter().fold(low, |low, high| low.binary(Or, high))
        };
        [body, returning(construct(ty, (0..count).map(lane).collect()))].concat()
    });
    unit.call(function, vec![at])
}

/// The index of the word that holds a byte. A run may start before its array, where the address wraps and an index does not.
fn word_at(start: &Expr, byte: u32) -> Expr {
    by(by(start.clone(), Add, byte.into()), ShiftRight, 2)
}

/// The bits of the first word that come before the run.
fn bits_before(
    unit: &mut Unit,
    function: FunctionId,
    (at, place): (Expr, Option<u32>),
    body: &mut Block,
) -> Expr {
    match place {
        Some(place) => Expr::u32(8 * place),
        None => unit.bind(function, "shift", by(by(at, And, 3), Multiply, 8), body),
    }
}

/// Word number `word` of what `words` become when they are moved up by `shift` bits.
fn moved_up(words: &[Expr], word: usize, shift: &Expr) -> Expr {
    let own = words.get(word).map(|own| own.clone().binary(ShiftLeft, shift.clone()));
    let carried = word.checked_sub(1).map(|below| shifted_out(&words[below], ShiftRight, shift));
    own.into_iter().chain(carried).reduce(|a, b| a.binary(Or, b)).unwrap_or(Expr::u32(0))
}

/// `word` shifted by 32 less `shift`. In two steps, since a shift by 32 would be one by 0.
fn shifted_out(word: &Expr, op: BinaryOp, shift: &Expr) -> Expr {
    match shift.as_constant() {
        Some(0) => Expr::u32(0),
        Some(shift) => by(word.clone(), op, 32 - shift),
        None => by(word.clone(), op, 8).binary(op, Expr::u32(24).binary(Subtract, shift.clone())),
    }
}
