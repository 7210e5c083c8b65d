//! Input past one of these gives a `limit` diagnostic.

/// Bytes in one array, struct or union.
pub const OBJECT_BYTES: u32 = 1 << 30;

/// Arrays, pointers and records within one another, counted through typedefs.
pub const TYPE_DEPTH: u32 = 64;

/// `__constant` variables whose initial values each point to the one before.
pub const TABLE_DEPTH: u32 = 256;

/// Members of one record, with those of the records within it. An array counts as one element.
pub const MEMBERS: u32 = 1 << 18;

/// Bytes in the objects that are `__constant`, or start as anything but zeros, in all of one source.
/// The back end spells them out.
pub const INITIALIZED_BYTES: u64 = 4 << 20;

/// Bytes in all the variables of a program, which share one binding.
pub const VARIABLE_BYTES: u64 = 128 << 20;

/// Elements that designators skip or repeat, values in `case` ranges and bytes of strings, in all
/// of one source.
pub const IMPLIED_VALUES: u64 = 1 << 20;

/// Errors, and likewise warnings, reported for one source.
pub const DIAGNOSTICS: usize = 100;
