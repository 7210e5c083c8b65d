//! The one check of a launch's global size, local size and offset.

use crate::hints::{GUARD_EXTRA_ITEMS, nearest_sizes};
use crate::words::{check_limit, counted, grouped, product};
use crate::{Argument, Signature, local_size};
use clport_source::{Code, Diagnostic};

const MOST_WORK_ITEMS: u64 = 1 << 40;
const SMALLER_LAST_GROUP: &str =
    "the last group may be smaller under `-cl-std=CL3.0`, with no `-cl-uniform-work-group-size`";

/// The sizes as a host gave them.
#[derive(Clone, Copy, Debug)]
pub struct Sizes<'a> {
    pub global: &'a [u64],
    pub local: Option<&'a [u64]>,
    pub offset: Option<&'a [u64]>,
}

/// Dimensions past the last have size 1 and offset 0.
#[derive(Clone, Copy, Debug)]
pub struct WorkSize {
    pub dimensions: u32,
    /// A multiple of `local`, unless the kernel takes remainders.
    pub global: [u32; 3],
    pub local: [u32; 3],
    pub offset: [u32; 3],
}

/// Why some sizes make no launch. Its diagnostic has no place yet.
#[derive(Clone, Debug)]
pub struct Misfit {
    pub blame: Blame,
    pub diagnostic: Box<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Blame {
    Dimensions,
    Global,
    Local,
    Offset,
    /// The local size does not divide the global size, and would divide this one.
    Remainder {
        rounded: Vec<u64>,
    },
}

impl Sizes<'_> {
    /// Without a local size, takes the kernel's or chooses one. `kernel` is `None` where its source
    /// is not understood.
    pub fn resolve<B, V>(
        self,
        kernel: Option<&Signature>,
        arguments: &[Argument<B, V>],
    ) -> Result<WorkSize, Misfit> {
        let dimensions = self.global.len();
        if !(1..=3).contains(&dimensions) {
            let message = format!("`global` takes 1 to 3 sizes, not {dimensions}");
            return Err(Blame::Dimensions.of(error(message)));
        }
        let global =
            padded("global", self.global, dimensions, 1).map_err(|it| Blame::Global.of(it))?;
        let offset = self.offset.map(|sizes| padded("offset", sizes, dimensions, 0));
        let offset = offset.transpose().map_err(|it| Blame::Offset.of(it))?.unwrap_or_default();
        let last_id =
            (0..3).map(|d| u64::from(offset[d]) + u64::from(global[d]) - 1).fold(0, u64::max);
        check_limit("the launch", product(self.global), "work-items", MOST_WORK_ITEMS)
            .and(check_limit("the launch", last_id, "as its last global id", u32::MAX.into()))
            .map_err(|it| Blame::Global.of(it))?;
        let stated = self.stated_local(kernel).map_err(|it| Blame::Local.of(it))?;
        let local = stated.unwrap_or_else(|| local_size::choose(kernel, global, arguments));
        if let Some(dimension) = (0..3).find(|&d| !global[d].is_multiple_of(local[d])) {
            // Where the kernel is not understood, its driver decides.
            if kernel.is_some_and(|kernel| !kernel.takes_remainders) {
                return Err(self.not_a_multiple(global, local, dimension));
            }
            let whole = |d: usize| u64::from(global[d]).next_multiple_of(local[d].into());
            let end = (0..3).map(|d| u64::from(offset[d]) + whole(d)).fold(0, u64::max);
            check_limit("the launch", end, "as the end of its last group", u32::MAX.into())
                .map_err(|it| Blame::Global.of(it))?;
        }
        Ok(WorkSize { dimensions: dimensions as u32, global, local, offset })
    }

    /// By the host, or else by the kernel.
    fn stated_local(self, kernel: Option<&Signature>) -> Result<Option<[u32; 3]>, Diagnostic> {
        let required = kernel.and_then(|kernel| kernel.required_group_size);
        let Some(sizes) = self.local else { return Ok(required) };
        let local = padded("local", sizes, self.global.len(), 1)?;
        let Some(required) = required.filter(|&required| required != local) else {
            return Ok(Some(local));
        };
        let message = format!("the kernel's `reqd_work_group_size` is {required:?}, not {local:?}");
        Err(error(message).hint("leave `local` out, and that size is used"))
    }

    fn not_a_multiple(self, global: [u32; 3], local: [u32; 3], at: usize) -> Misfit {
        let dimensions = self.global.len().max(at + 1);
        let (whole, part) = (u64::from(global[at]), u64::from(local[at]));
        let place = if dimensions > 1 { format!("in dimension {at}, ") } else { String::new() };
        let message = format!(
            "{place}the global size {} is not a multiple of the local size {}",
            grouped(whole),
            grouped(part)
        );
        let hint = match self.local {
            Some(_) => nearest_sizes(whole, part),
            None => "the local size is the kernel's `reqd_work_group_size`".into(),
        };
        let round_up = |d: usize| u64::from(global[d]).next_multiple_of(local[d].into());
        Blame::Remainder { rounded: (0..dimensions).map(round_up).collect() }
            .of(error(message).hint(hint).hint(GUARD_EXTRA_ITEMS).hint(SMALLER_LAST_GROUP))
    }
}

impl Blame {
    fn of(self, diagnostic: Diagnostic) -> Misfit {
        Misfit { blame: self, diagnostic: diagnostic.into() }
    }
}

impl From<Misfit> for Diagnostic {
    fn from(misfit: Misfit) -> Diagnostic {
        *misfit.diagnostic
    }
}

fn error(message: String) -> Diagnostic {
    Diagnostic::error(Code::WorkSize, message)
}

/// `least` is both the smallest value and that of an unused dimension.
fn padded(key: &str, sizes: &[u64], dimensions: usize, least: u32) -> Result<[u32; 3], Diagnostic> {
    if sizes.len() != dimensions {
        let given = counted(sizes.len() as u64, "dimension");
        return Err(error(format!("`{key}` has {given}, but `global` has {dimensions}")));
    }
    let mut padded = [least; 3];
    for (place, &size) in padded.iter_mut().zip(sizes) {
        if size < least.into() {
            return Err(error(format!("a {key} size may not be 0")));
        }
        check_limit(&format!("`{key}`"), size, "in one dimension", u32::MAX.into())?;
        *place = size as u32;
    }
    Ok(padded)
}
