//! The types that C spells with keywords, in any order.

use crate::ast::Basic;
use crate::lex::Kind::{self, *};

pub(super) fn is_basic(kind: Kind) -> bool {
    matches!(kind, Void | Bool | Char | Short | Int | Long | Float | Double | Signed | Unsigned)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Basics {
    base: Option<Kind>,
    sign: Option<Kind>,
    is_short: bool,
    longs: u8,
    has_clash: bool,
}

impl Basics {
    pub fn any(self) -> bool {
        self.base.is_some() || self.sign.is_some() || self.is_short || self.longs > 0
    }

    pub fn add(&mut self, kind: Kind) {
        match kind {
            Short => self.is_short = true,
            Long => self.longs = self.longs.saturating_add(1),
            Signed | Unsigned => self.has_clash |= *self.sign.get_or_insert(kind) != kind,
            _ => self.has_clash |= self.base.replace(kind).is_some(),
        }
    }

    pub fn resolve(self) -> Option<Basic> {
        let pick = |signed, unsigned| if self.sign == Some(Unsigned) { unsigned } else { signed };
        Some(match (self.base.unwrap_or(Int), self.is_short, self.longs) {
            _ if self.has_clash => return None,
            (Char, false, 0) => pick(Basic::Char, Basic::UChar),
            (Int, true, 0) => pick(Basic::Short, Basic::UShort),
            (Int, false, 0) => pick(Basic::Int, Basic::UInt),
            (Int, false, 1) => pick(Basic::Long, Basic::ULong),
            (Int, false, 2) => pick(Basic::LongLong, Basic::ULongLong),
            _ if self.sign.is_some() => return None,
            (Void, false, 0) => Basic::Void,
            (Bool, false, 0) => Basic::Bool,
            (Float, false, 0) => Basic::Float,
            (Double, false, 0) => Basic::Double,
            (Double, false, 1) => Basic::LongDouble,
            _ => return None,
        })
    }
}
