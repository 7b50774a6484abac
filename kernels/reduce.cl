// Sums `count` numbers, leaving one partial sum for each work-group. A second launch sums those.
kernel void reduce(global const uint *input, global uint *sums, local uint *scratch, uint count) {
  uint lane = get_local_id(0), sum = 0;
  for (uint i = get_global_id(0); i < count; i += get_global_size(0))
    sum += input[i];
  scratch[lane] = sum;

  for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach)
      scratch[lane] += scratch[lane + reach];
  }
  if (lane == 0)
    sums[get_group_id(0)] = scratch[0];
}
