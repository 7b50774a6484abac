// Without its specialisation constant, the number of dimensions is 3.
// RUN: %vulcl run %s -g 1,1 'uint[1] -> 2'
// RUN: %vulcl run %s -g 1,1 'uint[1] -> 3' -- -work-dim=0

kernel void k(global uint *out) { *out = get_work_dim(); }
