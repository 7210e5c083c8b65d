//! Which work-items of a group are running, and where the others wait.

/// A work-item's place in its group.
pub type Lane = u32;

pub struct Lanes {
    /// In rising order.
    pub active: Vec<Lane>,
    /// The next instruction at which lanes wait.
    pub meeting: usize,
    /// By instruction, the nearest last.
    waiting: Vec<(usize, Vec<Lane>)>,
    /// Entries of `waiting` below this belong to callers.
    floor: usize,
    spare: Vec<Vec<Lane>>,
    /// All of the group. A smaller last group keeps the places that a whole one has.
    members: Vec<Lane>,
}

impl Lanes {
    pub fn new() -> Self {
        let (active, waiting, spare, members) = Default::default();
        Lanes { active, meeting: usize::MAX, waiting, floor: 0, spare, members }
    }

    /// All of the group, in rising order.
    pub fn members(&self) -> &[Lane] {
        &self.members
    }

    /// Starts a group of `size`, in a launch whose local size is `whole`.
    pub fn start(&mut self, size: [u32; 3], whole: [u32; 3]) {
        self.members.clear();
        for row in (0..size[2]).flat_map(|z| (0..size[1]).map(move |y| z * whole[1] + y)) {
            self.members.extend(row * whole[0]..row * whole[0] + size[0]);
        }
        self.active.clone_from(&self.members);
    }

    /// The first lane of the group that is not active.
    pub fn absent(&self) -> Option<Lane> {
        if self.active.len() == self.members.len() {
            return None;
        }
        let gap = self.members.iter().zip(&self.active).position(|(member, lane)| member != lane);
        self.members.get(gap.unwrap_or(self.active.len())).copied()
    }

    /// Sends all active lanes to `target`, and gives the instruction to run next.
    pub fn jump(&mut self, target: usize) -> usize {
        if target <= self.meeting {
            return target;
        }
        let empty = self.spare.pop().unwrap_or_default();
        let leaving = std::mem::replace(&mut self.active, empty);
        self.park(leaving, target);
        self.meeting
    }

    /// Sends the lanes whose condition is `when` to `target`, and gives the instruction to run next.
    pub fn branch(&mut self, conditions: &[u64], when: bool, target: usize, next: usize) -> usize {
        let leaves = |lane: Lane| (conditions[lane as usize] != 0) == when;
        let count = self.active.iter().filter(|&&lane| leaves(lane)).count();
        if count == self.active.len() {
            return self.jump(target);
        }
        if count > 0 {
            let mut leaving = self.spare.pop().unwrap_or_default();
            leaving.extend(self.active.iter().filter(|&&lane| leaves(lane)));
            self.active.retain(|&lane| !leaves(lane));
            self.park(leaving, target);
        }
        next
    }

    fn park(&mut self, mut lanes: Vec<Lane>, target: usize) {
        let place = self.floor + self.waiting[self.floor..].partition_point(|(at, _)| *at > target);
        match self.waiting.get_mut(place) {
            Some((at, others)) if *at == target => {
                others.append(&mut lanes);
                self.spare.push(lanes);
            }
            _ => self.waiting.insert(place, (target, lanes)),
        }
        self.find_meeting();
    }

    /// Takes in the lanes that wait at [`Self::meeting`].
    pub fn meet(&mut self) {
        if let Some((_, mut lanes)) = self.waiting.pop() {
            self.active.append(&mut lanes);
            self.spare.push(lanes);
        }
        if self.active.len() == self.members.len() {
            self.active.clone_from(&self.members);
        } else {
            self.active.sort();
        }
        self.find_meeting();
    }

    /// Gives what [`Self::leave_function`] takes.
    pub fn enter_function(&mut self) -> usize {
        self.meeting = usize::MAX;
        std::mem::replace(&mut self.floor, self.waiting.len())
    }

    pub fn leave_function(&mut self, floor: usize) {
        self.floor = floor;
        self.find_meeting();
    }

    fn find_meeting(&mut self) {
        self.meeting = self.waiting[self.floor..].last().map_or(usize::MAX, |(at, _)| *at);
    }
}

/// From the first of some lanes, which are in order, to the last.
pub fn extent(lanes: &[Lane]) -> std::ops::Range<usize> {
    lanes[0] as usize..lanes[lanes.len() - 1] as usize + 1
}
