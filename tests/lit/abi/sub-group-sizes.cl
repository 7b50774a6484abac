// Whatever the device's sub-group size, the sizes add up to the work-group's, which is prime here.
// REQUIRES: recent-driver
// RUN: %vulcl run %s -g 37 -l 37 'uint[2] -> 37,0' -- -cl-std=CL3.0

kernel void k(global uint *out) {
  if (get_sub_group_local_id() == 0) atomic_add(out, get_sub_group_size());
  if (get_enqueued_num_sub_groups() != get_num_sub_groups()) out[1] = 1;
}
