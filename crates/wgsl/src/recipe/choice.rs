//! Which shaders a kernel needs in order to serve any launch, the fastest first.

use super::Recipe;
use crate::family::{Family, Group, Pooled};
use crate::ir_ext::type_contains;
use crate::passes::extract::extract;
use crate::survey::Form;
use crate::unit::Unit;
use crate::{Access, Content, Options, Target};
use clport_ir::image::{ImageAccess, ImageShape};
use clport_ir::*;
use clport_source::Diagnostic;

/// The groups of a large launch, by the dimensions that the kernel asks about.
const TILES: [[u32; 3]; 3] = [[256, 1, 1], [32, 8, 1], [32, 4, 2]];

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
    let options =
        Options { target: wanted.target, optimize: wanted.optimize, ..Options::default() };
    let make = |family: &Family| {
        let mut recipe = Recipe::new(module, kernel, &options, Some(family))?;
        recipe.assumes.nullable = habits.sees_addresses.then(|| family.nullable.clone());
        Ok::<_, Diagnostic>(recipe)
    };
    let mut usual = habits.usual_family(kernel);
    let first = match make(&usual) {
        Err(_) if usual.has_textures => {
            usual.has_textures = false;
            make(&usual)?
        }
        first => first?,
    };
    let (before, after) = habits.other_families(kernel, &usual, wanted);
    // A shader that cannot be made is left out, and the runner refuses the launches that need it.
    let mut all: Vec<Recipe> = Vec::new();
    for recipe in before.iter().filter_map(|family| make(family).ok()) {
        // A tuned shader comes just before the one that it would replace.
        all.pop_if(|last| !is_worth_keeping(last, &recipe));
        all.push(recipe);
    }
    all.pop_if(|last| !is_worth_keeping(last, &first));
    let usual_at = all.len();
    all.push(first);
    all.extend(after.iter().filter_map(|family| make(family).ok()));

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

/// Tuning makes gangs, or trades length for speed. Where it did neither, the next shader is as good.
fn is_worth_keeping(recipe: &Recipe, next: &Recipe) -> bool {
    let size = |it: &Recipe| {
        (
            it.shader.manifest.workgroup_size != it.shader.manifest.items_per_workgroup,
            it.shader.wgsl.lines().count(),
        )
    };
    recipe.assumes.least_items.is_none() || size(recipe) > size(next)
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
        Habits { dimensions, sees_group, sees_addresses, tested }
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
            is_large: false,
            is_last_resort: false,
        }
    }

    /// Those that are tried before the `usual` one, and those after it.
    fn other_families(
        &self,
        kernel: &Kernel,
        usual: &Family,
        wanted: &Wanted,
    ) -> (Vec<Family>, Vec<Family>) {
        let with = |group| Family { group, ..usual.clone() };
        let large = |group| wanted.optimize.then(|| Family { is_large: true, ..with(group) });
        let sizes = wanted.local_sizes.iter().filter(|_| usual.group == Group::Local);
        let fixed: Vec<_> = sizes.map(|&size| Group::Fixed(size)).collect();
        let mut before: Vec<_> =
            fixed.iter().flat_map(|&group| large(group).into_iter().chain([with(group)])).collect();
        before.extend(large(match usual.group {
            Group::Free => Group::Tiled(TILES[self.dimensions - 1]),
            group => group,
        }));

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
                is_large: false,
                is_last_resort: true,
            }));
        }
        if kernel.takes_remainders && usual.group != Group::Free {
            // Their barriers must wait for invocations that have left, so they come last.
            let even = groups.iter().map(|&group| with(group)).chain(after.clone());
            after.extend(even.map(|it| Family { takes_remainders: true, ..it }));
        }
        (before, after)
    }
}

fn is_null(pointer: &Expr) -> bool {
    match &pointer.kind {
        ExprKind::Convert(from) => is_null(from),
        kind => matches!(kind, ExprKind::Zero | ExprKind::Constant(0)),
    }
}
