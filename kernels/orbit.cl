// Moves bodies of unit mass under their own gravity, in double precision: one work-item for each, in one
// work-group. orbit.json starts three on the figure-eight orbit, and expects them back after one period.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void orbit(global double2 *positions, global double2 *velocities, local double2 *bodies,
                  double duration, int steps) {
  int self = get_local_id(0), count = get_local_size(0);
  double2 position = positions[self], velocity = velocities[self];
  double dt = duration / steps;

  // The leapfrog method: half a drift, a kick, and half a drift.
  for (int step = 0; step < steps; step++) {
    position += 0.5 * dt * velocity;
    bodies[self] = position;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < count; other++) {
      double2 apart = bodies[other] - position;
      double square = dot(apart, apart);
      if (other != self)
        velocity += dt / (square * sqrt(square)) * apart;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    position += 0.5 * dt * velocity;
  }
  positions[self] = position;
  velocities[self] = velocity;
}
