//! Runs one work-group at a time, each instruction for all its active work-items at once.

mod alu;
mod compute;
mod copies;
mod lanes;
mod printf;
mod register;
mod rounding;
mod rules;
mod sub_group;
mod transfer;
mod unset;
mod vary;

pub use lanes::{Lane, extent};
pub use register::Register;
pub use unset::{Origin, Unset, propagate};

use crate::code::{self, Executable, IN_LIBRARY, Instr, Label, Reg, Site};
use crate::findings::{Decision, Fault};
use crate::memory::{Memory, Shared, Targets};
use crate::tally::Tally;
use crate::trace::Recorder;
use clport_ir::Fences;
use lanes::Lanes;
use register::Others;

/// What an instruction costs, in steps, beyond one for each work-item.
const DISPATCH_STEPS: u64 = 8;
/// Clearing memory takes time too.
const BYTES_PER_STEP: u64 = 16;
const STEPS_BETWEEN_POLLS: u64 = 4_000_000;

/// Why a group did not run to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// Start the launch again, watching this object in granules of at most this size.
    Watch {
        object: usize,
        granule: u32,
    },
    /// Groups that run side by side have met: start the launch again, one group at a time.
    Serialize,
    /// Accesses to this object seem to race: start again, following releases and acquires.
    Follow {
        object: usize,
    },
    /// The group's way hangs on what a sample has not computed. The launch goes on with the next.
    Abandon,
    OutOfSteps {
        group: u64,
        site: Site,
    },
    TooManyBarriers {
        site: Site,
    },
    Cancelled {
        site: Site,
    },
}

/// Asks whether to go on.
pub type Poll<'a> = &'a mut dyn FnMut() -> bool;

struct Frame {
    return_to: usize,
    floor: usize,
    /// The innermost call that the user wrote.
    user_site: Site,
    is_operation: bool,
    /// Lanes that branched on unset data inside an operation, whose results are therefore unset.
    spoiled: Vec<(Lane, Unset)>,
}

pub struct Machine<'a> {
    exe: &'a Executable<'a>,
    pub shared: &'a Shared<'a>,
    registers: Vec<Register>,
    lanes: Lanes,
    frames: Vec<Frame>,
    memory: Memory<'a>,
    /// Kept for their storage: where an access goes, and the value that a copy has in hand.
    targets: [Targets; 2],
    carried: Register,
    copies: Vec<copies::Pending<'a>>,
    recorder: Option<Recorder<'a>>,
    printed: Vec<(Lane, String)>,
    printf_room: usize,
    group: u64,
    /// In this group.
    steps: u64,
    next_poll: u64,
}

impl<'a> Machine<'a> {
    pub fn new(shared: &'a Shared<'a>, is_alone: bool) -> Self {
        let (exe, width) = (shared.exe, shared.exe.group_size());
        let mut registers = vec![Register::new(width); exe.registers];
        exe.constants.iter().for_each(|&(bits, to)| registers[to].set_uniform(bits));
        for dimension in (0..3).filter(|&dimension| exe.launch.local[dimension] > 1) {
            for (lane, id) in (0..).zip(registers[code::LOCAL_ID + dimension].overwrite()) {
                *id = code::coordinates(lane, exe.launch.local)[dimension].into();
            }
        }
        Machine {
            exe,
            shared,
            registers,
            lanes: Lanes::new(),
            frames: Vec::new(),
            memory: Memory::new(shared, is_alone),
            targets: Default::default(),
            carried: Register::new(width),
            copies: Vec::new(),
            recorder: None,
            printed: Vec::new(),
            printf_room: shared.task.printf_room,
            group: 0,
            steps: 0,
            next_poll: STEPS_BETWEEN_POLLS,
        }
    }

    /// What the groups since the last call came to.
    pub fn take_tally(&mut self) -> Tally {
        std::mem::replace(&mut self.memory.checker.tally, Tally::new(self.exe))
    }

    /// After a stop, the machine is good for nothing but its tally.
    pub fn run_group(&mut self, group: u64, poll: Poll) -> Result<(), Stop> {
        let group = self.shared.task.chosen.get(group as usize).copied().unwrap_or(group);
        let variation = self.exe.variation.filter(|_| self.exe.features.global_atomics);
        self.start(variation.map_or(group, |it| it.turn(group, self.exe.group_count())));
        let mut ending = self.execute(poll);
        if ending == Err(Stop::Abandon) {
            (self.lanes, ending) = (Lanes::new(), Ok(()));
            self.frames.clear();
            self.tally().abandoned += 1;
        }
        self.flush_printed();
        if let Some(recorder) = self.recorder.take() {
            self.tally().trace = Some(recorder.finish(&mut self.memory));
        }
        self.tally().steps += self.steps;
        self.tally().longest_group = self.steps.max(self.tally().longest_group);
        self.tally().groups += u64::from(ending.is_ok());
        ending
    }

    fn start(&mut self, group: u64) {
        self.next_poll = self.next_poll.saturating_sub(self.steps);
        (self.group, self.steps) = (group, 0);
        let size = self.exe.size_of_group(group);
        self.lanes.start(size, self.exe.launch.local);
        self.copies.clear();
        self.recorder = self
            .shared
            .task
            .traced
            .filter(|traced| traced.index == group)
            .map(|traced| Recorder::new(self.exe, self.shared.task.sources, traced));
        self.steps += self.memory.start_group(group, self.recorder.is_some()) / BYTES_PER_STEP;
        let (id, first) = (self.exe.group_id(group), self.exe.global_id(group, 0));
        for dimension in 0..3 {
            self.registers[code::GROUP_ID + dimension].set_uniform(id[dimension].into());
            self.registers[code::LOCAL_SIZE + dimension].set_uniform(size[dimension].into());
            let (global, others) = Others::split(&mut self.registers, code::GLOBAL_ID + dimension);
            let local = others.get(code::LOCAL_ID + dimension);
            if local.uniform().is_some() {
                global.set_uniform(first[dimension].into());
                continue;
            }
            for (global, &local) in global.overwrite().iter_mut().zip(local.row()) {
                *global = first[dimension].wrapping_add(local as u32).into();
            }
        }
    }

    fn execute(&mut self, poll: Poll) -> Result<(), Stop> {
        let exe = self.exe;
        let mut next = 0;
        loop {
            if next == self.lanes.meeting {
                self.lanes.meet();
            }
            let instr = &exe.code[next];
            next += 1;
            self.steps += self.lanes.active.len() as u64 + DISPATCH_STEPS;
            match *instr {
                Instr::Compute { op, to, from } => self.compute(op, to, from),
                Instr::Vary { op, leeway, to, from } => self.vary(op, leeway, to, from, next),
                Instr::Define { to, from } => {
                    let (to, others) = Others::split(&mut self.registers, to);
                    to.define(others.get(from), &self.lanes.active);
                }
                Instr::Assign { to, from } => {
                    let (to, others) = Others::split(&mut self.registers, to);
                    to.assign(others.get(from), &self.lanes.active);
                }
                Instr::Declare { to, name } => self.declare(to, name),
                Instr::Use { variable, site } => self.note_use(variable, site),
                Instr::Scatter(ref vector) => self.excuse_spare_lanes(vector),
                Instr::Clear { object, zero } => {
                    self.steps +=
                        self.memory.clear(object, zero, &self.lanes.active) / BYTES_PER_STEP;
                }
                Instr::Load { ref transfer, is_guess } => self.load(transfer, is_guess)?,
                Instr::Store(ref transfer) => self.store(transfer)?,
                Instr::Copy { to, from, size, ref pieces } => self.copy(to, from, size, pieces)?,
                Instr::CheckIndex { index, scalar, len, array } => {
                    self.check_index(index, scalar, len, array);
                }
                Instr::CheckAlignment { pointer, ty, align, site } => {
                    self.check_alignment(pointer, ty, align, site)
                }
                Instr::CheckConversion { value, from, to, site } => {
                    self.check_conversion(value, from, to, site)
                }
                Instr::StartCopy { site, copy, ref arguments } => {
                    self.start_copy(site, copy, arguments)
                }
                Instr::Wait(site) => self.wait(site),
                Instr::Atomic { op, scalar, at, operands, result, order } => {
                    self.atomic(op, scalar, at, operands, result, order)?;
                }
                Instr::Fence(fences, order) => {
                    self.memory.checker.fence(fences, order, &self.lanes.active)
                }
                Instr::Barrier(fences, site) => self.barrier(fences, site)?,
                Instr::Ballot { vote, to, site } => self.ballot(vote, to, site),
                Instr::Shuffle { value, source, to, absent, site } => {
                    self.shuffle(value, source, to, absent, site)
                }
                Instr::Fold { combiner, reach, scalar, value, to } => {
                    self.fold((combiner, reach), scalar, value, to)
                }
                Instr::CheckAgreement(value, site) => self.check_agreement(value, site),
                Instr::SubGroupBarrier(fences, site) => self.sub_group_barrier(fences, site),
                Instr::Printf { format, ref arguments, site } => {
                    self.printf(format, arguments, site)
                }
                Instr::Jump(target, site) => {
                    if exe.labels[target] < next {
                        self.check_time(site, poll)?;
                    }
                    next = self.lanes.jump(exe.labels[target]);
                }
                Instr::Branch { condition, when, target, site } => {
                    next = self.branch(condition, when, target, site, next)?;
                }
                Instr::Call { target, site, is_operation } => {
                    self.check_time(site, poll)?;
                    let (user_site, floor) = (self.blame(site), self.lanes.enter_function());
                    let spoiled = Vec::new();
                    self.frames.push(Frame {
                        return_to: next,
                        floor,
                        user_site,
                        is_operation,
                        spoiled,
                    });
                    next = exe.labels[target];
                }
                Instr::Return { ref results } => {
                    let Some(frame) = self.frames.pop() else {
                        self.abandon_copies();
                        return Ok(());
                    };
                    for &(lane, unset) in &frame.spoiled {
                        results.iter().for_each(|&result| self.registers[result].mark(lane, unset));
                    }
                    self.lanes.leave_function(frame.floor);
                    next = frame.return_to;
                }
            }
        }
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.memory.checker.tally
    }

    /// The place in the user's source that answers for `site`.
    fn blame(&self, site: Site) -> Site {
        match self.frames.last() {
            Some(frame) if site == IN_LIBRARY => frame.user_site,
            _ => site,
        }
    }

    fn check_time(&mut self, site: Site, poll: Poll) -> Result<(), Stop> {
        if self.steps > self.shared.task.step_limit {
            return Err(Stop::OutOfSteps { group: self.group, site: self.blame(site) });
        }
        if self.steps >= self.next_poll {
            self.next_poll = self.steps + STEPS_BETWEEN_POLLS;
            return if poll() { Ok(()) } else { Err(Stop::Cancelled { site: self.blame(site) }) };
        }
        Ok(())
    }

    fn branch(
        &mut self,
        condition: Reg,
        when: bool,
        to: Label,
        site: Option<Site>,
        next: usize,
    ) -> Result<usize, Stop> {
        site.into_iter().for_each(|site| self.decide(condition, Decision::Branch, site));
        self.memory.checker.check_way()?;
        let (condition, target) = (&self.registers[condition], self.exe.labels[to]);
        Ok(match condition.uniform() {
            Some(value) if (value != 0) == when => self.lanes.jump(target),
            Some(_) => next,
            None => self.lanes.branch(condition.row(), when, target, next),
        })
    }

    fn barrier(&mut self, fences: Fences, site: Site) -> Result<(), Stop> {
        let site = self.blame(site);
        if let Some(absent) = self.lanes.absent() {
            let fault = Fault::Divergence { arrived: self.lanes.active.len() };
            self.memory.checker.raise(fault, site, 0, absent);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.barrier(site, &mut self.memory);
        }
        self.memory.checker.barrier(fences, site)
    }
}
