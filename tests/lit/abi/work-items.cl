// The last work-item of a range reports each function for dimensions 0 to 3, chosen at run time, then its linear ids.
// Columns: global id, global size, offset, local id, local size, enqueued size, group id, groups.
// DEFINE: %{beyond} = 0,1,0,0,1,1,0,1
// DEFINE: %{even} = %vulcl run %s -g 6,4 -l 3,2 --offset 10,20 4 \
// DEFINE:   'uint[35] -> 15,6,10,2,3,3,1,2,23,4,20,1,2,2,1,2,%{beyond},%{beyond},23,5,2' -- -cl-std=CL3.0
// RUN: %{even} -global-offset -uniform-workgroup-size
// RUN: %{even} -global-offset-push-constant -uniform-workgroup-size
// RUN: %{even} -global-offset
// RUN: %vulcl run %s -g 7,5,3 -l 4,3,2 --offset 10,20,30 4 \
// RUN:   'uint[35] -> 16,7,10,2,3,4,1,2,24,5,20,1,2,3,1,2,32,3,30,0,1,2,1,2,%{beyond},104,5,3' -- -cl-std=CL3.0 -global-offset

__attribute__((noinline)) static uint last_linear_id(void) {
  return get_global_size(0) * get_global_size(1) * get_global_size(2) - 1;
}

kernel void k(uint dimensions, global uint *out) {
  if (get_global_linear_id() != last_linear_id()) return;
  for (uint d = 0; d < dimensions; d++) {
    *out++ = get_global_id(d);
    *out++ = get_global_size(d);
    *out++ = get_global_offset(d);
    *out++ = get_local_id(d);
    *out++ = get_local_size(d);
    *out++ = get_enqueued_local_size(d);
    *out++ = get_group_id(d);
    *out++ = get_num_groups(d);
  }
  *out++ = get_global_linear_id();
  *out++ = get_local_linear_id();
  *out++ = get_work_dim();
}
