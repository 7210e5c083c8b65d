//! Input past one of these gives a `limit` diagnostic.

/// Bytes in one array, struct or union.
pub const OBJECT_BYTES: u32 = 1 << 30;

/// Arrays, pointers and records within one another, counted through typedefs.
pub const TYPE_DEPTH: u32 = 64;

/// Elements that designators skip or repeat, and values in `case` ranges, in all of one source.
pub const IMPLIED_VALUES: u64 = 1 << 20;

/// Errors, and likewise warnings, reported for one source.
pub const DIAGNOSTICS: usize = 100;
