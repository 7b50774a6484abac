// Accesses to a private array at a place that falls as a small number rises.

#define FILL(T, count) \
  uint hash = in[GID], x = in[GID + 8]; \
  T a[count]; \
  for (uint k = 0; k < count; k++) a[k] = (hash + k) * 0x9e3779b1u >> 17
#define SHOW(count) \
  for (uint k = 0; k < count; k++) hash = hash * 33 + a[k]; \
  out[GID] = hash

kernel void subtracted(global uint *out, global uint *in) {
  FILL(ushort, 24);
  a[23 - 6 * (int)(x % 4)] = 7;
  SHOW(24);
}

kernel void negative_stride(global uint *out, global uint *in) {
  FILL(uint, 40);
  a[14 + -2 * (int)(x % 8)] += 7;
  SHOW(40);
}

NOINLINE void put(uint *array, int at) { array[at] = 7; }

kernel void in_a_helper(global uint *out, global uint *in) {
  FILL(uint, 9);
  put(a, 6 + -3 * (int)(x % 3));
  SHOW(9);
}

kernel void earlier_record(global uint *out, global uint *in) {
  typedef struct { uchar bytes[4]; ulong last; } PACKED Record;
  FILL(uint, 16);
  if (x & 256) ((Record *)((uchar *)a + 24))[-(int)(x % 2)].last ^= x;
  SHOW(16);
}
