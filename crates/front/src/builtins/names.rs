//! From a name to its rows. In a row's name `TYPE` stands for a type, `N` for a width and `_MODE`
//! for a rounding mode or none.

use super::signature::{NUMBERS, Overload, WIDTH_NAMES, number_type, width};
use super::{Builtin, TABLES};
use clport_ir::{Scalar, TypeId};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

/// What a name says beyond which function it is.
#[derive(Clone, Copy, Default)]
pub struct Suffixes {
    pub target: Option<TypeId>,
    pub width: Option<u8>,
    pub rounding: Option<Rounding>,
}

/// Numbered as the library's `mode` parameters are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    TowardZero,
    Up,
    Down,
}

const MODES: [(&str, Rounding); 4] = [
    ("_rte", Rounding::Nearest),
    ("_rtz", Rounding::TowardZero),
    ("_rtp", Rounding::Up),
    ("_rtn", Rounding::Down),
];

/// A name's overloads, read from its rows on first use. Few are, so the others take little room.
type Entry = OnceLock<Box<[Overload]>>;

fn rows() -> impl Iterator<Item = &'static Builtin> {
    TABLES.iter().copied().flatten()
}

static INDEX: LazyLock<FxHashMap<&str, Entry>> = LazyLock::new(|| {
    let mut index = FxHashMap::with_capacity_and_hasher(280, Default::default());
    rows().for_each(|row| _ = index.insert(row.name(), Entry::new()));
    index
});

pub fn find(name: &str) -> Option<(&'static [Overload], Suffixes)> {
    let (pattern, suffixes) = pattern(name)?;
    let parse = || rows().filter(|row| row.name() == pattern).map(Builtin::parse).collect();
    Some((INDEX.get(&*pattern)?.get_or_init(parse), suffixes))
}

/// The name as a row would have it.
fn pattern(name: &str) -> Option<(Cow<'_, str>, Suffixes)> {
    let mode = MODES.iter().find_map(|&(text, mode)| Some((name.strip_suffix(text)?, Some(mode))));
    let (stem, rounding) = mode.unwrap_or((name, None));
    let mut suffixes = Suffixes { rounding, ..Suffixes::default() };
    let pattern = if let Some(ty) = name.strip_prefix("as_") {
        suffixes.target = Some(number_type(ty)?);
        "as_TYPE".into()
    } else if let Some(rest) = stem.strip_prefix("convert_") {
        let saturated = rest.strip_suffix("_sat");
        let target = number_type(saturated.unwrap_or(rest))?;
        (suffixes.target, suffixes.width) = (Some(target), Some(target.lanes()));
        match saturated {
            Some(_) if target.lane().is_some_and(Scalar::is_float) => return None,
            Some(_) => "convert_TYPE_sat_MODE".into(),
            None => "convert_TYPE_MODE".into(),
        }
    } else if stem.starts_with("vload") || stem.starts_with("vstore") {
        let bare = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        suffixes.width = Some(width(&stem[bare.len()..])?);
        let rounds = bare.starts_with("vstore") && bare.ends_with("half");
        if !rounds && (rounding.is_some() || matches!(stem, "vload" | "vstore")) {
            return None;
        }
        format!("{bare}N{}", if rounds { "_MODE" } else { "" }).into()
    } else if let Some(operation) = name.strip_prefix("atom_").filter(|it| is_old_atomic(it)) {
        format!("atomic_{operation}").into()
    } else {
        name.into()
    };
    Some((pattern, suffixes))
}

/// Whether `atomic_` and this is a function of OpenCL 1.2.
fn is_old_atomic(operation: &str) -> bool {
    super::atomic::TABLE.iter().any(|row| row.name().strip_prefix("atomic_") == Some(operation))
}

/// Every name, but those with a rounding mode and the older `atom_` ones.
pub fn function_names() -> Vec<Cow<'static, str>> {
    let types =
        NUMBERS.lanes.iter().flat_map(|lane| WIDTH_NAMES.map(|n| [lane.name(), n].concat()));
    let mut names: Vec<Cow<str>> = Vec::new();
    for name in INDEX.keys().map(|name| name.trim_end_matches("_MODE")) {
        match name.strip_suffix('N') {
            Some(stem) => names.extend(WIDTH_NAMES.map(|width| [stem, width].concat().into())),
            None if name.contains("TYPE") => {
                names.extend(types.clone().map(|ty| name.replace("TYPE", &ty).into()));
            }
            None => names.push(name.into()),
        }
    }
    names.retain(|name| !name.starts_with("__") && find(name).is_some());
    names.sort_unstable();
    names
}

/// Features that we do not have, each with its functions. A name that ends in `_` is a prefix.
const REFUSED: &[(&str, &str)] = &[
    (
        "OpenCL 2.0's pipes",
        "read_pipe write_pipe reserve_read_pipe reserve_write_pipe commit_read_pipe \
         commit_write_pipe is_valid_reserve_id get_pipe_ work_group_reserve_ work_group_commit_",
    ),
    (
        "OpenCL 2.0's device-side enqueue",
        "enqueue_kernel enqueue_marker get_default_queue get_kernel_ ndrange_ \
         retain_event release_event create_user_event is_valid_event set_user_event_status \
         capture_event_",
    ),
    ("an image extension", "get_image_num_mip_levels get_image_num_samples"),
    (
        "an extension that clport lacks",
        "bitfield_insert bitfield_extract_ bit_reverse async_work_group_copy_ clock_read_ sub_group_ \
         work_group_reduce_ work_group_scan_",
    ),
    ("one vendor's extensions", "amd_ arm_dot arm_dot_ intel_ qcom_ __builtin_amdgcn_ __nvvm_"),
];

/// The functions that came after OpenCL C 1.2, spelt likewise.
const LATER: &str = "ctz get_enqueued_local_size get_global_linear_id get_local_linear_id work_group_ \
    to_global to_local to_private get_fence atomic_init atomic_load atomic_store atomic_exchange \
    atomic_compare_exchange_ atomic_fetch_ atomic_flag_ atomic_work_item_fence";

fn fits(name: &str, known: &str) -> bool {
    let name = name.strip_suffix("_explicit").unwrap_or(name);
    name == known || (known.ends_with('_') && name.starts_with(known))
}

pub fn is_later(name: &str) -> bool {
    LATER.split_ascii_whitespace().any(|known| fits(name, known))
}

pub fn refused_feature(name: &str) -> Option<&'static str> {
    static KNOWN: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
        let each = |(feature, names): (_, &'static str)| {
            names.split_ascii_whitespace().map(move |name| (name, feature))
        };
        REFUSED.iter().copied().flat_map(each).collect()
    });
    KNOWN.iter().find(|(known, _)| fits(name, known)).map(|&(_, feature)| feature)
}
