//! One group's clock, and what it has found.

use super::Shared;
use super::history::History;
use super::stamp::{Stamp, Window};
use crate::code::{Features, IN_LIBRARY, Site};
use crate::findings::{Decision, Fault, Finding};
use crate::machine::{Lane, Origin, Stop, Unset};
use crate::object::{Home, split};
use crate::tally::Tally;
use clport_ir::{Fences, MemoryOrder};
use clport_source::Code;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most entries in the tables that only odd kernels fill.
pub(super) const MAX_REMEMBERED: usize = 1 << 18;

pub struct Checker<'a> {
    pub tally: Tally,
    pub group: u64,
    /// How many barriers the group has passed.
    barriers: u64,
    /// How many times anything has been found.
    pub raised: u64,
    /// In the traced group: the addresses of findings that the trace has not yet taken.
    pub marks: Option<FxHashSet<(u64, Code)>>,
    pub(super) shared: &'a Shared<'a>,
    pub(super) is_alone: bool,
    pub(super) last_barrier: Site,
    /// For local, then global memory: whether the group has looked at an atomic's result.
    pub(super) has_acquired: [bool; 2],
    /// A branch or an address has depended on what a sample did not compute.
    has_lost_way: bool,
    /// The first epoch since the last barrier.
    now: Stamp,
    /// The present epoch.
    pub(super) epoch: Stamp,
    /// Kept only while some object is followed.
    pub(super) history: Option<History<'a>>,
    /// For local, then global memory.
    fenced: [Stamp; 2],
    /// The unset values that were stored, by granule.
    stored_unset: FxHashMap<u64, Unset>,
    /// Who has stored to an address the very value that another work-item did.
    agreeing: FxHashSet<(u64, Lane)>,
}

impl<'a> Checker<'a> {
    pub fn new(shared: &'a Shared<'a>, is_alone: bool) -> Self {
        Checker {
            tally: Tally::new(shared.exe),
            group: 0,
            barriers: 0,
            raised: 0,
            marks: None,
            shared,
            is_alone,
            last_barrier: IN_LIBRARY,
            has_acquired: [false; 2],
            has_lost_way: false,
            now: 0,
            epoch: 0,
            history: shared
                .followed
                .contains(&true)
                .then(|| History::new(shared.exe, shared.layout)),
            fenced: [0; 2],
            stored_unset: FxHashMap::default(),
            agreeing: FxHashSet::default(),
        }
    }

    pub fn start_group(&mut self, group: u64, is_traced: bool) {
        (self.group, self.now) = (group, self.shared.layout.start(group));
        (self.fenced, self.has_acquired) = ([self.now; 2], [false; 2]);
        self.epoch = self.now;
        self.history.iter_mut().for_each(|history| history.start_group(group));
        self.marks = is_traced.then(FxHashSet::default);
        (self.has_lost_way, self.barriers) = (false, 0);
        self.stored_unset.clear();
        self.agreeing.clear();
    }

    pub fn barrier(&mut self, fences: Fences, site: Site) -> Result<(), Stop> {
        self.note_barrier(None, fences);
        self.now =
            self.shared.layout.next_epoch(self.epoch).ok_or(Stop::TooManyBarriers { site })?;
        self.epoch = self.now;
        for (fenced, is_named) in self.fenced.iter_mut().zip([fences.local, fences.global]) {
            *fenced = if is_named { self.now } else { *fenced };
        }
        self.last_barrier = site;
        self.barriers += 1;
        Ok(())
    }

    pub fn fence(&mut self, fences: Fences, order: MemoryOrder, lanes: &[Lane]) {
        let Some(history) = &mut self.history else { return };
        for &lane in lanes {
            history.fence(lane, [fences.local, fences.global], order, self.epoch);
        }
        self.end_release(order);
    }

    /// What follows a release is not part of it.
    pub(super) fn end_release(&mut self, order: MemoryOrder) {
        if order.releases {
            self.end_epoch();
        }
    }

    /// Half of the epochs are kept for the group's barriers.
    fn end_epoch(&mut self) {
        let layout = self.shared.layout;
        if self.history.is_some() && !layout.is_late(self.epoch) {
            self.epoch = layout.next_epoch(self.epoch).unwrap_or(self.epoch);
        }
    }

    pub fn sub_group_barrier<'l>(
        &mut self,
        sub_groups: impl Iterator<Item = &'l [Lane]>,
        fences: Fences,
    ) {
        if fences.local || fences.global {
            sub_groups.for_each(|lanes| self.note_barrier(Some(lanes), fences));
            self.end_epoch();
        }
    }

    fn note_barrier(&mut self, sub_group: Option<&[Lane]>, fences: Fences) {
        if let Some(history) = &mut self.history {
            let is_forgiven = self.shared.exe.forgives_fences;
            let spaces = [fences.local, fences.global].map(|it| it || is_forgiven);
            history.barrier(sub_group, spaces, self.epoch);
        }
    }

    #[inline]
    pub(super) fn window(&self, is_local: bool) -> Window {
        self.shared.layout.window(self.now, self.fenced[usize::from(!is_local)])
    }

    /// Whether the kernel seems to order its accesses by itself, with a fence and an atomic flag.
    pub(super) fn hands_over(&self, between_groups: bool) -> bool {
        let Features { memory_fence, global_barrier, memory_orders, .. } = self.shared.exe.features;
        let [local, global] = self.has_acquired;
        if between_groups {
            global && (memory_fence || global_barrier && !memory_orders)
        } else {
            (local || global) && memory_fence
        }
    }

    pub fn raise(&mut self, fault: Fault, site: Site, address: u64, lane: Lane) {
        self.raised += 1;
        if let Some(marks) = self.marks.as_mut().filter(|marks| marks.len() < MAX_REMEMBERED) {
            marks.insert((address, fault.code()));
        }
        self.tally.findings.add(Finding {
            fault,
            site,
            address,
            group: self.group,
            barriers: self.barriers,
            lane,
            count: 1,
        });
    }

    pub fn unset(&mut self, origin: Origin, decision: Decision, used_at: Site) {
        if self.is_uncomputed(origin) {
            self.has_lost_way |= matches!(decision, Decision::Branch | Decision::Address(_));
            return;
        }
        let site = if origin.site == IN_LIBRARY { used_at } else { origin.site };
        self.raise(Fault::Unset { decision, used_at }, site, origin.address, origin.lane);
    }

    /// Whether the value is unset only since an earlier launch ran in part.
    fn is_uncomputed(&self, origin: Origin) -> bool {
        let object = self.shared.exe.objects.get(split(origin.address).0);
        object.is_some_and(|object| {
            matches!(object.home, Home::Buffer { index, .. } if self.shared.task.uncomputed[index])
        })
    }

    #[inline]
    pub fn check_way(&self) -> Result<(), Stop> {
        if self.has_lost_way { Err(Stop::Abandon) } else { Ok(()) }
    }

    pub(super) fn remember_unset(&mut self, granule: u64, unset: Unset) {
        if self.stored_unset.len() < MAX_REMEMBERED {
            self.stored_unset.insert(granule, unset);
        }
    }

    pub(super) fn recall_unset(&self, granule: u64) -> Option<Unset> {
        self.stored_unset.get(&granule).copied()
    }

    pub(super) fn agree(&mut self, address: u64, lane: Lane) {
        if self.agreeing.len() < MAX_REMEMBERED {
            self.agreeing.insert((address, lane));
        }
    }

    /// With the table full, all get the benefit of the doubt.
    pub(super) fn has_agreed(&self, address: u64, lane: Lane) -> bool {
        self.agreeing.len() >= MAX_REMEMBERED || self.agreeing.contains(&(address, lane))
    }
}
