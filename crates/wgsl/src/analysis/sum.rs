//! An integer as a sum of multiples of unknown values, and a constant.

type Unknown = usize;

/// It wraps at 32 bits, as the shader's arithmetic does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// Each with its multiplier, in order.
    pub terms: Vec<(Unknown, u32)>,
    pub constant: u32,
}

impl Sum {
    pub fn of(unknown: Unknown) -> Sum {
        Sum { terms: vec![(unknown, 1)], constant: 0 }
    }

    pub fn times(mut self, factor: u32) -> Sum {
        self.terms.retain_mut(|(_, multiplier)| {
            *multiplier = multiplier.wrapping_mul(factor);
            *multiplier != 0
        });
        Sum { constant: self.constant.wrapping_mul(factor), ..self }
    }

    pub fn plus(mut self, other: &Sum) -> Sum {
        for &(unknown, multiplier) in &other.terms {
            match self.terms.binary_search_by_key(&unknown, |term| term.0) {
                Ok(at) => self.terms[at].1 = self.terms[at].1.wrapping_add(multiplier),
                Err(at) => self.terms.insert(at, (unknown, multiplier)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        Sum { constant: self.constant.wrapping_add(other.constant), ..self }
    }

    /// How far it is past `other`, if that is a constant.
    pub fn past(&self, other: &Sum) -> Option<i32> {
        (self.terms == other.terms).then(|| self.constant.wrapping_sub(other.constant) as i32)
    }
}
