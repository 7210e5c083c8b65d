//! `range` and `random`. Saved jobs depend on every bit of these: they may never change.

use crate::Element;
use crate::file::Node;
use crate::number::Number;
use clport_ir::Scalar;
use clport_source::Diagnostic;

/// The number at each index, in one scalar type.
#[derive(Clone, Copy)]
pub(super) enum Series {
    IntegerRange { start: u64, step: u64 },
    FloatRange { scalar: Scalar, start: f64, step: f64 },
    IntegerRandom { seed: u64, min: u64, count: u128 },
    FloatRandom { scalar: Scalar, seed: u64, min: f64, max: f64 },
}

impl Series {
    pub fn range(table: &Node, scalar: Scalar) -> Result<Series, Diagnostic> {
        if scalar.is_float() {
            let (start, step) = (finite(table, "start", 0.0)?, finite(table, "step", 1.0)?);
            return Ok(Series::FloatRange { scalar, start, step });
        }
        let whole = |node: &Node| {
            let expected = || node.expected(&format!("a whole number for `{}`", scalar.name()));
            Ok(node.number()?.integer().ok_or_else(expected)? as u64)
        };
        let start = table.optional("start", whole)?.unwrap_or(0);
        Ok(Series::IntegerRange { start, step: table.optional("step", whole)?.unwrap_or(1) })
    }

    pub fn random(table: &Node, scalar: Scalar) -> Result<Series, Diagnostic> {
        let seed = mix(table.optional("seed", |node| node.bits(Scalar::U64))?.unwrap_or(0));
        let bound = |node: &Node| node.bits(scalar).and_then(|_| node.number());
        let (min, max) = (table.optional("min", bound)?, table.optional("max", bound)?);
        let reversed = || Err(table.error("`min` is greater than `max`"));
        if scalar.is_float() {
            let (min, max) = (finite(table, "min", 0.0)?, finite(table, "max", 1.0)?);
            let series = Series::FloatRandom { scalar, seed, min, max };
            return if min > max { reversed() } else { Ok(series) };
        }
        let min = min.and_then(Number::integer).unwrap_or(scalar.least());
        let max = max.and_then(Number::integer).unwrap_or(scalar.greatest());
        let count = ((max - min + 1) as u128).min(1 << 64);
        if min > max {
            reversed()
        } else {
            Ok(Series::IntegerRandom { seed, min: min as u64, count })
        }
    }

    #[inline(always)]
    fn bits(self, index: u64) -> u64 {
        match self {
            Series::IntegerRange { start, step } => start.wrapping_add(step.wrapping_mul(index)),
            Series::FloatRange { scalar, start, step } => {
                round(scalar, start + step * index as f64)
            }
            Series::IntegerRandom { seed, min, count } => {
                min.wrapping_add(((u128::from(draw(seed, index)) * count) >> 64) as u64)
            }
            Series::FloatRandom { scalar, seed, min, max } => {
                let share = (draw(seed, index) >> 11) as i64 as f64 / (1u64 << 53) as f64;
                let bits = round(scalar, min * (1.0 - share) + max * share);
                if bits == round(scalar, max) { round(scalar, min) } else { bits }
            }
        }
    }

    fn fill_dense<const SIZE: usize>(self, bytes: &mut [u8]) {
        for (index, place) in (0..).zip(bytes.as_chunks_mut::<SIZE>().0) {
            place.copy_from_slice(&self.bits(index).to_le_bytes()[..SIZE]);
        }
    }
}

/// Gives each lane the next number of the series that `make` gives for its type.
pub(super) fn fill(
    element: &Element,
    bytes: &mut [u8],
    make: impl Fn(Scalar) -> Result<Series, Diagnostic>,
) -> Result<(), Diagnostic> {
    let series: Vec<Series> =
        element.lanes.iter().map(|lane| make(lane.scalar)).collect::<Result<_, _>>()?;
    match element.dense_scalar().map(Scalar::size) {
        Some(1) => series[0].fill_dense::<1>(bytes),
        Some(2) => series[0].fill_dense::<2>(bytes),
        Some(4) => series[0].fill_dense::<4>(bytes),
        Some(_) => series[0].fill_dense::<8>(bytes),
        None => {
            let mut numbers = (0..).zip(series.iter().cycle()).map(|(at, series)| series.bits(at));
            return element.write_numbers(bytes, |_| Ok(numbers.next().unwrap_or_default()));
        }
    }
    Ok(())
}

fn finite(table: &Node, key: &str, default: f64) -> Result<f64, Diagnostic> {
    let read = |node: &Node| {
        let value = node.number()?.float();
        if value.is_finite() { Ok(value) } else { Err(node.expected("a finite number")) }
    };
    Ok(table.optional(key, read)?.unwrap_or(default))
}

#[inline(always)]
fn round(scalar: Scalar, value: f64) -> u64 {
    if scalar == Scalar::F32 { (value as f32).to_bits().into() } else { scalar.bits_of(value) }
}

/// SplitMix64's output at `index`.
#[inline(always)]
fn draw(seed: u64, index: u64) -> u64 {
    mix(seed.wrapping_add((index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

#[inline(always)]
fn mix(state: u64) -> u64 {
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
