//! Instructions that touch only registers.

use super::alu::{self, Rows};
use super::register::Others;
use super::{Machine, Origin, Unset, extent, propagate};
use crate::code::{Address, IN_LIBRARY, Op, Reg, Site};
use crate::findings::{Decision, Fault};
use clport_ir::{Scalar, Space};

/// With more idle lanes than this to each active one, running the active ones singly is faster.
const SPARSE: usize = 12;

impl Machine<'_> {
    #[inline]
    pub(super) fn compute(&mut self, op: Op, to: Reg, from: [Reg; 3]) {
        let [a, b, c] = from.map(|operand| &self.registers[operand]);
        let is_tainted = a.is_tainted() || b.is_tainted() || c.is_tainted();
        if let (Some(a), Some(b), Some(c)) = (a.uniform(), b.uniform(), c.uniform()) {
            self.registers[to].set_uniform(alu::single_lane(op, [a, b, c], &self.exe.objects));
        } else {
            self.compute_rows(op, to, from);
        }
        if is_tainted {
            self.compute_unset(op, to, from);
        }
    }

    fn compute_rows(&mut self, op: Op, to: Reg, from: [Reg; 3]) {
        let (active, objects) = (&self.lanes.active[..], &self.exe.objects);
        let range = extent(active);
        if let [lane] = *active {
            let operands = from.map(|operand| self.registers[operand].get(lane));
            return self.registers[to].set_uniform(alu::single_lane(op, operands, objects));
        }
        from.iter().for_each(|&operand| self.registers[operand].spread());
        let (to, others) = Others::split(&mut self.registers, to);
        let (to, from) = (to.overwrite(), from.map(|operand| others.get(operand).row()));
        let is_sparse = range.len() > SPARSE * active.len();
        let mut rows =
            Rows { to: &mut to[range.clone()], from: from.map(|row| &row[range.clone()]) };
        if !is_sparse && alu::in_bulk(op, &mut rows) {
            return;
        }
        let run = if is_sparse { alu::single_lane } else { alu::by_definition };
        for &lane in active {
            to[lane as usize] = run(op, from.map(|row| row[lane as usize]), objects);
        }
    }

    #[cold]
    fn compute_unset(&mut self, op: Op, to: Reg, from: [Reg; 3]) {
        let (to, others) = Others::split(&mut self.registers, to);
        let from = from.map(|operand| others.get(operand));
        for &lane in &self.lanes.active {
            to.mark(lane, propagate(op, from.map(|r| r.get(lane)), from.map(|r| r.unset(lane))));
        }
    }

    pub(super) fn declare(&mut self, to: Reg, name: u64) {
        let origin = Origin::new(name, IN_LIBRARY, 0);
        self.registers[to].declare(Unset { bits: u64::MAX, origin }, &self.lanes.active);
    }

    pub(super) fn note_use(&mut self, variable: Reg, site: Site) {
        if !self.registers[variable].is_tainted() {
            return;
        }
        let site = self.blame(site);
        let variable = &mut self.registers[variable];
        for &lane in &self.lanes.active {
            let Unset { bits, origin } = variable.unset(lane);
            if origin.site == IN_LIBRARY {
                variable.mark(lane, Unset { bits, origin: Origin { site, lane, ..origin } });
            }
        }
    }

    pub(super) fn excuse_spare_lanes(&mut self, vector: &[Reg]) {
        if !vector.iter().any(|&part| self.registers[part].is_tainted()) {
            return;
        }
        for &lane in &self.lanes.active {
            let is_spare = vector.iter().any(|&part| self.registers[part].unset(lane).bits == 0);
            for &part in vector {
                let Unset { bits, origin } = self.registers[part].unset(lane);
                self.registers[part]
                    .mark(lane, Unset { bits, origin: Origin { is_spare, ..origin } });
            }
        }
    }

    /// Reports the unset bits of a value that something now depends on.
    #[inline]
    pub(super) fn decide(&mut self, value: Reg, decision: Decision, site: Site) {
        if self.registers[value].is_tainted() {
            self.report_unset(value, decision, site);
        }
    }

    #[cold]
    fn report_unset(&mut self, value: Reg, decision: Decision, site: Site) {
        let (is_ours, site) = (site == IN_LIBRARY, self.blame(site));
        let unset = self.registers[value].unset_lanes(&self.lanes.active);
        let unset = unset.filter(|(_, unset)| !(is_ours && unset.origin.is_spare));
        let is_internal = matches!(
            decision,
            Decision::Branch | Decision::Address(Space::Private | Space::Constant)
        );
        match self.frames.iter_mut().rfind(|frame| frame.is_operation) {
            Some(frame) if is_internal => {
                frame
                    .spoiled
                    .extend(unset.map(|(lane, unset)| (lane, Unset { bits: !0, ..unset })));
                frame.spoiled.sort_by_key(|&(lane, _)| lane);
                frame.spoiled.dedup_by_key(|&mut (lane, _)| lane);
            }
            _ => {
                unset.for_each(|(_, unset)| self.memory.checker.unset(unset.origin, decision, site))
            }
        }
    }

    pub(super) fn check_index(&mut self, index: Reg, scalar: Scalar, len: u32, array: Address) {
        let (index, active) = (&self.registers[index], &self.lanes.active);
        // A negative index is a large one here, unless its type is narrower than the array is long.
        let end = u64::from(len).min(scalar.greatest() as u64).max(1);
        let all_fit = match index.uniform() {
            Some(index) => index < end,
            None => index.row()[extent(active)].iter().fold(true, |fit, &i| fit & (i < end)),
        };
        if all_fit {
            return;
        }
        let site = self.blame(array.site);
        for &lane in active {
            let position = scalar.integer_value(index.get(lane));
            if !(0..len.into()).contains(&position) && index.unset(lane).bits == 0 {
                let start =
                    self.registers[array.pointer].get(lane).wrapping_add(array.offset.into());
                let fault = Fault::PastInnerArray { index: position as i64, len };
                self.memory.checker.raise(fault, site, start, lane);
            }
        }
    }
}
