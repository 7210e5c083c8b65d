//! The flat register code that a launch is compiled to.
//!
//! A register holds one scalar for each work-item of a group. Jumps go forward, but for the one
//! that closes a loop; so running the work-items that are furthest behind brings all together
//! again where a branch or loop ends.

use crate::Variation;
use crate::object::{Home, Objects};
use clport_ir::sub_group::{Combiner, Reach};
use clport_ir::{
    AtomicOp, BinaryOp, Fences, MathOp, MemoryOrder, Module, Scalar, Space, TypeId, UnaryOp,
};
use clport_runtime::Launch;
use clport_source::Span;

pub type Reg = usize;
/// Indexes [`Executable::labels`].
pub type Label = usize;
/// Indexes [`Executable::sites`].
pub type Site = u32;

/// The site of all library code. What happens there is laid at the user's call.
pub const IN_LIBRARY: Site = 0;

/// The first of three registers, one for each dimension.
pub const LOCAL_ID: Reg = 0;
pub const GROUP_ID: Reg = 3;
pub const GLOBAL_ID: Reg = 6;
pub const LOCAL_SIZE: Reg = 9;
pub const RESERVED_REGISTERS: usize = 12;

/// One kernel with its arguments and sizes in place. It starts at its first instruction.
pub struct Executable<'a> {
    pub module: &'a Module,
    pub launch: &'a Launch,
    pub code: Vec<Instr>,
    pub labels: Vec<usize>,
    pub sites: Vec<Span>,
    /// The sites of `async_work_group_copy`, whose accesses belong to no one work-item.
    pub group_copies: Vec<Site>,
    pub registers: usize,
    pub constants: Vec<(u64, Reg)>,
    pub objects: Objects,
    /// So many of the first objects are the same in every launch of the program.
    pub lasting_objects: usize,
    /// Of each variable of the program, if they are new.
    pub first_values: Vec<Vec<u8>>,
    pub features: Features,
    pub sub_group_size: u32,
    pub forgives_fences: bool,
    pub variation: Option<Variation>,
    pub mixes_spaces: bool,
    /// Of the arrays and records that are copied whole, over all places in the source.
    pub copied_bytes: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Features {
    pub global_atomics: bool,
    pub printf: bool,
    pub local_id: bool,
    /// One of OpenCL 1.2.
    pub memory_fence: bool,
    /// It has an atomic or a fence of C11; one that acquires; one that releases.
    pub memory_orders: bool,
    pub acquires: bool,
    pub releases: bool,
    pub global_barrier: bool,
    /// By dimension: it asks for some id along it.
    pub asked: [bool; 3],
}

pub enum Instr {
    /// `to` is a temporary, and none of `from`. Operands that `op` lacks repeat the first.
    Compute {
        op: Op,
        to: Reg,
        from: [Reg; 3],
    },
    /// As `Compute`, with the result that the [`Variation`] makes of it.
    Vary {
        op: Op,
        leeway: Leeway,
        to: Reg,
        from: [Reg; 3],
    },
    /// Starts the life of `to`: what it held for other work-items is forgotten.
    Define {
        to: Reg,
        from: Reg,
    },
    /// As `Define`, leaving it unset. `name` points into the variable's object.
    Declare {
        to: Reg,
        name: u64,
    },
    /// Changes `to` for the active work-items alone.
    Assign {
        to: Reg,
        from: Reg,
    },
    /// Notes where a variable that may be unset is first read.
    Use {
        variable: Reg,
        site: Site,
    },
    /// Comes before a vector is stored lane by lane, so that it is judged as if stored whole.
    Scatter(Box<[Reg]>),
    /// Starts the life of a private object, as zeros or unset.
    Clear {
        object: usize,
        zero: bool,
    },
    /// A guess is a read whose value an atomic will check.
    Load {
        transfer: Transfer,
        is_guess: bool,
    },
    Store(Transfer),
    Copy {
        to: Address,
        from: Address,
        size: u32,
        pieces: Box<[Piece]>,
    },
    /// For an index into an array that is only a part of its object.
    CheckIndex {
        index: Reg,
        scalar: Scalar,
        len: u32,
        array: Address,
    },
    CheckAlignment {
        pointer: Reg,
        ty: TypeId,
        align: u32,
        site: Site,
    },
    /// For a float that is about to become an integer.
    CheckConversion {
        value: Reg,
        from: Scalar,
        to: Scalar,
        site: Site,
    },
    /// Comes before the accesses of an asynchronous copy. `copy` indexes the module's.
    StartCopy {
        site: Site,
        copy: usize,
        arguments: Box<[Reg]>,
    },
    /// Comes before the barrier of a `wait_group_events`.
    Wait(Site),
    Atomic {
        op: AtomicOp,
        scalar: Scalar,
        at: Address,
        operands: [Reg; 2],
        result: Option<Reg>,
        order: Option<MemoryOrder>,
    },
    Fence(Fences, MemoryOrder),
    Barrier(Fences, Site),
    Ballot {
        vote: Reg,
        to: [Reg; 4],
        site: Site,
    },
    /// `absent` points into the object that stands for a lane which takes no part.
    Shuffle {
        value: Reg,
        source: Reg,
        to: Reg,
        absent: u64,
        site: Site,
    },
    Fold {
        combiner: Combiner,
        reach: Reach,
        scalar: Scalar,
        value: Reg,
        to: Reg,
    },
    SubGroupBarrier(Fences, Site),
    CheckAgreement(Reg, Site),
    Printf {
        format: u32,
        arguments: Box<[Reg]>,
        site: Site,
    },
    Jump(Label, Site),
    /// Jumps where `condition` is `when`. With no site, an unset condition is let pass.
    Branch {
        condition: Reg,
        when: bool,
        target: Label,
        site: Option<Site>,
    },
    /// `is_operation` marks a library function with a result. Unset data passes through it as through `+`.
    Call {
        target: Label,
        site: Site,
        is_operation: bool,
    },
    Return {
        results: Box<[Reg]>,
    },
}

#[derive(Clone, Copy)]
pub struct Address {
    pub pointer: Reg,
    pub offset: u32,
    pub space: Space,
    pub site: Site,
}

/// A scalar or vector on its way to or from memory.
pub struct Transfer {
    pub at: Address,
    /// Of one scalar.
    pub size: u32,
    pub values: Box<[Reg]>,
}

/// Up to eight bytes of an array or record.
#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: u32,
    pub size: u32,
    /// Padding, or part of a union.
    pub may_be_unset: bool,
}

/// Each `Scalar` is the operands' type.
#[derive(Clone, Copy)]
pub enum Op {
    Unary(UnaryOp, Scalar),
    Binary(BinaryOp, Scalar),
    Math(MathOp, Scalar),
    Library(fn(f64, f64) -> f64, Scalar),
    Convert(Scalar, Scalar),
    Select,
    /// A pointer moved by an index of this type, in steps of this size.
    Offset(Scalar, u32),
    /// To and from a 32-bit address.
    Narrow,
    Widen,
}

/// The types of an operation on floats, and how far a device may be off.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub operands: Scalar,
    pub result: Scalar,
    /// 0 if the result is exact, or correctly rounded.
    pub ulp: u8,
    /// A result below 1 may be as far off as one near 1.
    pub is_absolute: bool,
}

impl Leeway {
    pub fn exact(operands: Scalar, result: Scalar) -> Leeway {
        Leeway { operands, result, ulp: 0, is_absolute: false }
    }
}

impl Executable<'_> {
    pub fn group_size(&self) -> usize {
        self.launch.local.iter().map(|&size| size as usize).product()
    }

    /// The size of all objects whose home is `home`.
    pub fn bytes_in(&self, home: Home) -> u64 {
        self.objects.iter().filter(|it| it.home == home).map(|it| u64::from(it.size)).sum()
    }

    /// For one work-item, registers included.
    pub fn private_bytes(&self) -> u64 {
        self.bytes_in(Home::Private) + 8 * self.registers as u64
    }

    pub fn group_count(&self) -> u64 {
        self.launch.groups().map(u64::from).iter().product()
    }

    /// The local size, or less for a last group.
    pub fn size_of_group(&self, group: u64) -> [u32; 3] {
        let (Launch { global, local, .. }, id) = (self.launch, self.group_id(group));
        [0, 1, 2].map(|d| local[d].min(global[d] - id[d] * local[d]))
    }

    pub fn group_id(&self, group: u64) -> [u32; 3] {
        coordinates(group, self.launch.groups())
    }

    pub fn global_id(&self, group: u64, lane: u32) -> [u32; 3] {
        let Launch { local, offset, .. } = self.launch;
        let (group, within) = (self.group_id(group), coordinates(lane.into(), *local));
        [0, 1, 2].map(|d| offset[d].wrapping_add(group[d] * local[d] + within[d]))
    }
}

/// The place of `index` in a box of `size`, x first.
pub fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = size.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|id| id as u32)
}
