//! The types that generated kernels use.

use super::Generator;

use std::fmt;

/// An integer, or a vector of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Int {
    pub bytes: usize,
    pub signed: bool,
    pub lanes: usize,
}

pub const UINT: Int = Int { bytes: 4, signed: false, lanes: 1 };

const WIDEST_BYTES: usize = 32;

impl Int {
    pub fn with_sign(self, signed: bool) -> Int {
        Int { signed, ..self }
    }

    pub fn with_lanes(self, lanes: usize) -> Int {
        Int { lanes, ..self }
    }

    /// The name of the type with as many lanes of `scalar`.
    pub fn spelt_with(self, scalar: &str) -> String {
        if self.lanes > 1 { format!("{scalar}{}", self.lanes) } else { scalar.into() }
    }

    pub fn size(self) -> usize {
        self.bytes * self.lanes.next_power_of_two()
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = ["char", "short", "int", "long"][self.bytes.ilog2() as usize];
        write!(f, "{}{}", if self.signed { "" } else { "u" }, self.spelt_with(name))
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Int(Int),
    Array(Box<Type>, usize),
    /// By its number in [`Generator::records`].
    Record(usize),
}

pub struct Record {
    pub fields: Vec<Type>,
    pub is_union: bool,
}

impl Type {
    /// The declaration of `name` with this type.
    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Int(int) => format!("{int} {name}"),
            Type::Array(element, len) => element.declare(&format!("{name}[{len}]")),
            Type::Record(number) => format!("R{number} {name}"),
        }
    }
}

impl Generator {
    pub fn scalar(&mut self) -> Int {
        let bytes =
            if self.uses_long { self.pick(&[1, 2, 4, 4, 8]) } else { self.pick(&[1, 2, 4, 4]) };
        Int { bytes, signed: self.random.bool(), lanes: 1 }
    }

    pub fn int(&mut self) -> Int {
        let lanes = self.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 4, 8, 16]);
        let scalar = self.scalar();
        scalar.with_lanes(lanes.min(WIDEST_BYTES / scalar.bytes))
    }

    /// Not an array, so that it can be assigned.
    pub fn value_type(&mut self) -> Type {
        match self.records.len() {
            records @ 1.. if self.one_in(3) => Type::Record(self.random.usize(..records)),
            _ => Type::Int(self.int()),
        }
    }

    pub fn any_type(&mut self) -> Type {
        if self.one_in(4) {
            Type::Array(Box::new(self.small_type()), self.random.usize(1..4))
        } else {
            self.value_type()
        }
    }

    fn small_type(&mut self) -> Type {
        let element = Type::Int(self.scalar());
        if self.one_in(4) { Type::Array(Box::new(element), 2) } else { element }
    }

    /// Adds a struct or union, and gives its declaration.
    pub fn record(&mut self) -> String {
        let (is_union, is_packed) = (self.one_in(4), self.one_in(5));
        let size = self.pick(&[2, 4, 8]);
        let field = |_| match is_union {
            // Members of one size and without padding leave no byte undefined.
            true => {
                let lane = Int {
                    bytes: self.scalar().bytes.min(size),
                    signed: self.random.bool(),
                    lanes: 1,
                };
                let count = size / lane.bytes;
                if self.one_in(2) {
                    Type::Int(lane.with_lanes(count))
                } else {
                    Type::Array(Box::new(Type::Int(lane)), count)
                }
            }
            false if is_packed => self.small_type(),
            false => self.any_type(),
        };
        let fields: Vec<_> = (0..3).map(field).collect();
        let members: String = fields
            .iter()
            .enumerate()
            .map(|(i, field)| format!(" {};", field.declare(&format!("f{i}"))))
            .collect();
        let keyword = match (is_union, is_packed) {
            (true, _) => "union",
            (_, true) => "struct __attribute__((packed))",
            _ => "struct",
        };
        self.records.push(Record { fields, is_union });
        format!("typedef {keyword} {{{members} }} R{};", self.records.len() - 1)
    }

    /// The size of `ty`, or more.
    pub fn most_bytes(&self, ty: &Type) -> usize {
        match ty {
            Type::Int(int) => int.size(),
            Type::Array(element, len) => len * self.most_bytes(element),
            Type::Record(number) => {
                let fields = self.records[*number].fields.iter();
                fields.map(|field| self.most_bytes(field).next_multiple_of(WIDEST_BYTES)).sum()
            }
        }
    }

    /// Each integer or vector within `place`, and its type. A union counts as its first member.
    pub fn leaves(&self, place: &str, ty: &Type) -> Vec<(String, Int)> {
        match ty {
            Type::Int(int) => vec![(place.into(), *int)],
            Type::Array(element, len) => {
                (0..*len).flat_map(|i| self.leaves(&format!("{place}[{i}]"), element)).collect()
            }
            Type::Record(number) => {
                let record = &self.records[*number];
                let fields = record.fields.iter().enumerate().take(if record.is_union {
                    1
                } else {
                    usize::MAX
                });
                fields.flat_map(|(i, field)| self.leaves(&format!("{place}.f{i}"), field)).collect()
            }
        }
    }

    pub fn initializer(&mut self, ty: &Type) -> String {
        self.initializer_of(ty, |generator, int| generator.expr(int, 1))
    }

    pub fn initializer_of(&mut self, ty: &Type, leaf: fn(&mut Self, Int) -> String) -> String {
        let parts = match ty {
            Type::Int(int) => return leaf(self, *int),
            Type::Array(element, len) => vec![(**element).clone(); self.random.usize(1..=*len)],
            Type::Record(number) => {
                let record = &self.records[*number];
                record.fields[..if record.is_union { 1 } else { record.fields.len() }].to_vec()
            }
        };
        format!(
            "{{ {} }}",
            parts.iter().map(|part| self.initializer_of(part, leaf)).collect::<Vec<_>>().join(", ")
        )
    }
}
