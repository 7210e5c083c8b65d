//! Fitting a job that was written for one input to an input of another size.

use clport_job::{Buffer, edit};
use clport_source::Diagnostic;

/// A work-item may take several elements of a row or a column, up to this many.
const MOST_PER_ITEM: u64 = 16;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub len: u64,
    /// Width and height, of a picture or a table.
    pub sides: Option<[u64; 2]>,
}

impl Extent {
    pub fn of(buffer: &Buffer) -> Extent {
        let sides = match (buffer.image, &buffer.shape[..]) {
            (Some(image), _) => Some([0, 1].map(|d| image.size[d].into())),
            (None, &[width, height]) => Some([width as u64, height as u64]),
            _ => None,
        };
        Extent { len: sides.map_or(buffer.len as u64, |[width, height]| width * height), sides }
    }
}

/// Replaces each size in `job` that plainly follows from the old extent, unless it `is_fixed`.
pub(crate) fn refit(
    job: &str,
    old: Extent,
    new: Extent,
    is_fixed: &dyn Fn(&[&str]) -> bool,
) -> Result<String, Diagnostic> {
    let sides = old.sides.map(|old| (old, new.sides.unwrap_or([new.len, 1])));
    let mut refit = Refit { job: job.into(), len: (old.len, new.len), sides, is_fixed };
    let mut groups = Vec::new();
    for launch in 0..edit::launches_have_code(job).len() {
        groups.extend(refit.launch(&launch.to_string())?);
    }
    for buffer in edit::keys(job, &["buffers"]) {
        refit.buffer(&buffer, &groups)?;
    }
    Ok(refit.job)
}

/// A size as it was, and as it is to be.
type Change<T = u64> = (T, T);

struct Refit<'a> {
    job: String,
    len: Change,
    sides: Option<Change<[u64; 2]>>,
    is_fixed: &'a dyn Fn(&[&str]) -> bool,
}

/// What `size` becomes, if it is the old side or an even share of it, rounded up to `multiple`.
fn scaled(size: u64, (old, new): Change, multiple: u64) -> Option<u64> {
    (1..=MOST_PER_ITEM).find_map(|share| {
        let roundings: [fn(u64, u64) -> u64; 2] = [u64::div_ceil, |side, share| side / share];
        let sized =
            |side, round: fn(u64, u64) -> u64| round(side, share).max(1).next_multiple_of(multiple);
        roundings
            .into_iter()
            .find(|&round| sized(old, round) == size)
            .map(|round| sized(new, round))
    })
}

impl Refit<'_> {
    /// A buffer may also have an element for each of a launch's `groups`.
    fn buffer(&mut self, name: &str, groups: &[Change]) -> Result<(), Diagnostic> {
        let mut lengths = [&[self.len], groups].concat();
        if let Some((old, new)) = self.sides {
            for (d, side) in ["width", "height"].into_iter().enumerate() {
                self.replace(&["buffers", name, "image", side], &[(old[d], new[d])])?;
            }
            let shape =
                ["0", "1"].map(|d| self.number(&["buffers", name, "shape", d]).unwrap_or(0));
            // Anything much smaller, such as a filter's weights, has a size of its own.
            let side = |d: usize, from: usize| {
                scaled(shape[d], (old[from], new[from]), 1).filter(|_| shape[d] >= old[from] / 4)
            };
            if let Some((width, height)) = side(0, 0).zip(side(1, 1)).or(side(0, 1).zip(side(1, 0)))
            {
                self.set(&["buffers", name, "shape"], format!("[{width}, {height}]"))?;
                lengths.insert(0, (shape[0] * shape[1], width * height));
            }
        }
        self.replace(&["buffers", name, "len"], &lengths).map(drop)
    }

    /// Gives the change in its number of groups.
    fn launch(&mut self, launch: &str) -> Result<Option<Change>, Diagnostic> {
        let is_told = self.arguments(launch)?;
        let is_flat = self.number(&["launch", launch, "global", "1"]).is_none();
        let mut groups = (1, 1);
        for (d, key) in ["0", "1"].into_iter().enumerate() {
            let [global_at, local_at] = ["global", "local"].map(|it| ["launch", launch, it, key]);
            let Some(global) = self.number(&global_at) else { continue };
            let local = self.number(&local_at).filter(|&size| size > 0).unwrap_or(1);
            // A kernel that is told the size can guard against spare work-items.
            let multiple = if is_told { local } else { 1 };
            let whole = Some(self.len).filter(|_| is_flat);
            let side = self.sides.map(|(old, new)| (old[d], new[d]));
            let fitted = whole.into_iter().chain(side).find_map(|it| scaled(global, it, multiple));
            let Some(fitted) = fitted.filter(|_| !(self.is_fixed)(&global_at)) else {
                return Ok(None);
            };
            self.set(&global_at, fitted.to_string())?;
            // A kernel with groups of a power of two may count on that, as a reduction does.
            let suits = |size: &u64| {
                fitted.is_multiple_of(*size) && (size.is_power_of_two() || !local.is_power_of_two())
            };
            let divisor = match is_flat && !is_told && local > 1 && local == global {
                // Several groups would each sort or sum only their own part.
                true => fitted,
                false => (1..=local.min(1024)).rfind(suits).unwrap_or(1),
            };
            self.replace(&local_at, &[(local, divisor)])?;
            if divisor > local {
                self.grow_local_memory(launch, (local, divisor))?;
            }
            groups = (groups.0 * (global / local), groups.1 * (fitted / divisor));
        }
        Ok(Some(groups).filter(|&(old, _)| old > 1))
    }

    /// For the `__local` arguments that have an element for each work-item.
    fn grow_local_memory(&mut self, launch: &str, group: Change) -> Result<(), Diagnostic> {
        for key in self.argument_keys(launch) {
            self.replace(&["launch", launch, "args", &key, "local"], &[group])?;
        }
        Ok(())
    }

    fn argument_keys(&self, launch: &str) -> Vec<String> {
        let entries = edit::entries(&self.job).unwrap_or_default().into_iter();
        let own = entries.filter(|(at, _)| at.len() == 4 && at[1] == launch);
        own.filter_map(|(mut at, _)| at.pop()).collect()
    }

    /// Says whether any of them is a size.
    fn arguments(&mut self, launch: &str) -> Result<bool, Diagnostic> {
        let mut told = 0;
        for key in self.argument_keys(launch) {
            let name = key.to_lowercase();
            let is_height = name == "h" || name.contains("height") || name.contains("rows");
            let is_width = name == "w" || name.contains("width") || name.contains("cols");
            // Of a square's two equal sides, the width comes first unless their names say otherwise.
            let first = if is_height || is_width { usize::from(is_height) } else { told % 2 };
            let sides = self
                .sides
                .iter()
                .flat_map(|(old, new)| [first, 1 - first].map(|d| (old[d], new[d])));
            let changes: Vec<_> = sides.chain([self.len]).filter(|&(old, _)| old > 1).collect();
            told += usize::from(self.replace(&["launch", launch, "args", &key], &changes)?);
        }
        Ok(told > 0)
    }

    fn number(&self, path: &[&str]) -> Option<u64> {
        edit::get(&self.job, path)?.replace('_', "").parse::<u32>().ok().map(u64::from)
    }

    /// Makes the first of `changes` that starts from the number at `path`, and says if there is one.
    fn replace(&mut self, path: &[&str], changes: &[Change]) -> Result<bool, Diagnostic> {
        let number = self.number(path);
        let Some(&(old, new)) = changes.iter().find(|(old, _)| Some(*old) == number) else {
            return Ok(false);
        };
        if old != new {
            self.set(path, new.to_string())?;
        }
        Ok(true)
    }

    fn set(&mut self, path: &[&str], value: String) -> Result<(), Diagnostic> {
        if !(self.is_fixed)(path) {
            self.job = edit::set(&self.job, path, &value)?;
        }
        Ok(())
    }
}
