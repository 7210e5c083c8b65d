//! How much memory a launch moved, and how well.

mod model;
mod summary;

pub(crate) use model::Model;
pub(crate) use summary::summarize;

use clport_source::Span;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    /// Indexes the plan's launches. Of a repeated launch, the first round is measured.
    pub launch: usize,
    pub kernel: String,
    /// Those that were measured, which of a sample is not all.
    pub work_items: u64,
    pub objects: Vec<ObjectTraffic>,
    /// What the figures mean, in sentences.
    pub remarks: Vec<String>,
}

impl Traffic {
    /// The device that requests and transactions are counted for.
    pub const MODEL: &str = "32 neighbouring work-items make one request; global memory moves in \
        32-byte sectors; local memory has 32 banks of 4 bytes";
}

/// A buffer, a `__constant` table or a `__local` object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectTraffic {
    pub name: String,
    pub is_local: bool,
    pub loads: Flow,
    pub stores: Flow,
    pub atomics: Flow,
    /// Bytes read over distinct bytes read; for local memory, over bytes written.
    pub reuse: Option<f64>,
    pub lines: Vec<LineTraffic>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineTraffic {
    pub line: u32,
    /// The first access on the line.
    pub span: Span,
    pub loads: Flow,
    pub stores: Flow,
    pub atomics: Flow,
}

/// Accesses of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flow {
    /// One for each work-item and scalar or vector.
    pub count: u64,
    pub bytes: u64,
    /// Sectors of global memory, or passes over the banks of local memory.
    pub transactions: u64,
    /// The fewest that could have moved the same bytes.
    pub ideal: u64,
}

impl Flow {
    /// Transactions over the ideal: 1 when coalesced or free of bank conflicts, 2 for a two-way
    /// conflict.
    pub fn cost(&self) -> f64 {
        self.transactions.max(1) as f64 / self.ideal.max(1) as f64
    }

    /// Whether the cost is more than borders and alignment account for.
    pub fn is_costly(&self) -> bool {
        self.cost() >= 1.9
    }
}

impl std::ops::AddAssign for Flow {
    fn add_assign(&mut self, other: Flow) {
        self.count += other.count;
        self.bytes += other.bytes;
        self.transactions += other.transactions;
        self.ideal += other.ideal;
    }
}
