struct Totals {
    sum: atomic<u64>,
    least: atomic<i64>,
    bits: atomic<u64>,
    swapped: atomic<i64>,
    seen: array<i64, 3>,
}

@group(0) @binding(0) var<storage, read_write> totals: Totals;
var<workgroup> local: atomic<u64>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) index: u32) {
    atomicAdd(&totals.sum, 0xffffffff);
    atomicMin(&totals.least, -i64(index) << 33);
    atomicOr(&totals.bits, 1lu << (index * 8));
    atomicSub(&local, 1lu << 32);
    workgroupBarrier();
    if index == 0 {
        totals.seen[0] = i64(atomicLoad(&local));
        atomicStore(&totals.swapped, 1li << 40);
        // It may fail for no reason.
        while !atomicCompareExchangeWeak(&totals.swapped, 1li << 40, -7).exchanged {}
        totals.seen[1] = atomicCompareExchangeWeak(&totals.swapped, 0, 1).old_value;
        totals.seen[2] = atomicExchange(&totals.swapped, 3li << 50);
    }
}
