//! `printf`. A group's lines are given work-item by work-item, as if each had run alone.

use super::Machine;
use crate::code::{Reg, Site};
use crate::findings::Decision;

impl Machine<'_> {
    pub(super) fn printf(&mut self, format: u32, arguments: &[Reg], site: Site) {
        arguments.iter().for_each(|&argument| self.decide(argument, Decision::Printf, site));
        let format = &self.exe.module.formats[format as usize];
        let tally = &mut self.memory.checker.tally;
        for &lane in &self.lanes.active {
            if self.printf_room == 0 {
                tally.dropped_prints += 1;
                continue;
            }
            let values: Vec<_> = arguments.iter().map(|&at| self.registers[at].get(lane)).collect();
            let text = format.render(&values);
            self.printf_room = self.printf_room.saturating_sub(text.len().max(1));
            self.printed.push((lane, text));
        }
    }

    pub(super) fn flush_printed(&mut self) {
        self.printed.sort_by_key(|&(lane, _)| lane);
        let labelled = self.printed.drain(..);
        let labelled = labelled.map(|(lane, text)| (self.exe.global_id(self.group, lane), text));
        self.memory.checker.tally.printed.extend(labelled);
    }
}
