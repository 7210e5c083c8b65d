//! Which shaders a kernel needs in order to serve any launch, the fastest first.

use super::Recipe;
use crate::family::{Family, Group, Pooled};
use crate::ir_ext::type_contains;
use crate::options::LARGE_LAUNCH_ITEMS;
use crate::passes::extract::extract;
use crate::passes::gang::plan::THRESHOLDS;
use crate::survey::Form;
use crate::unit::Unit;
use crate::{Access, Content, Options, SubGroups, Target};
use clport_ir::image::{ImageAccess, ImageShape};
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
    all.extend(habits.rarer_families(kernel, &usual, fixed, wanted).iter().filter_map(make));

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

fn memory_parameters(kernel: &Kernel) -> impl Iterator<Item = usize> {
    (0..kernel.params.len()).filter(|&at| {
        matches!(kernel.params[at].kind, ParameterKind::Buffer { .. } | ParameterKind::Image { .. })
    })
}

/// What a kernel can tell of its launch.
struct Habits {
    dimensions: usize,
    sees_group: bool,
    has_sub_groups: bool,
    /// It compares pointers, or may make numbers of them.
    sees_addresses: bool,
    /// The parameters that it compares with null itself.
    tested: Vec<usize>,
}

impl Habits {
    fn of(module: &Module, kernel: &Kernel) -> Habits {
        let (module, kernel) = extract(module, kernel);
        let unit = Unit::new(module, kernel.function);
        let Module { types, globals, functions, .. } = &unit.module;
        let is_pointer = |ty| types.pointee(ty).is_some();
        // Work-items that wait for one another might not get on in groups of another shape.
        let mut sees_group = [Form::Barrier, Form::Atomic, Form::Fence, Form::SubGroup]
            .iter()
            .any(|&it| unit.has(it))
            || globals.iter().any(|(_, global)| global.space == Space::Local)
            || kernel.params.iter().any(|it| matches!(it.kind, ParameterKind::Local { .. }));
        let (mut dimensions, mut sees_addresses) = (1, false);
        unit.for_each_expr(|expr| match &expr.kind {
            ExprKind::WorkItem(query, dimension) => {
                use Query::*;
                sees_group |=
                    matches!(query, LocalId | GroupId | LocalSize | EnqueuedLocalSize | NumGroups);
                dimensions = dimensions.max(usize::from(*dimension) + 1);
            }
            ExprKind::Unary(UnaryOp::Volatile, _) => sees_group = true,
            ExprKind::Binary(_, left, _) => sees_addresses |= is_pointer(left.ty),
            ExprKind::Convert(from) => {
                sees_addresses |= is_pointer(from.ty) && !is_pointer(expr.ty)
            }
            _ => {
                sees_addresses |= !is_pointer(expr.ty) && type_contains(types, expr.ty, &is_pointer)
            }
        });
        let (entry, mut tested) = (&functions[unit.entry], Vec::new());
        walk_exprs(&entry.body, &mut |expr| {
            let ExprKind::Binary(_, a, b) = &expr.kind else { return };
            for (pointer, null) in [(a, b), (b, a)] {
                let is_it = |&param: &VarId| pointer.kind == ExprKind::Var(param);
                if is_pointer(pointer.ty) && is_null(null) {
                    tested.extend(entry.params.iter().position(is_it));
                }
            }
        });
        tested.sort_unstable();
        tested.dedup();
        Habits {
            dimensions,
            sees_group,
            has_sub_groups: unit.has(Form::SubGroup),
            sees_addresses,
            tested,
        }
    }

    /// The family of most launches, and its shader.
    fn usual(
        &self,
        kernel: &Kernel,
        make: impl Fn(&Family) -> Result<Recipe, Diagnostic>,
    ) -> Result<(Family, Recipe), Diagnostic> {
        let mut usual = self.usual_family(kernel);
        let recipe = match make(&usual) {
            Err(_) if usual.has_textures => {
                usual.has_textures = false;
                make(&usual)
            }
            made => made,
        };
        Ok((usual, recipe?))
    }

    fn usual_family(&self, kernel: &Kernel) -> Family {
        let images = kernel.params.iter().filter_map(|param| match param.kind {
            ParameterKind::Image { shape, access } => Some((shape, access)),
            _ => None,
        });
        // WebGPU can both read and write a texture in only three formats.
        let fits = |(shape, access)| {
            !matches!(shape, ImageShape::D1Array | ImageShape::D1Buffer)
                && access != ImageAccess::ReadWrite
        };
        Family {
            group: match kernel.required_group_size {
                _ if !self.sees_group => Group::Free,
                Some(size) => Group::Fixed(size),
                None => Group::Local,
            },
            pooled: Pooled::These(Vec::new()),
            nullable: self.tested.clone(),
            has_textures: images.clone().count() > 0 && images.into_iter().all(fits),
            takes_remainders: false,
            least_items: None,
            is_last_resort: false,
        }
    }

    /// Those that are tried after the `usual` one. The `fixed` groups have shaders of their own.
    fn rarer_families(
        &self,
        kernel: &Kernel,
        usual: &Family,
        fixed: Vec<Group>,
        wanted: &Wanted,
    ) -> Vec<Family> {
        let with = |group| Family { group, ..usual.clone() };
        let mut after = Vec::from_iter((usual.group == Group::Local).then(|| with(Group::Ganged)));
        let groups: Vec<_> = fixed.into_iter().chain([usual.group]).collect();
        for same in &wanted.same {
            let pooled = Pooled::These(same.clone());
            after.extend(groups.iter().map(|&it| Family { pooled: pooled.clone(), ..with(it) }));
        }
        let is_buffer =
            |at: &usize| matches!(kernel.params[*at].kind, ParameterKind::Buffer { .. });
        let buffers: Vec<_> = memory_parameters(kernel).filter(is_buffer).collect();
        let has_own_textures = usual.has_textures && !buffers.is_empty();
        for has_textures in [true, false].into_iter().filter(|&it| !it || has_own_textures) {
            after.extend(groups.iter().map(|&group| Family {
                group,
                pooled: Pooled::All,
                nullable: if self.sees_addresses { buffers.clone() } else { Vec::new() },
                has_textures,
                takes_remainders: false,
                least_items: None,
                is_last_resort: true,
            }));
        }
        if kernel.takes_remainders && usual.group != Group::Free {
            // Their barriers must wait for invocations that have left, so they come last.
            let even = groups.iter().map(|&group| with(group)).chain(after.clone());
            after.extend(even.map(|it| Family { takes_remainders: true, ..it }));
        }
        after
    }
}

fn is_null(pointer: &Expr) -> bool {
    match &pointer.kind {
        ExprKind::Convert(from) => is_null(from),
        kind => matches!(kind, ExprKind::Zero | ExprKind::Constant(0)),
    }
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
