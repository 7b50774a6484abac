// Memory seen through other types than it was declared with.

typedef struct PACKED { uchar tag; uint word; ushort halves[2]; ulong wide; } Packed;
typedef struct { bool on; char3 small; bool off; float3 point; short tail; } Padded;
typedef union { uchar bytes[16]; ushort4 shorts[2]; float floats[4]; ulong longs[2]; } Views;

#define ROUND_TRIP(packed, bytes)                              \
  for (int k = 0; k < 51; k++) bytes[k] = in[GID * 64 + k];    \
  packed[GID % 3].word += packed[(GID + 1) % 3].wide >> 20;    \
  packed[1].halves[GID & 1] ^= packed[2].tag;                  \
  packed[0].wide *= 0x100000003ul;                             \
  for (int k = 0; k < 51; k++) out[GID * 64 + k] = out[GID * 64 + k] * 256 + bytes[k];

kernel void packed_structs(global uint *out, global uchar *in, global uchar *b, constant Packed *c, local float4 *l) {
  Packed own[3];
  ROUND_TRIP(own, ((uchar *)own))
  ROUND_TRIP(((local Packed *)(l + LID * 4)), ((local uchar *)(l + LID * 4)))
  ROUND_TRIP(((global Packed *)(b + GID * 64 + 1)), (b + GID * 64 + 1))
  out[GID * 64 + 60] = c[GID].word + c[GID + 1].wide / 7;
}

constant Padded padded[2] = {{true, (char3)(1, -2, 3), false, (float3)(4, 5, 6), -7}, {.off = true, .tail = 9}};

kernel void bools_and_triples(global int *out, global uint *in) {
  local Padded shared[4];
  Padded own[2] = {padded[GID & 1], padded[0]};
  own[in[GID] & 1].off = in[GID] & 6;
  own[in[GID] >> 1 & 1].point.yz += (float2)(GID, 1);
  own[1].small[GID % 3] = in[GID];
  shared[LID] = own[in[GID] >> 2 & 1];
  BARRIER;
  global Padded *kept = (global Padded *)(out + 256) + GID;
  kept->point.xyz = shared[3 - LID].point;
  Padded seen = shared[(LID + 1) % 4];
  out[GID] = seen.on + 2 * seen.off + 4 * seen.small.x + 64 * seen.small.z + seen.tail * (int)seen.point.z;
  // The fourth lane of a triple is padding.
  ((global int *)&kept->point)[3] = 0;
}

kernel void unions(global uint *out, global uint *in) {
  Views views = {.floats = {1.5f, GID, -0.0f, 3e38f}};
  uint x = in[GID];
  views.bytes[x & 15] = x >> 8;
  views.shorts[x >> 4 & 1].zw += (ushort2)(x, x >> 16);
  views.longs[x >> 5 & 1] -= x;
  for (int k = 0; k < 4; k++) out[GID * 4 + k] = as_uint(views.floats[k]);
}

// Neighbouring work-items write the bytes and halves of one word.
kernel void neighbouring_bytes(global uint *out, global uint *in) {
  local uint words[3];
  ((local uchar *)words)[LID] = in[GID];
  ((local ushort *)words)[2 + LID] = in[GID] >> 8;
  ((global uchar *)out)[64 + GID] = in[GID];
  ((global ushort *)out)[64 + GID] = in[GID];
  BARRIER;
  out[GID] = words[LID % 3];
}

kernel void atomics_through_casts(global uint *out, global uchar *a) {
  local float4 cell;
  local uint *counters = (local uint *)&cell;
  if (LID == 0) cell = 0;
  BARRIER;
  atomic_add(counters + (LID & 1), a[GID]);
  atomic_xor((global uint *)(a + 64), GID * 0x01020304);
  ((local uchar *)&cell)[8 + LID] = GID;
  BARRIER;
  out[GID] = as_uint(cell.x) + 3 * as_uint(cell.y) + as_uint(cell.z);
}

kernel void copies_of_any_length(global uchar *out, global uchar *a, global uchar *b, constant uchar *c, local uchar *l, Block s, uint n) {
  uchar own[203];
  uint size = c[GID] % 41, from = c[GID + 8] % 23, to = c[GID + 16] % 23;
  __builtin_memcpy(own, c + GID, 200 + n);
  __builtin_memmove(own + 4 * GID, own + 4, 171);
  __builtin_memset(own + from, GID, size);
  __builtin_memcpy(l + LID * 64, own + 1, 61 + n);
  __builtin_memmove(l + LID * 64 + to, l + LID * 64 + from, size);
  __builtin_memmove(a + GID * 64 + from, a + GID * 64 + to, size);
  __builtin_memcpy(b + GID * 64 + to, l + LID * 64 + 1, size);
  __builtin_memset(out + GID * 256, 0xa5, 255);
  __builtin_memcpy(out + GID * 256 + 1, own, 200 + n);
}

// The address says whether a wider access is allowed, so the table must really be as aligned as that.
constant uchar odd[3] = {1, 2, 3};
constant uchar text[23] = "the quick brown fox ran";

kernel void alignment_tests(global uint *out, global uint *in) {
  constant uchar *p = text + in[GID] % 5;
  uint sum = odd[in[GID] % 3];
  for (; (uintptr_t)p & 3; p++) sum += *p;
  uint word = *(constant uint *)p;
  out[GID] = (word == (p[0] | p[1] << 8 | p[2] << 16 | (uint)p[3] << 24)) + (sum > 0);
}

kernel void volatiles(global uint *out, volatile global uint *a) {
  volatile uchar own[4] = {1, 2, 3, 4};
  volatile local ushort shared[4];
  own[a[GID] & 3] += a[GID];
  shared[LID] = own[1] * 300;
  a[GID] = shared[LID];
  out[GID] = a[GID] + own[0];
}

// Mesa cancels a conversion to float against the conversion back.
kernel void rounding_through_float(global long *out, global long *in) {
  out[GID] = (long)(float)(in[GID] >> 3) + (long)(double)(in[GID] >> 1 | 1);
  out[8 + GID] = (int)(float)((int)in[GID] >> 1) + (ulong)(uint)(double)(float)((uint)in[GID] >> 1);
}
