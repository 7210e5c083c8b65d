//! The chores of the clport repository.
fn main() {}
