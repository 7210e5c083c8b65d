//! The arguments of a sweep: every pair of special values, then seeded random ones.

use crate::Precision;
use std::f64::consts::FRAC_PI_2;

/// One work-item's arguments. A case uses those that it needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    pub precision: Precision,
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub n: i32,
}

impl Input {
    fn new(precision: Precision, values: [f64; 3]) -> Self {
        // Neither OpenCL nor WGSL has signalling NaNs.
        let quiet = |value: f64| if value.is_nan() { f64::NAN.copysign(value) } else { value };
        let [x, y, z] = values.map(|value| precision.round(quiet(value)));
        Input { precision, x, y, z, n: values[1] as i32 }
    }
}

pub(crate) fn inputs(precision: Precision, random_count: usize) -> Vec<Input> {
    let specials = specials(precision);
    let pairs = specials.iter().flat_map(|&x| specials.iter().map(move |&y| (x, y)));
    let mut random = Random { state: 0x9e37_79b9_7f4a_7c15, precision };
    let mut inputs: Vec<_> = pairs
        .map(|(x, y)| Input::new(precision, [x, y, specials[random.below(specials.len())]]))
        .collect();
    inputs.extend((0..random_count).map(|_| random.input()));
    inputs
}

fn specials(precision: Precision) -> Vec<f64> {
    let (epsilon, least) = (precision.epsilon(), precision.least_normal());
    // Of all the numbers of the type, the closest to a multiple of a quarter turn.
    let hardest_angle =
        precision.choose(libm::ldexp(16367173.0, 72), libm::ldexp(6381956970095103.0, 797));
    let small = [0.0, least * epsilon, least * (1.0 - epsilon), least, 0.25, 0.5 - epsilon / 4.0];
    let middle = [0.5, 1.0 - epsilon / 2.0, 1.0, 1.0 + epsilon, 1.5, 2.0, 2.5, 3.0, 8.0, 10.0];
    let large = [1.0 / epsilon + 1.0, 2.0 / epsilon, hardest_angle, precision.greatest()];
    let sizes = [&small[..], &middle, &large, &[f64::INFINITY, f64::NAN]].concat();
    sizes.iter().flat_map(|&size| [size, -size]).collect()
}

struct Random {
    state: u64,
    precision: Precision,
}

impl Random {
    /// Marsaglia's xorshift.
    fn bits(&mut self) -> u64 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        self.state
    }

    fn below(&mut self, end: usize) -> usize {
        ((self.bits() >> 16) % end as u64) as usize
    }

    /// Between -1 and 1.
    fn unit(&mut self) -> f64 {
        libm::ldexp(self.bits() as i64 as f64, -63)
    }

    /// A little more than the greatest argument of `exp`.
    fn exp_range(&self) -> f64 {
        1.2 * libm::log(self.precision.greatest())
    }

    fn value(&mut self) -> f64 {
        let (unit, bits) = (self.unit(), self.bits());
        let value = match self.below(11) {
            0 => self.precision.choose(f32::from_bits(bits as u32).into(), f64::from_bits(bits)),
            1 | 2 => unit,
            3 => unit * 3.0,
            4 => unit * 12.0,
            5 => unit * self.exp_range() / 4.0,
            6 => unit * self.exp_range(),
            7 => 1.0 + libm::ldexp(unit, -(self.below(30) as i32)),
            8 => libm::ldexp(unit, self.below(100) as i32 - 40),
            9 => libm::ldexp(unit, self.below(26) as i32).round() * FRAC_PI_2,
            _ => (unit * 40.0).round() / 2.0,
        };
        self.precision.round(value)
    }

    fn input(&mut self) -> Input {
        let [x, mut y, mut z] = [self.value(), self.value(), self.value()];
        match self.below(4) {
            // A power that is anywhere in range, however near one its base is.
            0 => y = self.unit() * self.exp_range() / libm::log(x.abs()),
            // An `fma` that cancels.
            1 => z = -x * y,
            _ => {}
        }
        Input::new(self.precision, [x, y, z])
    }
}
