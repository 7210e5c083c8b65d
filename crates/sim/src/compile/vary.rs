//! Which operations a [`Variation`] may change, and how far: OpenCL's table of precision.

use super::Compiler;
use super::place::Place;
use crate::Variation;
use crate::code::{Address, Instr, Leeway, Op, Reg};
use clport_ir::{BinaryOp, Function, MathOp, Scalar, Space, TypeId};

/// The library's functions that are plain formulas, whose error is that of their operations. The
/// others rely on each of their roundings, so only their results are varied.
const FORMULAS: &str = "cross dot fast_ image_decode image_position image_sample length mix \
    normalize smoothstep work_group_";

/// Within 6 ULP, and within 16.
const CLOSE: &str = "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos \
    cosh cospi exp exp10 exp2 expm1 hypot log log10 log1p log2 rsqrt sin sincos sinh sinpi tan \
    tanh tanpi";
const ROUGH: &str = "erf erfc lgamma lgamma_r pow pown powr rootn tgamma";

impl Compiler<'_> {
    fn varies_floats(&self) -> bool {
        self.flushes() || matches!(self.exe.variation, Some(Variation::Rounding { .. }))
    }

    fn flushes(&self) -> bool {
        self.exe.variation == Some(Variation::Flushing)
    }

    /// `op` as an instruction that varies, if it is one that may.
    pub(super) fn varied(&mut self, op: Op, operands: &[Reg]) -> Option<Reg> {
        if !self.varies_floats() || self.current().library && !is_formula(self.current()) {
            return None;
        }
        let (operand, result, ulp) = match op {
            Op::Math(MathOp::Mad, scalar) if scalar.is_float() => {
                let product = self.compute(Op::Binary(BinaryOp::Multiply, scalar), &operands[..2]);
                return Some(
                    self.compute(Op::Binary(BinaryOp::Add, scalar), &[product, operands[2]]),
                );
            }
            // These are exact, so rounding has no hold on them.
            Op::Unary(..) | Op::Convert(..) if !self.flushes() => return None,
            Op::Binary(op, _) if op.is_comparison() && !self.flushes() => return None,
            Op::Binary(op, scalar) if op.is_comparison() => (scalar, Scalar::Bool, 0),
            Op::Binary(BinaryOp::Divide, scalar)
            | Op::Math(MathOp::Sqrt | MathOp::InverseSqrt, scalar) => (scalar, scalar, 3),
            Op::Unary(_, scalar) | Op::Binary(_, scalar) | Op::Math(_, scalar) => {
                (scalar, scalar, 0)
            }
            Op::Convert(from, to) => (from, to, 0),
            _ => return None,
        };
        let leeway = Leeway { ulp, ..Leeway::exact(operand, result) };
        operand.is_float().then(|| self.vary(op, leeway, operands))
    }

    fn vary(&mut self, op: Op, leeway: Leeway, operands: &[Reg]) -> Reg {
        let to = self.temporary();
        let from = [0, 1, 2].map(|i| *operands.get(i).unwrap_or(&operands[0]));
        self.emit(Instr::Vary { op, leeway, to, from });
        to
    }

    /// The front end folds `sqrt(7.0f) * 1.1f + 0.3f`, which another compiler may round otherwise. So
    /// in some runs a constant moves, if it has digits to its last bits.
    pub(super) fn varied_constant(&mut self, bits: u64, scalar: Scalar) -> Reg {
        let (constant, value) = (self.constant(bits), scalar.float_value(bits));
        let is_turn =
            matches!(self.exe.variation, Some(Variation::Rounding { seed, .. }) if seed % 4 == 2);
        let may_be_rounded =
            bits & 0xff != 0 && value.fract() != 0.0 && value.abs() >= f32::MIN_POSITIVE.into();
        if !is_turn || !may_be_rounded || self.current().library {
            return constant;
        }
        let leeway = Leeway { ulp: 1, ..Leeway::exact(scalar, scalar) };
        self.vary(Op::Convert(scalar, scalar), leeway, &[constant])
    }

    /// Whether `function` is a built-in on single floats that counts as one operation.
    pub(super) fn is_varied_whole(&self, function: &Function) -> bool {
        let is_float = |ty: TypeId| ty.lanes() == 1 && ty.lane().is_some_and(Scalar::is_float);
        let takes_float = function.params.first().is_some_and(|&it| is_float(function.vars[it].ty));
        let is_inner = self.current().library && ulp_of(self.current()) > 0;
        self.varies_floats()
            && function.library
            && (takes_float || function.name.starts_with("nan_"))
            && !is_formula(function)
            && !is_inner
    }

    /// A float on its way into a built-in, or the result `of` one.
    pub(super) fn vary_value(
        &mut self,
        value: Place,
        scalar: Option<Scalar>,
        of: Option<&Function>,
    ) -> Place {
        let ulp = of.map_or(0, ulp_of);
        let is_absolute = of.is_some_and(|function| function.name.starts_with("lgamma"));
        match (&value, scalar.filter(|scalar| scalar.is_float() && (ulp > 0 || self.flushes()))) {
            (Place::Registers { registers, .. }, Some(scalar)) => {
                let leeway = Leeway { ulp, is_absolute, ..Leeway::exact(scalar, scalar) };
                let same = Op::Convert(scalar, scalar);
                Place::registers(
                    registers.iter().map(|&it| self.vary(same, leeway, &[it])).collect(),
                )
            }
            _ => value,
        }
    }

    /// `pointer` is the last argument, through which `sincos` and its kin give a second result.
    pub(super) fn vary_results(
        &mut self,
        function: &Function,
        result: Place,
        pointer: Option<Reg>,
    ) -> Place {
        let last = function.params.last();
        let pointee = last.and_then(|&last| self.types.pointee(function.vars[last].ty));
        if let (Some((Space::Private, ty)), Some(pointer)) = (pointee, pointer) {
            let site = self.site(self.frame.statement);
            let place = Place::part(Address { pointer, offset: 0, space: Space::Private, site });
            let second = self.read(place.clone(), ty, self.frame.statement);
            let second = self.vary_value(second, ty.lane(), Some(function));
            self.assign(&place, second, ty);
        }
        self.vary_value(result, function.result.lane(), Some(function))
    }
}

fn is_formula(function: &Function) -> bool {
    FORMULAS.split(' ').any(|start| function.name.starts_with(start))
}

/// 0 for a function whose result is exact.
fn ulp_of(function: &Function) -> u8 {
    let Some((name, "f32" | "f64")) = function.name.rsplit_once('_') else { return 0 };
    let is_in = |(names, _): &(&str, u8)| names.split(' ').any(|it| it == name);
    [(CLOSE, 6), (ROUGH, 16)].into_iter().find(is_in).map_or(0, |(_, ulp)| ulp)
}
