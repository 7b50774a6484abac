// Products with the lowest bit of a 64-bit integer.

// Beside this term, NVIDIA's test of that bit reads a constant that is not 0.
#define BESIDE ((ulong)(float)((uint)in[GID + 8] >> 9) >> 3)

kernel void masked(global uint *out, global ulong *in) {
  ulong x = in[GID];
  out[GID] = ((x >> 1 ^ (x & 1) * 0xb5026f5aa96619e9) >> 20) + BESIDE;
}

kernel void truncated(global uint *out, global ulong *in) {
  ulong x = in[GID];
  out[GID] = (((uint)x & 1) * 13 ^ (uint)(x >> 40)) + BESIDE;
}

kernel void as_index(global uint *out, global ulong *in) {
  out[GID] = in[32 - (int)(in[GID] % 2) * 10] + BESIDE;
}

kernel void beside_a_quotient(global uint *out, global ulong *in) {
  ulong x = in[GID];
  out[GID] = ((ushort)x % 2u * 6 ^ (uint)(x >> 40)) + x / (in[GID + 8] >> 50 | 2) % 2;
}

kernel void signed_remainders(global uint *out, global long *in) {
  long x = in[GID];
  out[GID] = ((x & 0x7fffffffffffffff) % 2 * 13 ^ in[GID + 16] % 2 * 5 ^ x >> 40) + BESIDE;
}

kernel void shifted_out(global uint *out, global ulong *in) {
  ulong x = in[GID];
  out[GID] = ((x << 63 >> 63) * 13 ^ x >> 40) + BESIDE;
}

kernel void carryless(global uint *out, global ulong *in) {
  ulong x = in[GID], y = in[GID + 16], product = 0;
  for (int i = 0; i < 8; i++) product ^= y * (x & 1ul << i);
  out[GID] = (product >> 20) + BESIDE;
}

kernel void lanes(global uint *out, global ulong *in) {
  ulong4 x = ((global ulong4 *)in)[GID];
  ulong4 bits = (x & (ulong4)(1, 1, 6, 0x100000001)) * 13 ^ x % (ulong4)(2, 3, 1ul << 32, 1ul << 33) * 5;
  uint4 words = __builtin_convertvector(bits >> 1, uint4) + __builtin_convertvector(bits >> 32, uint4);
  out[GID] = ((words.x * 33 + words.y) * 33 + words.z) * 33 + words.w + BESIDE;
}

kernel void byte_lanes(global uint *out, global uchar2 *in) {
  uchar2 product = (in[GID] & (uchar2)1) * in[GID + 8];
  out[GID] = product.x * 256 + product.y;
}
