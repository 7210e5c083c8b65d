//! The sizes of an inferred launch.

use super::indexing::Axis;
use super::names::Role;
use super::search::{Choice, Number, Shrink};
use super::{Given, Known};
use crate::number::product;
use std::collections::BTreeMap;

pub(super) struct Sizes {
    pub global: Vec<u64>,
    /// Left to the planner where the kernel cannot see its group.
    pub local: Option<Vec<u64>>,
    /// Width, height and depth of the data.
    pub sides: [u64; 3],
    /// How many elements a buffer starts with.
    pub len: u64,
    /// What is settled of the integer parameters and the range.
    axes: BTreeMap<Axis, u64>,
    /// The kernel works on rows and columns, so a count is the side of a square.
    is_grid: bool,
}

impl Sizes {
    pub fn new(known: &Known, choice: &Choice) -> Sizes {
        let indexing = &known.indexing;
        let dimensions = known.dimensions();
        let is_grid = dimensions > 1
            || indexing.layouts.iter().any(|it| {
                let is_wide =
                    |pitch| !matches!(pitch, Axis::Param(at) if !is_size(indexing.roles[at]));
                it.pitch.is_some_and(is_wide) && it.rows.is_some() && it.along.is_some()
            });
        let mut sizes = Sizes {
            global: Vec::new(),
            local: None,
            sides: sides(known, choice, is_grid),
            len: 0,
            axes: BTreeMap::new(),
            is_grid,
        };
        sizes.settle_what_is_given(known, choice);
        let mut range: Vec<u64> = (0..dimensions).map(|d| sizes.range(known, d)).collect();
        range[0] = range[0].div_ceil(choice.share);
        sizes.launch(known, choice, range);
        for &(position, number) in &choice.numbers {
            let value = match number {
                Number::Fixed(value) => value,
                Number::Groups(times) => times * sizes.group_width(),
                Number::Side => sizes.sides[0],
            };
            sizes.axes.insert(Axis::Param(position), value);
        }
        sizes.len = product(&sizes.sides);
        sizes
    }

    /// The arguments that were given, then what the sizes of the data imply.
    fn settle_what_is_given(&mut self, known: &Known, choice: &Choice) {
        for (position, given) in known.given() {
            self.axes.extend(given.integer.map(|value| (Axis::Param(position), value)));
        }
        let mut data: Vec<(usize, &Given)> = known.data().collect();
        data.sort_by_key(|(_, given)| (given.extent.len() < 2, product(&given.extent)));
        // A table says most. Of two lists, the shorter is the one that nothing may overrun.
        for (position, given) in data {
            let (layout, len) = (&known.indexing.layouts[position], product(&given.extent));
            let is_largest = known.data().all(|(_, other)| product(&other.extent) <= len);
            let shrink = if is_largest { choice.shrink } else { Shrink::default() };
            let Some(pitch) = layout.pitch.filter(|_| layout.along.is_some()) else {
                self.settle(known, layout.along, shrink.apply(len));
                continue;
            };
            let stated = self.settled(known, pitch).filter(|&width| width > 0);
            let is_square =
                layout.rows.map(|it| known.sole_guard(it)) == Some(known.sole_guard(pitch));
            let [width, height] = match (stated, &given.extent[..]) {
                (Some(width), _) => [width, len / width],
                (None, [width, height, ..]) if !is_square || width == height => [*width, *height],
                _ if is_square => [len.isqrt(); 2],
                _ => spread(len, 2).try_into().unwrap_or([len, 1]),
            };
            self.settle(known, Some(pitch), width);
            self.settle(known, layout.rows, shrink.apply(height));
            self.settle(known, layout.along, shrink.apply(width));
        }
        for (d, &size) in known.wanted.global.iter().flatten().enumerate().take(3) {
            self.settle(known, Some(Axis::Range(d)), size);
        }
    }

    fn settled(&self, known: &Known, axis: Axis) -> Option<u64> {
        self.axes.get(&known.sole_guard(axis)).copied()
    }

    fn settle(&mut self, known: &Known, axis: Option<Axis>, size: u64) {
        if let Some(axis) = axis {
            self.axes.entry(known.sole_guard(axis)).or_insert(size.max(1));
        }
    }

    /// How many work-items the data calls for in dimension `d`.
    fn range(&mut self, known: &Known, d: usize) -> u64 {
        let (axis, indexing) = (Axis::Range(d), &known.indexing);
        let guard = &indexing.guards[d];
        let is_named = guard.iter().all(|&at| matches!(indexing.roles[at], Role::Side(_)));
        let with_rows = || indexing.layouts.iter().filter(|it| it.pitch.is_some() && self.is_grid);
        let size = match self.settled(known, axis) {
            Some(size) => size,
            None if guard.len() > 1 || guard.len() == 1 && is_named && self.sides[1] > 1 => {
                product(&guard.iter().map(|&at| self.argument(known, at)).collect::<Vec<_>>())
            }
            None if known.dimensions() == 3 => self.sides[d],
            None => match with_rows().find(|it| it.rows == Some(axis) || it.along == Some(axis)) {
                Some(layout) => self.sides[usize::from(layout.rows == Some(axis))],
                None if known.dimensions() == 1 && !self.is_grid => product(&self.sides),
                None => self.sides[d],
            },
        };
        self.settle(known, Some(axis), size);
        size.max(1)
    }

    fn launch(&mut self, known: &Known, choice: &Choice, range: Vec<u64>) {
        let Known { wanted, usage, .. } = known;
        let required = known.bare.kernel.required_group_size.map(|size| size.map(u64::from));
        let required = required.map(|size| size[..range.len()].to_vec());
        let fixed = wanted.local.clone().or(required).or(choice.group.clone());
        // Only a kernel that is told a size can keep spare work-items idle.
        let is_by_group = |d: usize| known.indexing.is_by_group[d];
        let may_round = |d: usize| {
            wanted.global.is_none() && (is_by_group(d) || !known.indexing.guards[d].is_empty())
        };
        let range = wanted.global.clone().unwrap_or(range);
        self.local = fixed.or_else(|| {
            let sides = group(known, range.len()).into_iter().zip(&range).enumerate();
            let fit = |(d, (side, &size)): (usize, (u64, &u64))| {
                if may_round(d.min(2)) { side } else { divisor(size, side) }
            };
            usage.sees_group.then(|| sides.map(fit).collect())
        });
        self.global = match (&wanted.global, &self.local) {
            (Some(global), _) => global.clone(),
            (None, Some(local)) if choice.is_one_group => local.clone(),
            (None, None) if usage.dimensions == 0 => vec![1],
            (None, None) => range,
            (None, Some(local)) => {
                let rounded = |(d, (&size, &side)): (usize, (&u64, &u64))| match is_by_group(d) {
                    true => size.saturating_mul(side),
                    false => size.checked_next_multiple_of(side).unwrap_or(size),
                };
                range.iter().zip(local).enumerate().map(rounded).collect()
            }
        };
    }

    pub fn group_items(&self) -> u64 {
        self.local.as_deref().map_or(64, product)
    }

    fn group_width(&self) -> u64 {
        self.local.as_ref().and_then(|local| local.first()).map_or(1, |&width| width)
    }

    /// The value of the integer parameter at `position`.
    pub fn argument(&self, known: &Known, position: usize) -> u64 {
        let (axis, role) = (Axis::Param(position), known.indexing.roles[position]);
        let role = match role {
            Role::Count
                if known.indexing.is_pitch(axis)
                    && !known.indexing.is_guard(position)
                    && self.sides[1] > 1 =>
            {
                Role::Side(0)
            }
            role => role,
        };
        self.axes.get(&axis).copied().unwrap_or_else(|| self.value(role))
    }

    pub fn of(&self, known: &Known, axis: Axis) -> u64 {
        match axis {
            Axis::Param(position) => self.argument(known, position),
            Axis::Range(d) => self.global.get(d).copied().unwrap_or(1),
        }
    }

    pub fn value(&self, role: Role) -> u64 {
        match role {
            Role::Side(dimension) => self.sides[dimension],
            Role::Count if self.is_grid => self.sides[0].min(self.sides[1]),
            Role::Count | Role::End => product(&self.sides),
            Role::Group => self.group_width(),
            Role::Start => 0,
            Role::Window => 3,
            Role::Bins => 256,
            Role::Small | Role::Unknown => 1,
        }
    }
}

fn is_size(role: Role) -> bool {
    matches!(role, Role::Side(_) | Role::Count)
}

/// From the arguments that were given, else the data, else the global size, else round numbers.
fn sides(known: &Known, choice: &Choice, is_grid: bool) -> [u64; 3] {
    let (indexing, dimensions) = (&known.indexing, known.dimensions());
    let has_guard = indexing.guards.iter().any(|guard| !guard.is_empty());
    let stated = |role| {
        let counts = |at| role != Role::Count || !has_guard || indexing.is_guard(at);
        let mut given = known.given().filter(|&(at, _)| indexing.roles[at] == role && counts(at));
        given.find_map(|(_, given)| given.integer)
    };
    let data = known.data().filter(|&(at, _)| !known.is_table(at)).map(|(_, given)| &given.extent);
    let data = data.max_by_key(|extent| product(extent));
    let data = data.map(|extent| choice.shrink.extent(extent, dimensions > 1 || is_grid));
    let is_flattened =
        dimensions == 1 && [0, 1].iter().all(|&d| indexing.roles.contains(&Role::Side(d)));
    let rank = if is_flattened || is_grid { dimensions.max(2) } else { dimensions };
    let usual = if is_flattened && !is_grid { 32 } else { [1024, 64, 16][rank - 1] };
    let found = match (stated(Role::Count), data.as_ref().or(known.wanted.global.as_ref())) {
        (Some(side), None) if is_grid => vec![side; rank],
        (Some(count), None) => spread(count, rank),
        (Some(count), Some(sizes)) if !is_grid && count != product(sizes) => spread(count, rank),
        (_, Some(sizes)) if sizes.len() >= rank && sizes.len() <= rank.max(2) => sizes.clone(),
        (_, Some(sizes)) if data.is_none() && dimensions == 1 && is_grid => vec![product(sizes); 2],
        (_, Some(sizes)) => spread(product(sizes), rank),
        (None, None) => {
            let side = choice.side.unwrap_or(usual).min(usual);
            let group = choice.group.iter().chain(&known.wanted.local).flatten();
            vec![side.next_multiple_of(group.copied().max().unwrap_or(1).clamp(1, side)); rank]
        }
    };
    [0, 1, 2].map(|d| stated(Role::Side(d)).or(found.get(d).copied()).unwrap_or(1).max(1))
}

/// `count` as a row, or as the squarest rectangle.
fn spread(count: u64, rank: usize) -> Vec<u64> {
    let mut heights = (1..=count.isqrt().min(1 << 16)).rev();
    let height = heights.find(|&height| rank > 1 && count.is_multiple_of(height)).unwrap_or(1);
    vec![count / height, height]
}

/// The kernel's own tile, less any margin, or else a usual size.
fn group(known: &Known, dimensions: usize) -> Vec<u64> {
    let trimmed = |tile: &Vec<u32>| tile.iter().map(|&side| 1 << side.max(1).ilog2()).collect();
    let fits = |tile: &Vec<u64>| tile.len() == dimensions && (4..=256).contains(&product(tile));
    let usual = vec![[64, 8, 4][dimensions.clamp(1, 3) - 1]; dimensions];
    known.usage.tiles.iter().map(trimmed).filter(fits).min().unwrap_or(usual)
}

/// A part of `size` that is at most `side`: a power of two if there is one, as trees need that.
fn divisor(size: u64, side: u64) -> u64 {
    let parts = || (2..=side.min(1024)).rev().filter(|&part| size.is_multiple_of(part));
    parts().find(|part| part.is_power_of_two()).or(parts().next()).unwrap_or(1)
}
