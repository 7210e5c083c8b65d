//! Warns where a result may differ between 32-bit addresses and a native driver's 64.

use crate::context::Context;
use crate::types::Qualified;
use crate::value::Value;
use clport_ir::{BinaryOp, Space, TypeId};
use clport_source::{Code, Diagnostic, Span};

/// A factor from which a product with an id is likely to pass 32 bits.
const LARGE: i128 = 1 << 16;

/// How a value depends on the width of `size_t`, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Fixed,
    /// A `size_t` that is small, as ids and sizes are.
    Address,
    /// A `size_t` that may have wrapped below zero.
    Difference,
    /// A `size_t` that may have passed 32 bits.
    Product,
}

impl Width {
    pub fn of(ty: Qualified) -> Width {
        if ty.is_address_sized && ty.ty.is_integer() { Width::Address } else { Width::Fixed }
    }

    pub fn of_builtin(name: &str) -> Width {
        let gives_size = ["get_global_", "get_local_", "get_group_", "get_num_groups"];
        if gives_size.iter().any(|start| name.starts_with(start)) {
            Width::Address
        } else {
            Width::Fixed
        }
    }

    pub fn is_address_sized(self) -> bool {
        self != Width::Fixed
    }

    pub fn negated(self) -> Width {
        if self.is_address_sized() { self.max(Width::Difference) } else { self }
    }
}

impl Context<'_> {
    /// The width of a result of type `ty`.
    pub fn width_after(&mut self, op: BinaryOp, left: &Value, right: &Value, ty: TypeId) -> Width {
        use BinaryOp::*;
        let widest = if matches!(op, ShiftLeft | ShiftRight) {
            left.width
        } else {
            left.width.max(right.width)
        };
        if widest == Width::Fixed
            || ty.lane().is_none_or(|lane| lane.is_float() || lane.size() != 4)
        {
            self.check_widening(left, ty);
            self.check_widening(right, ty);
            return Width::Fixed;
        }
        let at_least =
            |value: &Value, least| value.expr.as_integer().is_some_and(|it| it.abs() >= least);
        match op {
            ShiftLeft | ShiftRight if at_least(right, 32) => self
                .width_shows(left.span().to(right.span()), "this shifts a `size_t` by 32 or more"),
            ShiftLeft if at_least(right, LARGE.ilog2().into()) => return Width::Product,
            Multiply if at_least(left, LARGE) || at_least(right, LARGE) => return Width::Product,
            Subtract => return widest.negated(),
            Add | Multiply | ShiftLeft | Or | Xor => return widest,
            And => return left.width.min(right.width).max(Width::Address),
            _ if widest == Width::Product => {
                self.width_shows(left.span().to(right.span()), "this `size_t` may not fit 32 bits")
            }
            _ => {}
        }
        if op.is_comparison() { Width::Fixed } else { Width::Address }
    }

    /// `value` is about to be converted to `to`.
    pub fn check_widening(&mut self, value: &Value, to: TypeId) {
        let Some(lane) = to.lane().filter(|_| value.expr.as_constant().is_none()) else { return };
        match value.width {
            Width::Product if lane.is_float() || lane.size() == 8 => {
                self.width_shows(value.span(), "this `size_t` may not fit 32 bits")
            }
            Width::Difference if !lane.is_float() && lane.size() == 8 => self.width_shows(
                value.span(),
                "this `size_t` may wrap below zero before it is widened",
            ),
            _ => {}
        }
    }

    /// `value` is about to be kept as a `to`.
    pub fn check_narrowing(&mut self, value: &Value, to: Qualified) {
        let is_large = value.expr.as_integer().is_some_and(|it| it.abs() > u32::MAX.into());
        if to.is_address_sized && (is_large || value.width == Width::Product) {
            self.width_shows(value.span(), "this `size_t` may not fit 32 bits");
        }
    }

    pub fn check_size_query(&mut self, ty: Qualified, span: Span) {
        if self.holds_address(ty) {
            self.width_shows(span, "this depends on the size of a pointer or of `size_t`");
        }
    }

    pub fn check_buffer_layout(&mut self, element: Qualified, span: Span) {
        if element.space() != Space::Local && self.holds_address(element) {
            self.width_shows(
                span,
                "this buffer's layout depends on the size of a pointer or of `size_t`",
            );
        }
    }

    fn width_shows(&mut self, span: Span, message: &str) {
        if self.module.types.address_size == 4 {
            let hint = "addresses have 32 bits in this shader, and 64 on most native drivers: \
                        use `uint` or `ulong`, or leave out `--address-bits 32`";
            self.warn(Diagnostic::warning(Code::AddressBits, message).at(span).hint(hint));
        }
    }
}
