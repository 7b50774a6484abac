// Tables that are copied to local memory, and narrow lanes that are worked on in 32 bits.

#define FOUR(n) n, n + 37, n + 74, n + 111
#define SIXTEEN(n) FOUR(n), FOUR(n + 3), FOUR(n + 5), FOUR(n + 11)
constant uchar bytes[33] = {SIXTEEN(1), SIXTEEN(100), 7};
constant uint words[16] = {SIXTEEN(0x01020304)};

NOINLINE static uint substitute(uint x) { return bytes[x % 33] ^ words[x >> 8 & 15] * 3; }

// The work-items that leave early have still helped to copy.
kernel void substitutes(global uint *out, global uint *a) {
  uint x = a[GID];
  if (LID == 1) return;
  for (uint i = 0; i < 5 + (a[0] & 3); i++) x = substitute(x) + ((constant ushort *)words)[x & 31] + bytes[i];
  out[GID] = x;
}

kernel void shares_the_helper(global uint *out, global uint *a) {
  for (uint i = 0; i < 5 + (a[0] & 3); i++) out[GID] += substitute(a[GID] + i);
}

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

kernel void medians(global uint *out, global uint *a) {
  uint x = a[GID], y = a[GID + 8], z = a[GID + 16];
  uchar4 u = MAX(MIN(as_uchar4(x), as_uchar4(y)), MIN(MAX(as_uchar4(x), as_uchar4(y)), as_uchar4(z)));
  char4 s = MAX(MIN(as_char4(x), as_char4(y)), MIN(MAX(as_char4(x), as_char4(y)), as_char4(z)));
  out[GID] = as_uint(u);
  out[GID + 8] = as_uint(s);
  // One sign's result as the other's operand.
  out[GID + 16] = as_uint(MIN(as_char4(u), s)) ^ as_uint(MAX(as_uchar4(s), u));
  float4 sum = __builtin_convertvector(as_char4(x), float4) + __builtin_convertvector(as_uchar4(y), float4);
  out[GID + 24] = (int)(sum.x + 2 * sum.y + 4 * sum.z + 8 * sum.w + as_short2(z).y + as_ushort2(z).x);
}
