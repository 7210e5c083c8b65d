//! Removes pointers. WGSL's cannot be stored, chosen, compared, cast or moved, so each becomes an
//! integer, and each access names its object.
//!
//! ```text
//! float *p = in + 4 * i; x = p[1];   →   int p = 4 * i; x = in[p + 1];
//! ```
//! [`solver`] finds what each pointer may point to. [`rewrite`] then runs twice: the first time it
//! only notes the accesses, from which [`storage`] chooses how each object is declared.

mod access;
mod alignment;
mod analysis;
mod atomics;
mod coherence;
mod contents;
mod flat;
mod generic;
mod lasting;
mod objects;
mod offset;
mod paired;
mod path;
mod pointees;
mod pointer;
mod prepare;
mod readers;
mod rewrite;
mod solver;
mod storage;
mod tables;
mod tearing;
mod types;
mod vectors;
mod wide;
mod wide_step;
mod words;

pub use lasting::KEEP_AN_INDEX;
pub use tables::{constant_address, constant_bytes};
pub use words::replace_bits;

use crate::unit::Unit;
use crate::{Launch, Target};

pub fn run(unit: &mut Unit, target: &Target, launch: Option<&Launch>, max_local_bytes: u32) {
    let contents = contents::Contents::default();
    prepare::separate_objects(unit, &contents);
    let facts = loop {
        let facts = solver::analyze(unit, &contents);
        if !prepare::move_to_module_scope(unit, &facts.escaped) {
            break facts;
        }
    };
    let wide = wide::Wide::new(unit, target, launch);
    let mut rewriter = rewrite::Rewriter::new(unit, wide, &facts, &contents);
    rewriter.rewrite_all();
    rewriter.choose_storage(max_local_bytes);
    let entry = rewriter.rewrite_all();
    rewriter.redeclare_globals();
    let paired = rewriter.wide.paired;
    unit.entry = entry;
    paired.into_iter().for_each(|buffer| paired::run(unit, buffer));
}
