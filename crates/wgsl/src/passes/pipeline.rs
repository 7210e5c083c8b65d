//! The order of the passes, and what each is given.

use super::*;
use crate::analysis::launches::Launches;
use crate::family::{Family, Group};
use crate::level::Level::{self, *};
use crate::options::Effort;
use crate::unit::Unit;
use crate::{Launch, SubGroups, Target};
use clport_ir::Kernel;

/// All that a pass may ask for beside the unit. Its row of [`PIPELINE`] picks what it needs.
pub struct Given<'a> {
    pub kernel: &'a Kernel,
    pub target: &'a Target,
    pub launch: Option<&'a Launch>,
    /// In place of a launch.
    pub family: Option<&'a Family>,
    pub effort: Effort,
    pub loop_budget: Option<u32>,
    /// The room for the arrays and structs of one function.
    pub variable_bytes: u64,
}

impl Given<'_> {
    fn launches(&self) -> Launches {
        match self.family {
            Some(family) => Launches::in_family(family),
            None => Launches::of(self.kernel, self.launch, self.target),
        }
    }

    /// Whether a runner of ours fills the bindings, and not a person's own code.
    fn has_runner(&self) -> bool {
        self.launch.is_some() || self.family.is_some()
    }

    /// The device's own, if each work-item is sure to be an invocation that has its place in them.
    fn sub_groups(&self) -> Option<SubGroups> {
        let local = match self.family {
            // Its recipe takes only groups of one dimension.
            Some(Family { group: Group::Local, .. }) => return self.target.sub_groups,
            Some(family) => family.local(),
            None => self.launch.map(|launch| launch.local).or(self.kernel.required_group_size),
        };
        let local = local.filter(|&local| launch::fits(local, self.target))?;
        // The rows of a smaller last group leave gaps between them.
        let has_gaps = match self.launch {
            Some(launch) => (0..2).any(|d| !launch.global[d].is_multiple_of(local[d])),
            None => self.family.is_some_and(|family| family.takes_remainders),
        };
        self.target.sub_groups.filter(|it| it.goes_by_rows && !has_gaps || local[1..] == [1, 1])
    }

    /// With none, each narrow element of local memory is packed, which is slower than a word apiece.
    fn local_room(&self) -> u32 {
        if self.family.is_some_and(|it| it.is_last_resort) {
            0
        } else {
            self.target.max_local_bytes
        }
    }

    /// Apart from the one that the status word may need.
    fn bindings(&self) -> u32 {
        let reports = self.loop_budget.is_some() || self.target.cuts_loops;
        self.target.max_storage_buffers.saturating_sub(reports.into())
    }
}

pub struct Pass {
    pub name: &'static str,
    pub takes: Level,
    pub gives: Level,
    pub run: Run,
}

type Run = fn(&mut Unit, &Given);

const fn lowers(name: &'static str, takes: Level, gives: Level, run: Run) -> Pass {
    Pass { name, takes, gives, run }
}

const fn keeps(name: &'static str, level: Level, run: Run) -> Pass {
    lowers(name, level, level, run)
}

#[rustfmt::skip]
pub const PIPELINE: &[Pass] = &[
    keeps("variables", Source, |unit, it| variables::run(unit, it.has_runner())),
    keeps("sub-groups", Source, |unit, it| {
        sub_groups::run(unit, it.kernel.sub_group_size(), &it.launches(), it.sub_groups())
    }),
    keeps("remainders", Source, |unit, it| remainders::run(unit, it.kernel, it.launch, it.family)),
    keeps("rows", Source, |unit, it| rows::run(unit, &it.launches())),
    keeps("narrow", Source, |unit, it| narrow::run(unit, &it.launches())),
    keeps("quotients", Source, |unit, it| quotients::run(unit, it.effort, &it.launches())),
    keeps("guard uints", Source, |unit, it| {
        floats::uints::run(unit, it.target.misrounds_uints, &it.launches())
    }),
    keeps("printf ids", Source, |unit, _| printf::add_ids(unit)),
    keeps("initializers", Source, |unit, it| initializers::run(unit, it.has_runner())),
    lowers("spill private", Source, Placed, |unit, it| {
        spill::private::run(unit, it.launch, it.variable_bytes)
    }),
    keeps("tables", Placed, |unit, it| tables::run(unit, it.has_runner())),
    keeps("spill local", Placed, |unit, it| {
        spill::local::run(unit, it.kernel, it.launch, it.target)
    }),
    lowers("launch", Placed, Launched, |unit, it| match it.family {
        Some(family) => any_launch::run(unit, family),
        None => launch::run(unit, it.kernel, it.launch, it.target, it.effort),
    }),
    keeps("flat groups", Launched, |unit, _| flat_groups::run(unit)),
    lowers("arguments", Launched, Bound, |unit, it| {
        arguments::run(unit, it.kernel, it.launch, it.family, it.bindings())
    }),
    keeps("hardware math", Bound, |unit, it| hardware_math::floats(unit, it.target)),
    keeps("normalize", Bound, |unit, _| normalize::run(unit)),
    keeps("simplify bound", Bound, |unit, _| simplify::run(unit)),
    keeps("split vectors", Bound, |unit, it| emulate::split::run(unit, it.target)),
    keeps("emulate half", Bound, |unit, it| emulate::floats::run(unit, it.target)),
    keeps("emulate fma", Bound, |unit, it| emulate::fma::run(unit, it.target)),
    keeps("emulate double", Bound, |unit, it| emulate::double::run(unit, it.target)),
    keeps("split emulated", Bound, |unit, it| emulate::split::run(unit, it.target)),
    keeps("emulate long", Bound, |unit, it| emulate::long::run(unit, it.target.int64)),
    lowers("memory", Bound, Pointerless, |unit, it| memory::run(unit, it.target, it.launch, it.local_room())),
    keeps("textures", Pointerless, |unit, it| {
        textures::run(unit, it.kernel, it.family.is_some_and(|family| family.has_textures))
    }),
    keeps("image formats", Pointerless, |unit, it| {
        image_formats::run(unit, it.kernel, it.launch, it.effort)
    }),
    keeps("hardware halves", Pointerless, |unit, it| hardware_math::halves(unit, it.target)),
    keeps("printf", Pointerless, |unit, _| printf::run(unit)),
    keeps("simplify pointerless", Pointerless, |unit, _| simplify::run(unit)),
    keeps("bitcasts", Pointerless, |unit, _| emulate::bitcasts::run(unit)),
    keeps("chunks", Pointerless, |unit, it| emulate::chunks::run(unit, it.target)),
    lowers("words", Pointerless, Words, |unit, it| emulate::words::run(unit, it.target)),
    keeps("simplify words", Words, |unit, _| simplify::run(unit)),
    keeps("guard floats", Words, |unit, it| floats::run(unit, it.target.rewrites_floats)),
    keeps("guard divisors", Words, |unit, it| {
        floats::division::run(unit, it.target.inverts_divisors)
    }),
    keeps("hardware f16", Words, |unit, it| hardware_math::f16(unit, it.target)),
    keeps("leading zeros", Words, |unit, it| {
        leading_zeros::run(unit, it.effort, it.target.may_be_browser)
    }),
    keeps("unroll", Words, |unit, it| unroll::run(unit, it.effort)),
    keeps("capped loops", Words, |unit, it| capped_loops::run(unit, it.effort)),
    keeps("stride", Words, |unit, it| stride::run(unit, it.effort, it.launch.is_some() && !it.target.compiles_slowly)),
    keeps("watchdog", Words, |unit, it| watchdog::run(unit, it.loop_budget, it.target.cuts_loops)),
    keeps("fit parameters", Words, |unit, _| fit::parameters::run(unit)),
    keeps("copy parameters", Words, |unit, _| parameters::run(unit)),
    keeps("tidy words", Words, |unit, _| tidy::run(unit)),
    keeps("hand over", Words, |unit, _| barriers::handover::run(unit)),
    keeps("join stores", Words, |unit, it| pieces::stores::run(unit, it.effort)),
    keeps("fences", Words, |unit, it| barriers::fences::run(unit, it.target.orders_stores)),
    keeps("plan gang", Words, |unit, it| {
        gang::plan::run(unit, it.launch, it.family, it.target, it.effort)
    }),
    keeps("barriers", Words, |unit, _| barriers::run(unit)),
    lowers("conditionals", Words, Structured, |unit, _| conditionals::run(unit)),
    lowers("built-ins", Structured, Invocation, |unit, _| builtins::run(unit)),
    keeps("gang", Invocation, |unit, it| gang::run(unit, it.effort)),
    keeps("join loads", Invocation, |unit, it| pieces::loads::run(unit, it.effort)),
    keeps("countdown", Invocation, |unit, it| {
        countdown::run(unit, it.effort, it.target)
    }),
    keeps("laps", Invocation, |unit, it| laps::run(unit, it.effort, it.target)),
    keeps("simplify invocation", Invocation, |unit, _| simplify::run(unit)),
    keeps("tidy invocation", Invocation, |unit, _| tidy::run(unit)),
    keeps("spell guards", Invocation, |unit, it| floats::spelling::run(unit, it.target)),
    keeps("guard longs", Invocation, |unit, it| misfolds::run(unit, it.target)),
    keeps("fit overrides", Invocation, |unit, _| fit::overrides::run(unit)),
    keeps("fit nesting", Invocation, |unit, _| fit::nesting::run(unit)),
    keeps("fit expressions", Invocation, |unit, _| fit::expressions::run(unit)),
    lowers("legalize", Invocation, Wgsl, |unit, _| legalize::run(unit)),
];

#[cfg(test)]
mod tests {
    use super::{PIPELINE, Source, Wgsl};

    #[test]
    fn each_pass_takes_what_the_last_gave_and_has_a_name_of_its_own() {
        let mut level = Source;
        for (at, pass) in PIPELINE.iter().enumerate() {
            assert!(pass.takes == level && pass.gives >= level, "{}", pass.name);
            assert!(PIPELINE[..at].iter().all(|other| other.name != pass.name), "{}", pass.name);
            level = pass.gives;
        }
        assert_eq!(level, Wgsl);
    }
}
