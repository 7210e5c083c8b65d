//! Which shaders a kernel needs in order to serve any launch, the fastest first.

use super::Recipe;
use super::habits::{Habits, memory_parameters};
use crate::family::{Family, Group};
use crate::options::LARGE_LAUNCH_ITEMS;
use crate::passes::gang::plan::THRESHOLDS;
use crate::{Access, Content, Options, SubGroups, Target};
use clport_ir::*;
use clport_source::Diagnostic;

/// The groups of a large launch, by the dimensions that the kernel asks about.
const TILES: [[u32; 3]; 3] = [[256, 1, 1], [32, 8, 1], [32, 4, 2]];
/// Likewise the local size that hosts give most often, to a kernel that can tell.
const COMMON_GROUPS: [[u32; 3]; 2] = [[256, 1, 1], [16, 16, 1]];

/// What to make shaders for.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub target: Target,
    /// Prefer the faster forms to the more readable one.
    pub optimize: bool,
    /// Local sizes that get shaders of their own.
    pub local_sizes: Vec<[u32; 3]>,
    /// Sets of parameters that get a shader in which they may be one buffer, with no copy of the others.
    pub same: Vec<Vec<usize>>,
}

/// Together they serve every launch. The second value is the position of the one that most launches take.
pub fn recipes(
    module: &Module,
    kernel: &Kernel,
    wanted: &Wanted,
) -> Result<(Vec<Recipe>, usize), Diagnostic> {
    let habits = Habits::of(module, kernel);
    let target = Target { sub_groups: None, ..wanted.target };
    let options = Options { target, optimize: wanted.optimize, ..Options::default() };
    let make_for = |sub_groups, family: &Family| {
        let options = Options { target: Target { sub_groups, ..target }, ..options.clone() };
        let mut recipe = Recipe::new(module, kernel, &options, Some(family))?;
        recipe.assumes.nullable = habits.sees_addresses.then(|| family.nullable.clone());
        Ok::<_, Diagnostic>(recipe)
    };
    let make = |family: &Family| make_for(None, family);
    let (usual, first) = habits.usual(kernel, make)?;
    let with = |group| Family { group, ..usual.clone() };
    // A shader that cannot be made is left out, and the runner refuses the launches that need it.
    let make = |family: &Family| make(family).ok();
    let tuned = |group, next: &Recipe| match wanted.optimize {
        true => tuned(&with(group), next, &make),
        false => Vec::new(),
    };
    let sizes = wanted.local_sizes.iter().filter(|_| usual.group == Group::Local);
    let fixed: Vec<_> = sizes.map(|&size| Group::Fixed(size)).collect();
    let mut all = Vec::new();
    if habits.has_sub_groups && wanted.optimize {
        let own = Some(SubGroups::at_least(kernel.sub_group_size()));
        let groups = fixed.iter().chain([&usual.group]);
        let made = groups.filter_map(|&group| make_for(own, &with(group)).ok());
        all.extend(made.filter(|it| it.assumes.sub_group_size.is_some()));
    }
    for (group, recipe) in fixed.iter().filter_map(|&it| Some((it, make(&with(it))?))) {
        all.extend(tuned(group, &recipe));
        all.push(recipe);
    }
    match (usual.group, COMMON_GROUPS.get(habits.dimensions - 1)) {
        (Group::Free, _) => {
            let tiled = tuned(Group::Tiled(TILES[habits.dimensions - 1]), &first);
            all.extend(tiled.into_iter().filter(has_gang));
        }
        (Group::Local, Some(&size)) if fixed.is_empty() => {
            all.extend(tuned(Group::Fixed(size), &first))
        }
        _ => {}
    }
    all.extend(tuned(usual.group, &first));
    let usual_at = all.len();
    all.push(first);
    if usual.has_textures && wanted.optimize {
        // The last resort would ask for the format at every pixel.
        let least_items = Some(LARGE_LAUNCH_ITEMS);
        all.extend(make(&Family { has_textures: false, least_items, ..usual.clone() }));
    }
    all.extend(habits.rarer_families(kernel, &usual, fixed, &wanted.same).iter().filter_map(make));

    let unpooled = Options {
        target: Target { max_storage_buffers: u32::MAX, ..options.target },
        ..Options::default()
    };
    let is_pool = |binding: &crate::Binding| matches!(binding.content, Content::Pool { .. });
    let unwritten = match all[usual_at].shader.manifest.bindings.iter().any(is_pool) {
        true => unwritten(kernel, &Recipe::new(module, kernel, &unpooled, Some(&usual))?),
        false => unwritten(kernel, &all[usual_at]),
    };
    all.iter_mut().for_each(|recipe| recipe.unwritten.clone_from(&unwritten));
    Ok((all, usual_at))
}

/// The shader of most launches, in the form that is meant for people.
pub fn readable(module: &Module, kernel: &Kernel) -> Result<Recipe, Diagnostic> {
    let make = |family: &Family| Recipe::new(module, kernel, &Options::default(), Some(family));
    Habits::of(module, kernel).usual(kernel, make).map(|(_, recipe)| recipe)
}

/// The shaders for large launches of `family`, those for the largest first. `next` takes what they leave.
fn tuned(family: &Family, next: &Recipe, make: &dyn Fn(&Family) -> Option<Recipe>) -> Vec<Recipe> {
    let mut all = Vec::<Recipe>::new();
    for items in THRESHOLDS.into_iter().chain([LARGE_LAUNCH_ITEMS]) {
        let Some(mut recipe) = make(&Family { least_items: Some(items), ..family.clone() }) else {
            continue;
        };
        all.pop_if(|larger| larger.shader.wgsl == recipe.shader.wgsl);
        if !has_gang(&recipe) {
            recipe.assumes.least_items = Some(LARGE_LAUNCH_ITEMS as u64);
            // All else that tuning does trades length for speed.
            let lines = |it: &Recipe| it.shader.wgsl.lines().count();
            all.extend((lines(&recipe) > lines(next)).then_some(recipe));
            break;
        }
        all.push(recipe);
    }
    all
}

fn has_gang(recipe: &Recipe) -> bool {
    recipe.shader.manifest.workgroup_size != recipe.shader.manifest.items_per_workgroup
}

/// In `recipe`, each parameter has a binding of its own.
fn unwritten(kernel: &Kernel, recipe: &Recipe) -> Vec<usize> {
    let is_written = |at: usize| {
        recipe.textures.iter().any(|it| it.parameter == at && it.is_written)
            || recipe.shader.manifest.bindings.iter().any(|it| {
                it.access == Access::ReadWrite
                    && matches!(it.content, Content::Buffer { parameter } if parameter == at)
            })
    };
    memory_parameters(kernel).filter(|&at| !is_written(at)).collect()
}

#[cfg(test)]
mod tests {
    use super::{Wanted, has_gang, readable, recipes};
    use crate::testing::module_of;

    /// Of each shader up to the usual one: its local size, its least launch as a power of two, and if it has a gang.
    fn tiers(code: &str) -> Vec<(Option<u32>, Option<u32>, bool)> {
        let (module, wanted) = (module_of(code), Wanted { optimize: true, ..Wanted::default() });
        let (all, usual) = recipes(&module, &module.kernels[0], &wanted).unwrap();
        let tiers = all[..=usual].iter().map(|it| {
            (it.assumes.local.map(|it| it[0]), it.assumes.least_items.map(u64::ilog2), has_gang(it))
        });
        tiers.collect()
    }

    const SUM: &str = "kernel void k(global const int *x, global int *y, int n) {
        int sum = 0;
        for (int k = 0; k < n; k++) sum += x[get_global_id(0) + k];
        y[get_global_id(0)] = sum;
    }";

    #[test]
    fn a_launch_too_small_for_a_gang_is_still_tuned() {
        assert_eq!(
            tiers(SUM),
            [(None, Some(21), true), (None, Some(16), false), (None, None, false)]
        );
    }

    #[test]
    fn the_most_common_group_has_shaders_of_its_own() {
        let code = "kernel void k(global int *x, local int *part) {
            uint own = get_local_id(0);
            part[own] = x[get_global_id(0)];
            for (uint step = get_local_size(0) / 2; step > 0; step /= 2) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (own < step) part[own] += part[own + step];
            }
            x[get_global_id(0)] = part[own];
        }";
        let expected =
            [(Some(256), Some(21), true), (Some(256), Some(16), false), (None, None, false)];
        assert_eq!(tiers(code), expected);
    }

    #[test]
    fn people_get_the_loop_that_they_wrote() {
        let module = module_of(SUM);
        let wgsl = readable(&module, &module.kernels[0]).unwrap().shader.wgsl;
        assert!(wgsl.contains("for (var k_2 = 0; k_2 < params.n; k_2++) {"), "{wgsl}");
    }
}
