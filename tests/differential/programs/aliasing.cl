// What a compiler or a driver may not assume about who else touches a buffer.

kernel void two_arguments_aliased(global uint *out, global uint *a, global ushort *b) {
  uint before = a[GID];
  b[2 * GID] = 1;
  uint between = a[GID];
  a[GID] += 0x10000;
  out[GID] = before ^ 3 * between ^ b[2 * GID + 1];
}

// Neighbouring accesses become one vector access only where nothing comes between them.
kernel void neighbours_aliased(global uint *out, global uint *a, global uint *b) {
  a += 4 * GID, b += 4 * GID;
  a[0] = 1, a[1] = b[0] + 1, a[2] = b[1] + b[3], a[3] = b[2] + 1;
  out[GID] = b[0] + b[1] + b[2] + b[3];
}

kernel void restrict_across_barriers(global uint *restrict out, global uint *restrict a) {
  a[GID] = GID;
  BARRIER;
  a[GID ^ 1] += 10;
  BARRIER;
  out[GID] = a[GID];
}

static void pass_on(local uint *restrict ring) {
  ring[LID] = GID;
  BARRIER;
  ring[(LID + 1) % 4] *= 3;
  BARRIER;
  ring[LID] += 1;
}

NOINLINE kernel void called(global uint *restrict out, global uint *restrict a, global uint *unused, constant uint *c, local uint *l) {
  pass_on(l);
  out[GID] += l[LID] + a[GID];
}

kernel void calling(global uint *out, global uint *a, global uint *b, constant uint *c, local uint *l) {
  called(out, a, 0, c, l);
  BARRIER;
  called(a, b, 0, c, l);
  BARRIER;
  called(out + 8, a, b, c, l);
}

// The read comes first, and its value is needed only after the store.
kernel void early_read_aliased(global uint *out, global const uint *a, global uint *b) {
  uint before = a[GID];
  b[GID] = 0;
  for (uint k = 0; k <= GID; k++) out[GID] = out[GID] * 3 + k;
  out[8 + GID] = before;
}

static NOINLINE uint walk(uint x) {
  uint digest = x;
  for (uint k = 0; k < x % 5; k++) digest = digest * 33 + k;
  return digest;
}

// Only some lanes make the later calls.
kernel void divergent_calls(global uint *out, global uint *in) {
  uint x = walk(in[GID]);
  out[GID] = in[GID] & 8 ? walk(walk(x)) : x;
}
