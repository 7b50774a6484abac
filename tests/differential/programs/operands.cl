// Operations whose operand is a sign extension or a shift, and so looks narrower than it is.

kernel void fixed_point(global uint *out, global int *in) {
  long wide = (ulong)(long)in[GID] << 31, product = in[GID + 8] * 0x80000000l;
  int narrow = (uint)(int)(short)in[GID + 16] << 15;
  out[GID] = wide >> 32;
  out[GID + 8] = (product >> 20) + narrow / 1000;
}

kernel void unsigned_quotients(global uint *out, global char *in, global uint *by) {
  uint2 lanes = __builtin_convertvector(((global char2 *)in)[GID], uint2) / (((global uint2 *)by)[GID] >> 4 | 2);
  out[GID] = lanes.x * 33 + lanes.y;
  out[GID + 8] = (uint)((global short *)in)[GID + 8] % (by[GID] | 2);
  out[GID + 24] = (uint)((int)by[GID + 8] >> 24) / (by[GID] >> 8 | 2);
  out[GID + 16] = tame_float((float)(uint)in[GID + 32] * 0.125f);
}

kernel void shifted_and_compared(global uint *out, global ulong *in) {
  ulong x = in[GID];
  out[GID] = 8 + ((long)(x << 8) < 0x40000000) + 2 * ((long)(x * 16) <= 255) + 4 * ((long)(x + x) > -0x10000000);
}
