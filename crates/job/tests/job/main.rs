//! What needs no compiled kernel. Planning and comparing are tested in `clport-core`.

mod edit;
mod lift;
mod link;
mod parse;
