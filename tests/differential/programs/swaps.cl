// The two bytes of a short, swapped in each way that a driver may recognise, and in ways that only look like it.

kernel void builtin(global uint *out, global ushort *in) {
  out[GID] = __builtin_bswap16(in[GID]) * 3u + __builtin_rotateleft16(in[GID + 8], 3);
}

kernel void promoted(global uint *out, global ushort *in) {
  ushort x = in[GID];
  out[GID] = (ushort)(x << 8 | x >> 8) * 3u;
}

kernel void in_place(global uint *out, global ushort *in) {
  out[GID] = in[GID];
  in[GID] = in[GID] << 8 | in[GID] >> 8;
}

kernel void signed_bytes(global uint *out, global short *in) {
  short x = in[GID];
  out[GID] = (short)((x & 0xff) << 8 | (x >> 8 & 0xff));
}

kernel void masked(global uint *out, global uint *in) {
  uint x = in[GID];
  out[GID] = (x & 0xff) << 8 | (x >> 8 & 0xff);
}

kernel void masked_long(global uint *out, global ulong *in) {
  ulong x = in[GID];
  out[GID] = ((x & 0xff) << 8 | (x & 0xff00) >> 8) * 0x12345679 >> 16;
}

kernel void high_half(global uint *out, global uint *in) {
  ushort x = in[GID] >> 16;
  out[GID] = (ushort)(x << 8 | x >> 8) * 3u;
}

kernel void high_bytes(global uint *out, global uint *in) {
  uint x = in[GID];
  out[GID] = x >> 24 | (x >> 8 & 0xff00);
}

kernel void summed(global uint *out, global ushort *in) {
  ushort x = in[GID];
  out[GID] = (ushort)(x * 256 + (x >> 8));
}

kernel void divided(global uint *out, global ushort *in) {
  uint x = in[GID];
  out[GID] = x % 256 * 256 + x / 256;
}

kernel void mixed_in(global uint *out, global ushort *in) {
  ushort x = in[GID];
  out[GID] = (ushort)(in[GID + 8] | x << 8 | x >> 8);
}

kernel void pairs(global uint *out, global ushort *in) {
  ushort2 pair = (ushort2)(in[GID], in[GID + 16]);
  out[GID] = as_uint(pair << (ushort)8 | pair >> (ushort)8);
}

kernel void swizzled(global uint *out, global ushort *in) {
  out[GID] = as_ushort(as_uchar2(in[GID]).yx) * 3u;
}

kernel void through_a_union(global uint *out, global ushort *in) {
  union { ushort whole; uchar bytes[2]; } from = {in[GID]}, to;
  to.bytes[0] = from.bytes[1];
  to.bytes[1] = from.bytes[0];
  out[GID] = to.whole * 3u;
}

kernel void big_endian(global uint *out, global uchar *in) {
  out[GID] = in[4 * GID] << 8 | in[4 * GID + 1];
}

kernel void whole_word(global uint *out, global uint *in) {
  uint x = in[GID];
  out[GID] = x >> 24 | (x >> 8 & 0xff00) | (x << 8 & 0xff0000) | x << 24;
  out[8 + GID] = (x >> 8 & 0x00ff00ff) | (x << 8 & 0xff00ff00);
}

kernel void with_a_carry(global uint *out, global uint *in) {
  uint x = in[GID];
  out[GID] = (x << 8) + (x >> 8 & 0xff) + (x & 0xff);
  out[8 + GID] = (int)x >> 24 | (x & 0xff0000) >> 8;
}

kernel void masked_short(global uint *out, global uint *in) {
  uint x = in[GID];
  ((global ushort *)out)[GID] = (x & 0xff) << 8 | (x >> 8 & 0xff);
  ((global ushort *)out)[8 + GID] = x >> 24 | (x >> 8 & 0xff00);
}

kernel void rotated(global uint *out, global ushort4 *in) {
  ushort4 x = in[GID];
  uint2 turned = as_uint2(x << (ushort4)(8, 3, 8, 8) | x >> (ushort4)(8, 13, 8, 4));
  out[GID] = turned.x * 3 + turned.y;
}

kernel void swizzled_pairs(global uint *out, global uint *in) {
  out[GID] = as_uint(as_uchar4(in[GID]).yxwz);
  ushort2 halves = as_ushort2(as_uchar4(in[GID + 8]).wzyx);
  out[8 + GID] = halves.x * 3u + halves.y;
}

kernel void divided_short(global uint *out, global ushort *in) {
  ushort x = in[GID];
  out[GID] = (ushort)(x % 256 * 256 + x / 256) * 3u;
}

__attribute__((noinline)) ushort join(uint high, uint low) { return high << 8 | low >> 8; }
kernel void through_a_call(global uint *out, global ushort *in) {
  ushort x = in[GID];
  out[GID] = join(x, x) * 3u + join(in[GID + 8], x);
}

kernel void rotated_in_a_loop(global uint *out, global ushort *in) {
  ushort x = in[GID];
  uint sum = __builtin_rotateright16(x, in[GID + 8]);
  for (int by = 0; by < 20; by += 4) sum = sum * 3 + __builtin_rotateleft16(x, by);
  out[GID] = sum;
}
