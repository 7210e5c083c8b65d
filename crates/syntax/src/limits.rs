//! Input past one of these gives a `limit` diagnostic.

/// Levels of expressions, statements, declarators and macro arguments within one another.
pub const NESTING: u32 = 256;

/// Bytes of source, with a file counted each time that it is included.
pub const SOURCE_BYTES: usize = 32 << 20;

/// Files that are open within one another.
pub const INCLUDE_DEPTH: usize = 200;

/// `#include` directives carried out.
pub const INCLUDES: usize = 20_000;

/// Tokens that reach the parser; and, counted apart, tokens that macros read and make.
pub const TOKENS: usize = 4 << 20;

/// Bytes of text that macros make.
pub const MADE_BYTES: usize = 32 << 20;

/// Diagnostics from one translation unit, of errors and of warnings each.
pub const DIAGNOSTICS: usize = 100;

/// Parameters of one macro.
pub const MACRO_PARAMETERS: usize = 512;
