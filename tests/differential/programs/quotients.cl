// Division of 64-bit integers, also where a driver may know their high bits.

// Each divisor has a word of `out`, and each result goes through an index or not.
#define ONE(at, T, x, d) out[at * 8 + GID] = fold((T)(x) / (T)(d)) + 7 * fold((T)(x) % (T)(d)); \
  out[(at + 16) * 8 + GID] = (int)((T)(x) % (T)(d)); \
  out[(at + 32) * 8 + GID] = (uint)((T)(x) / (T)(d)) % 2;
#define ALL(T, x) ONE(0, T, x, 3) ONE(1, T, x, 7) ONE(2, T, x, 10) ONE(3, T, x, 24) ONE(4, T, x, 41) \
  ONE(5, T, x, 1000000007) ONE(6, T, x, 0xfffffffb) ONE(7, T, x, 0x100000001) ONE(8, T, x, -3) ONE(9, T, x, -7) \
  ONE(10, T, x, 0x7fffffffffffffff) ONE(11, T, x, 0x8000000000000001) ONE(12, T, x, 64)

static uint fold(ulong x) { return x ^ x >> 32; }

kernel void whole(global uint *out, global ulong *in) { ulong x = in[GID]; ALL(ulong, x) }
kernel void whole_signed(global uint *out, global long *in) { long x = in[GID]; ALL(long, x) }
kernel void extremes(global uint *out, global ulong *in) { ulong x = ((ulong)(GID & 1) << 63) - GID / 2; ALL(ulong, x) }
kernel void extremes_signed(global uint *out, global ulong *in) { long x = ((ulong)(GID & 1) << 63) - GID / 2; ALL(long, x) }
kernel void widened(global uint *out, global uint *in) { ulong x = in[GID]; ALL(ulong, x) }
kernel void widened_signed(global uint *out, global uint *in) { long x = in[GID]; ALL(long, x) }
kernel void extended(global uint *out, global int *in) { long x = in[GID]; ALL(long, x) }
kernel void flipped(global uint *out, global uint *in) { ulong x = (ulong)in[GID] ^ 6; ALL(ulong, x) }
kernel void masked(global uint *out, global ulong *in) { ulong x = in[GID] & 0xffffffff; ALL(ulong, x) }
kernel void shifted(global uint *out, global ulong *in) { ulong x = in[GID] >> 24; ALL(ulong, x) }
kernel void from_a_short(global uint *out, global ushort *in) { ulong x = in[GID]; ALL(ulong, x) }
kernel void words(global uint *out, global ushort *in) { uint x = in[GID] ^ 6; ALL(uint, x) }

kernel void lanes(global uint *out, global long4 *in) {
  long4 x = in[GID] / (long4)(3, -16, 1, -1000) + in[GID] % (long4)(7, 8, -9, 1);
  out[GID] = fold(x.x) + 3 * fold(x.y) + 5 * fold(x.z) + 7 * fold(x.w);
}

kernel void counted(global uint *out, global uint *in) {
  ulong x = in[GID];
  for (uint d = 3; d < 8; d++) out[d * 8 + GID] = fold(x / d) + 7 * fold((x ^ d) % d);
}

// Divisors of every length, with dividends on both sides of a multiple and at the end of the range.
kernel void variable(global uint *out, global ulong *in) {
  uint hash = 0;
  for (uint shift = 0; shift < 64; shift++)
    for (uint kind = 0; kind < 12; kind++) {
      ulong bits = in[(GID + 8 * kind) % 64] * (2 * shift + 1);
      ulong y = kind % 4 == 0 ? (1ul << shift) + GID / 2 : kind % 4 == 1 ? (~0ul - GID) >> shift : bits >> shift;
      y += y == 0;
      ulong x = kind < 4 ? ~0ul - GID : kind < 8 ? (bits >> (63 - shift) >> 1) * y - (GID & 1) : in[shift];
      hash = hash * 33 + fold(x / y) + 7 * fold(x % y);
      if (y != ~0ul) hash = hash * 33 + fold((long)x / (long)y) + 7 * fold((long)x % (long)y);
    }
  out[GID] = hash;
}

typedef struct { uint words[3]; } PACKED Loose;

// Remainders that differ, and that only choose a place.
kernel void places(global uint *out, global uchar *bytes, global uint *in) {
  ulong x = in[GID], y = in[GID + 8] % 2 + 2;
  global Loose *loose = (global Loose *)(bytes + 64 * GID + 1);
  for (uint i = 0; i < 3; i++) loose[0].words[(int)((x ^ i) % 3)] = i;
  for (uint i = 0; i < 3; i++) loose[1].words[(int)((x ^ i) % y)] = i;
  out[GID] = 1;
}
