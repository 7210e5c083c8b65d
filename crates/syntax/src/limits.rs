//! Input past one of these gives a `limit` diagnostic.

/// Levels of expressions, statements, declarators and macro arguments within one another.
pub const NESTING: u32 = 256;
