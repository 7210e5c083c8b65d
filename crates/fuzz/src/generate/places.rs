//! Places and pointers. A work-item only ever writes memory that is its own.

use super::Generator;
use super::types::{Int, Type, UINT};

/// Every pointer has at least this many elements before its end.
pub const REACH: usize = 2;
/// The elements that a work-item owns of each shared array. Odd, so that neighbours share words.
pub const SLICE: usize = 3;

pub const GENERIC: &str = "__generic";

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub writable: bool,
}

impl Variable {
    pub fn fixed(name: &str, ty: Type) -> Variable {
        Variable { name: name.into(), ty, writable: false }
    }
}

#[derive(Clone, PartialEq)]
pub struct PointerType {
    pub space: &'static str,
    pub element: Type,
}

impl PointerType {
    pub fn is_writable(&self) -> bool {
        !matches!(self.space, "__constant" | "const __global")
    }
    pub fn takes(&self, other: &PointerType) -> bool {
        self == other
            || self.space == GENERIC && other.is_writable() && self.element == other.element
    }
    pub fn declare(&self, name: &str) -> String {
        format!("{} {}", self.space, self.element.declare(&format!("*{name}")))
    }
}

#[derive(Clone)]
pub struct Pointer {
    pub text: String,
    pub ty: PointerType,
    /// A variable with [`REACH`] elements ahead; else the fixed start of [`SLICE`] of them.
    pub assignable: bool,
}

impl Generator {
    /// Below `count`.
    pub fn index(&mut self, count: usize, depth: u32) -> String {
        if depth == 0 || self.one_in(2) {
            return self.random.usize(..count).to_string();
        }
        format!("{} % {count}u", self.expr(UINT, depth - 1))
    }

    /// The type of some pointer in scope.
    pub fn pointer_type(&mut self, writable: bool) -> Option<PointerType> {
        let types = self.scope.pointers.iter().map(|pointer| pointer.ty.clone());
        let types: Vec<_> = types.filter(|ty| ty.is_writable() || !writable).collect();
        self.random.choice(types).map(|ty| self.perhaps_generic(ty))
    }

    pub fn perhaps_generic(&mut self, ty: PointerType) -> PointerType {
        let is_generic = self.is_modern && ty.is_writable() && self.one_in(3);
        if is_generic { PointerType { space: GENERIC, ..ty } } else { ty }
    }

    /// A variable, or an element that a pointer reaches.
    pub fn object(&mut self, writable: bool, depth: u32) -> (String, Type) {
        if let Some(ty) = self.pointer_type(writable).filter(|_| self.one_in(3)) {
            return (
                format!("{}[{}]", self.pointer(&ty, depth), self.index(REACH, depth)),
                ty.element,
            );
        }
        let candidates: Vec<_> =
            self.scope.variables.iter().filter(|v| v.writable || !writable).cloned().collect();
        let variable = self.pick(&candidates);
        (variable.name, variable.ty)
    }

    /// An integer or vector somewhere in an object.
    pub fn place(&mut self, writable: bool, depth: u32) -> (String, Int) {
        if let Some(punned) = self.one_in(6).then(|| self.punned(writable, depth)).flatten() {
            return punned;
        }
        let (mut text, mut ty) = self.object(writable, depth);
        loop {
            ty = match ty {
                Type::Array(element, len) => {
                    text = format!("{text}[{}]", self.index(len, depth));
                    *element
                }
                Type::Record(number) => {
                    let field = self.random.usize(..self.records[number].fields.len());
                    text = format!("{text}.f{field}");
                    self.records[number].fields[field].clone()
                }
                Type::Int(int) if int.lanes > 1 && self.one_in(2) => {
                    let mut lanes: Vec<_> =
                        (0..int.lanes).map(|lane| format!("{lane:x}")).collect();
                    self.random.shuffle(&mut lanes);
                    let count = self.pick(&[1, 1, 2, 3, 4]).min(int.lanes);
                    return (format!("{text}.s{}", lanes[..count].concat()), int.with_lanes(count));
                }
                Type::Int(int) => return (text, int),
            };
        }
    }

    /// Part of an element, seen through a pointer to a smaller type.
    fn punned(&mut self, writable: bool, depth: u32) -> Option<(String, Int)> {
        let ty = self.pointer_type(writable)?;
        let (Type::Int(whole), part) = (&ty.element, self.scalar()) else { return None };
        if !self.puns || whole.lanes == 3 || part.size() > whole.size() {
            return None;
        }
        let (pointer, index) =
            (self.pointer(&ty, depth), self.index(REACH * whole.size() / part.size(), depth));
        Some((format!("(({} any_{part} *){pointer})[{index}]", ty.space), part))
    }

    /// A pointer of a type that the scope has one of.
    pub fn pointer(&mut self, ty: &PointerType, depth: u32) -> String {
        if depth > 0 && self.one_in(8) {
            return format!(
                "({} ? {} : {})",
                self.condition(depth - 1),
                self.pointer(ty, depth - 1),
                self.pointer(ty, depth - 1)
            );
        }
        if depth > 0 && self.is_modern && ty.is_writable() && ty.space != GENERIC && self.one_in(6)
        {
            let any = self.pointer(&PointerType { space: GENERIC, ..ty.clone() }, depth - 1);
            return format!("(to{}({any}) ?: {})", &ty.space[1..], self.pointer(ty, depth - 1));
        }
        let candidates: Vec<_> =
            self.scope.pointers.iter().filter(|pointer| ty.takes(&pointer.ty)).cloned().collect();
        let Pointer { mut text, ty: found, assignable } = self.pick(&candidates);
        if !assignable && self.one_in(2) {
            text = format!("({text} + {})", self.index(SLICE - REACH + 1, depth));
        }
        if found == *ty { text } else { format!("(({}){text})", ty.declare("")) }
    }
}
