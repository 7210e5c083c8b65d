//! The sizes of an inferred launch.

use super::names::Role;
use super::{Bare, Given, Inference};
use crate::number::product;
use crate::usage::Usage;

pub(super) struct Sizes {
    pub global: Vec<u64>,
    /// Left to the planner where the kernel cannot see its group.
    pub local: Option<Vec<u64>>,
    /// Width, height and depth of the data.
    pub sides: [u64; 3],
}

impl Sizes {
    pub fn new(wanted: &Inference, bare: &Bare, usage: &Usage, given: &[Option<Given>]) -> Sizes {
        let required = bare.kernel.required_group_size.map(|size| size.map(u64::from));
        let needed = required.and_then(|size| size.iter().rposition(|&side| side > 1)).unwrap_or(0);
        let stated = wanted.global.as_ref().or(wanted.local.as_ref()).map(Vec::len);
        let dimensions = stated.unwrap_or(usage.dimensions.max(needed + 1)).clamp(1, 3);
        let sides = sides(wanted, bare, dimensions, given);
        let mut global = wanted.global.clone().unwrap_or_else(|| match dimensions {
            1 if usage.dimensions == 0 && stated.is_none() => vec![1],
            1 => vec![product(&sides)],
            _ => sides[..dimensions].into(),
        });
        let local = wanted.local.clone().or(required.map(|size| size[..dimensions].into()));
        if let (None, Some(local)) = (&wanted.global, &local) {
            for (size, local) in global.iter_mut().zip(local) {
                *size = size.checked_next_multiple_of(*local).unwrap_or(*size);
            }
        }
        let local = local.or_else(|| usage.sees_group.then(|| group(&global, usage)));
        Sizes { global, local, sides }
    }

    /// How many elements a buffer needs.
    pub fn len(&self) -> u64 {
        product(&self.sides).max(product(&self.global))
    }

    pub fn group_items(&self) -> u64 {
        self.local.as_deref().map_or(64, product)
    }

    /// In a launch over rows and columns, `n` is the side of a square.
    pub fn value(&self, role: Role) -> u64 {
        match role {
            Role::Side(dimension) => self.sides[dimension],
            Role::Count if self.global.len() > 1 => self.sides[0].min(self.sides[1]),
            Role::Count | Role::End => product(&self.sides),
            Role::Group => {
                self.local.as_ref().and_then(|local| local.first()).map_or(1, |&width| width)
            }
            Role::Start => 0,
            Role::Other => 1,
        }
    }
}

/// From the arguments that were given, else from the global size, else small round numbers.
fn sides(wanted: &Inference, bare: &Bare, dimensions: usize, given: &[Option<Given>]) -> [u64; 3] {
    let roles = || bare.kernel.params.iter().map(|param| Role::of(&param.name)).zip(given);
    let stated =
        |role| roles().filter(|pair| pair.0 == role).find_map(|pair| pair.1.as_ref()?.integer);
    let extents = given.iter().flatten().map(|given| &given.extent).filter(|e| !e.is_empty());
    let data = extents.max_by_key(|extent| product(extent));
    let is_flattened = dimensions == 1 && roles().any(|(role, _)| role == Role::Side(1));
    let rank = if is_flattened { 2 } else { dimensions };
    let known = match (stated(Role::Count), data.or(wanted.global.as_ref())) {
        (Some(side), _) if dimensions > 1 => vec![side; rank],
        (Some(count), _) => spread(count, rank),
        (None, Some(sizes)) if sizes.len() >= rank && sizes.len() <= rank.max(2) => sizes.clone(),
        (None, Some(sizes)) => spread(product(sizes), rank),
        (None, None) if is_flattened => vec![32, 32],
        (None, None) => vec![[1024, 64, 16][rank - 1]; rank],
    };
    [0, 1, 2].map(|d| stated(Role::Side(d)).or(known.get(d).copied()).unwrap_or(1).max(1))
}

/// `count` as a row, or as the squarest rectangle.
fn spread(count: u64, rank: usize) -> Vec<u64> {
    let mut heights = (1..=count.isqrt().min(1 << 16)).rev();
    let height = heights.find(|&height| rank > 1 && count.is_multiple_of(height)).unwrap_or(1);
    vec![count / height, height]
}

/// The kernel's own tile, less any margin, or else a usual size; then what of that divides `global`.
fn group(global: &[u64], usage: &Usage) -> Vec<u64> {
    let trimmed = |tile: &Vec<u32>| tile.iter().map(|&side| 1 << side.max(1).ilog2()).collect();
    let fits = |tile: &Vec<u64>| tile.len() == global.len() && (4..=256).contains(&product(tile));
    let usual = vec![[64, 8, 4][global.len().clamp(1, 3) - 1]; global.len()];
    let tile = usage.tiles.iter().map(trimmed).filter(fits).min().unwrap_or(usual);
    let divisor = |(&size, side): (&u64, u64)| (1..=side).rfind(|&part| size.is_multiple_of(part));
    global.iter().zip(tile).filter_map(divisor).collect()
}
