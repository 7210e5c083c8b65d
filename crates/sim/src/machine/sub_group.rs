//! What the active work-items of each sub-group do together.

use super::register::Others;
use super::{Lane, Machine, Origin, Unset, propagate, vary};
use crate::code::{Op, Reg, Site};
use crate::findings::{Decision, Fault};
use crate::sub_groups::SubGroups;
use clport_ir::sub_group::{Combiner, Reach};
use clport_ir::{BinaryOp, Fences, MathOp, Scalar};

impl Machine<'_> {
    fn sub_groups(&self) -> SubGroups {
        SubGroups::of(self.exe, self.group)
    }

    pub(super) fn sub_group_barrier(&mut self, fences: Fences, site: Site) {
        let (sub_groups, site) = (self.sub_groups(), self.blame(site));
        for arrived in sub_groups.split(&self.lanes.active) {
            let number = sub_groups.number(arrived[0]);
            let all = self.lanes.members().chunks(sub_groups.size as usize).nth(number as usize);
            let all = all.unwrap_or_default();
            if let Some(&absent) = all.iter().find(|lane| arrived.binary_search(lane).is_err()) {
                let fault = Fault::SubGroupDivergence { arrived: arrived.len(), all: all.len() };
                self.memory.checker.raise(fault, site, 0, absent);
            }
        }
        self.memory.checker.sub_group_barrier(sub_groups.split(&self.lanes.active), fences);
    }

    pub(super) fn check_agreement(&mut self, value: Reg, site: Site) {
        let (sub_groups, site) = (self.sub_groups(), self.blame(site));
        let value = &self.registers[value];
        for present in sub_groups.split(&self.lanes.active) {
            let mut known = present.iter().copied().filter(|&lane| value.unset(lane).bits == 0);
            let Some(first) = known.next() else { continue };
            if let Some(lane) = known.find(|&lane| value.get(lane) != value.get(first)) {
                let given = [lane, first].map(|lane| value.get(lane) as i32);
                self.memory.checker.raise(Fault::Disagreement { first, given }, site, 0, lane);
            }
        }
    }

    pub(super) fn ballot(&mut self, vote: Reg, to: [Reg; 4], site: Site) {
        self.decide(vote, Decision::Branch, site);
        let sub_groups = self.sub_groups();
        to.iter().for_each(|&word| _ = self.registers[word].overwrite());
        for voters in sub_groups.split(&self.lanes.active) {
            let bit =
                |&lane: &Lane| u128::from(self.registers[vote].get(lane)) << sub_groups.place(lane);
            let ballot: u128 = voters.iter().map(bit).sum();
            for (at, &word) in to.iter().enumerate() {
                let bits = u64::from((ballot >> (32 * at)) as u32);
                voters.iter().for_each(|&lane| self.registers[word].set(lane, bits));
            }
        }
    }

    pub(super) fn shuffle(&mut self, value: Reg, source: Reg, to: Reg, absent: u64, site: Site) {
        let (sub_groups, site) = (self.sub_groups(), self.blame(site));
        let (to, others) = Others::split(&mut self.registers, to);
        let (value, source) = (others.get(value), others.get(source));
        to.overwrite();
        for present in sub_groups.split(&self.lanes.active) {
            for &lane in present {
                let place = |&other: &Lane| u64::from(sub_groups.place(other));
                let found = present.binary_search_by_key(&source.get(lane), place).ok();
                let (bits, unset) = match found.map(|at| present[at]) {
                    _ if source.unset(lane).bits != 0 => {
                        (0, Unset { bits: !0, ..source.unset(lane) })
                    }
                    Some(other) => (value.get(other), value.unset(other)),
                    None => (0, Unset { bits: !0, origin: Origin::new(absent, site, lane) }),
                };
                to.set(lane, bits);
                to.mark(lane, unset);
            }
        }
    }

    pub(super) fn fold(&mut self, kind: (Combiner, Reach), scalar: Scalar, value: Reg, to: Reg) {
        let ((combiner, reach), exe, steps) = (kind, self.exe, self.steps);
        let op = operation(combiner, scalar);
        let combine = |(a, unset_a): (u64, Unset), (b, unset_b): (u64, Unset)| {
            let bits = vary::single_lane(exe, steps, op, scalar, [a, b, a]);
            (bits, propagate(op, [a, b, a], [unset_a, unset_b, unset_a]))
        };
        let mut sub_groups = self.sub_groups();
        if let Reach::Cluster(size) = reach {
            sub_groups.size = sub_groups.size.min(size);
        }
        let (to, others) = Others::split(&mut self.registers, to);
        let value = others.get(value);
        to.overwrite();
        // The totals of a run's first 0, 1, 2… lanes.
        let mut totals = vec![(combiner.start(scalar, reach), Unset::NONE)];
        for present in sub_groups.split(&self.lanes.active) {
            totals.truncate(1);
            for (at, &lane) in present.iter().enumerate() {
                let own = (value.get(lane), value.unset(lane));
                totals.push(combine(totals[at], own));
            }
            for (at, &lane) in present.iter().enumerate() {
                let (bits, unset) = match reach {
                    Reach::Exclusive => totals[at],
                    Reach::Inclusive => totals[at + 1],
                    Reach::All | Reach::Cluster(_) => totals[present.len()],
                };
                to.set(lane, bits);
                to.mark(lane, unset);
            }
        }
    }
}

fn operation(combiner: Combiner, scalar: Scalar) -> Op {
    match combiner {
        Combiner::Add => Op::Binary(BinaryOp::Add, scalar),
        Combiner::Mul => Op::Binary(BinaryOp::Multiply, scalar),
        Combiner::Min => Op::Math(MathOp::Min, scalar),
        Combiner::Max => Op::Math(MathOp::Max, scalar),
        Combiner::And => Op::Binary(BinaryOp::And, scalar),
        Combiner::Or => Op::Binary(BinaryOp::Or, scalar),
        Combiner::Xor => Op::Binary(BinaryOp::Xor, scalar),
    }
}
