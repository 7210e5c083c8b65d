//! The passes, each from IR to IR, and their order.

mod arguments;
mod barriers;
mod bounds;
pub mod builtins;
mod cancellation;
mod conditionals;
mod constants;
pub mod counted;
mod division;
mod emulate;
pub mod extract;
mod flows;
pub mod gang;
mod hardware_math;
mod image_formats;
mod initializers;
mod inline_results;
pub mod launch;
mod legalize;
mod memory;
mod misfolds;
mod non_finite;
mod normalize;
mod parameters;
mod peephole;
mod printf;
mod regroup;
mod simplify;
mod spill;
mod stride;
mod tables;
mod tidy;
mod unroll;
mod watchdog;
pub mod weights;

use crate::unit::Unit;

pub const PIPELINE: &[fn(&mut Unit)] = &[
    // The launch.
    printf::add_ids,
    initializers::run,
    spill::private::run,
    tables::run,
    spill::local::run,
    launch::run,
    arguments::run,
    hardware_math::floats,
    normalize::run,
    simplify::run,
    cancellation::run,
    non_finite::run,
    division::run,
    // Operations that WGSL lacks.
    emulate::split::run,
    emulate::floats::run,
    emulate::double::run,
    emulate::split::run,
    emulate::long::run,
    // Pointers.
    memory::run,
    image_formats::run,
    hardware_math::halves,
    printf::run,
    // Types that WGSL lacks.
    simplify::run,
    emulate::bitcasts::run,
    emulate::chunks::run,
    emulate::words::run,
    simplify::run,
    unroll::run,
    stride::run,
    // Control flow.
    watchdog::run,
    parameters::run,
    tidy::run,
    barriers::fences::run,
    gang::whole_words::run,
    gang::plan::run,
    barriers::run,
    conditionals::run,
    // WGSL's own rules.
    builtins::run,
    gang::run,
    simplify::run,
    tidy::run,
    misfolds::run,
    legalize::run,
    inline_results::run,
];
