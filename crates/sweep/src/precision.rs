/// The type under test. Its values travel as `f64`, which holds them exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Precision {
    Float,
    Double,
}

impl Precision {
    pub const ALL: [Precision; 2] = [Precision::Float, Precision::Double];

    /// As OpenCL spells it.
    pub fn name(self) -> &'static str {
        self.choose("float", "double")
    }

    pub(crate) fn choose<T>(self, float: T, double: T) -> T {
        if self == Precision::Float { float } else { double }
    }

    pub(crate) fn round(self, value: f64) -> f64 {
        self.choose((value as f32).into(), value)
    }

    pub(crate) fn greatest(self) -> f64 {
        self.choose(f32::MAX.into(), f64::MAX)
    }

    pub(crate) fn least_normal(self) -> f64 {
        self.choose(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)
    }

    pub(crate) fn epsilon(self) -> f64 {
        self.choose(f32::EPSILON.into(), f64::EPSILON)
    }

    /// The distance between neighbouring numbers around `value`.
    pub(crate) fn ulp(self, value: f64) -> f64 {
        libm::ldexp(self.epsilon(), libm::ilogb(value.abs().max(self.least_normal())))
    }

    pub(crate) fn encode(self, value: f64) -> Vec<u8> {
        self.choose((value as f32).to_le_bytes().into(), value.to_le_bytes().into())
    }

    pub(crate) fn decode(self, bytes: &[u8]) -> Vec<f64> {
        match self {
            Precision::Float => {
                bytes.as_chunks().0.iter().map(|b| f32::from_le_bytes(*b).into()).collect()
            }
            Precision::Double => {
                bytes.as_chunks().0.iter().map(|b| f64::from_le_bytes(*b)).collect()
            }
        }
    }
}
