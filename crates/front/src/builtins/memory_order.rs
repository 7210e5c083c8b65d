//! Barriers and fences (6.12.8, 6.12.9), and the orders and scopes of C11.

use super::ops::void;
use super::signature::FIXED;
use super::{Builtin, Call, row};
use clport_ir::{Expr, Fences, MemoryOrder, MemoryScope, StmtKind};

#[rustfmt::skip]
pub(super) const TABLE: &[Builtin] = &[
    row(FIXED, "void barrier(cl_mem_fence_flags flags)",
        "Waits for the whole group, and makes its writes to the named memory visible.", barrier),
    row(FIXED, "void work_group_barrier(cl_mem_fence_flags flags)",
        "OpenCL 2.0's name for `barrier`. With a wider scope it is also a fence.", barrier),
    row(FIXED, "void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope)",
        "", barrier),
    row(FIXED, "void mem_fence(cl_mem_fence_flags flags)",
        "Orders this work-item's own loads and stores. It waits for nobody.",
        |it| old_fence(it, true, true)),
    row(FIXED, "void read_mem_fence(cl_mem_fence_flags flags)",
        "Orders this work-item's own loads. It waits for nobody.", |it| old_fence(it, true, false)),
    row(FIXED, "void write_mem_fence(cl_mem_fence_flags flags)",
        "Orders this work-item's own stores. It waits for nobody.",
        |it| old_fence(it, false, true)),
    row(FIXED, "void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, \
         memory_scope scope)",
        "Makes this work-item's atomics release what it did before, or acquire for what follows.",
        fence),
];

/// What an atomic function without `_explicit` has.
pub(super) const STRONGEST: MemoryOrder =
    MemoryOrder { acquires: true, releases: true, scope: MemoryScope::Device };

/// Each with clang's value, and whether it acquires and releases.
const ORDERS: [(&str, i32, (bool, bool)); 5] = [
    ("memory_order_relaxed", 0, (false, false)),
    ("memory_order_acquire", 2, (true, false)),
    ("memory_order_release", 3, (false, true)),
    ("memory_order_acq_rel", 4, (true, true)),
    ("memory_order_seq_cst", 5, (true, true)),
];

const SCOPES: [(&str, i32, MemoryScope); 6] = [
    ("memory_scope_work_item", 0, MemoryScope::Item),
    ("memory_scope_work_group", 1, MemoryScope::Group),
    ("memory_scope_device", 2, MemoryScope::Device),
    ("memory_scope_all_svm_devices", 3, MemoryScope::Device),
    ("memory_scope_all_devices", 3, MemoryScope::Device),
    ("memory_scope_sub_group", 4, MemoryScope::SubGroup),
];

/// The value of an order's or a scope's name.
pub(crate) fn enumerator(name: &str) -> Option<i32> {
    let order = ORDERS.iter().find(|it| it.0 == name).map(|it| it.1);
    order.or_else(|| SCOPES.iter().find(|it| it.0 == name).map(|it| it.1))
}

impl Call<'_, '_> {
    /// Takes the next argument, if any is left. `None` also if it is known only at run time.
    fn take_meaning<T: Copy>(&mut self, table: &[(&str, i32, T)]) -> Option<T> {
        let argument = (!self.args.is_empty()).then(|| self.args.remove(0))?;
        let value = self.cx.constant_integer(&argument)?;
        table.iter().find(|it| i128::from(it.1) == value).map(|it| it.2)
    }

    /// Takes `count` orders and a scope. What is left out, or is not known, is the strongest.
    pub(super) fn take_order(&mut self, count: usize) -> MemoryOrder {
        let (mut acquires, mut releases) = (false, false);
        for _ in 0..count {
            let order = self.take_meaning(&ORDERS).unwrap_or((true, true));
            (acquires, releases) = (acquires || order.0, releases || order.1);
        }
        let scope = self.take_meaning(&SCOPES).unwrap_or(MemoryScope::Device);
        MemoryOrder { acquires, releases, scope }
    }

    /// Flags that are not known may be either.
    fn take_fences(&mut self) -> Fences {
        let [flags] = self.take();
        let flags = self.cx.constant_integer(&flags).unwrap_or(3);
        Fences { local: flags & 1 != 0, global: flags & 2 != 0 }
    }
}

fn barrier(call: &mut Call) -> Expr {
    barrier_over(call, MemoryScope::Group, StmtKind::Barrier)
}

/// With a scope beyond those who `wait`, it is also a fence on either side.
pub(super) fn barrier_over(
    call: &mut Call,
    wait: MemoryScope,
    kind: fn(Fences) -> StmtKind,
) -> Expr {
    let fences = call.take_fences();
    let widest = if fences.global { MemoryScope::Device } else { MemoryScope::Group };
    let scope = if call.args.is_empty() { wait } else { call.take_order(0).scope.min(widest) };
    let fence =
        (scope > wait).then_some(StmtKind::Fence(fences, Some(MemoryOrder { scope, ..STRONGEST })));
    let parts = [fence.clone(), Some(kind(fences)), fence];
    parts.into_iter().flatten().for_each(|part| call.emit(part));
    void()
}

/// OpenCL C 2.0 gives it an order within the group, and kernels rely on it beyond that too.
fn old_fence(call: &mut Call, acquires: bool, releases: bool) -> Expr {
    let fences = call.take_fences();
    call.emit(StmtKind::Fence(fences, None));
    if call.cx.is_opencl_2() {
        let order = MemoryOrder { acquires, releases, scope: MemoryScope::Group };
        call.emit(StmtKind::Fence(fences, Some(order)));
    }
    void()
}

fn fence(call: &mut Call) -> Expr {
    let (fences, order) = (call.take_fences(), call.take_order(1));
    if (order.acquires || order.releases) && order.scope > MemoryScope::Item {
        call.emit(StmtKind::Fence(fences, Some(order)));
    }
    void()
}
