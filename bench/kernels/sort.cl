// A bitonic sort of each work-group's keys: barriers and local memory.
kernel void sort(global const uint *in, global uint *out, local uint *keys) {
    uint id = get_local_id(0), size = get_local_size(0), first = 2 * size * get_group_id(0);
    keys[id] = in[first + id];
    keys[id + size] = in[first + id + size];
    for (uint run = 2; run <= 2 * size; run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint low = 2 * id - (id & (gap - 1)), a = keys[low], b = keys[low + gap];
            if ((a > b) == ((low & run) == 0)) {
                keys[low] = b;
                keys[low + gap] = a;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[first + id] = keys[id];
    out[first + id + size] = keys[id + size];
}
