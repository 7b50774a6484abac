// Loops that are unrolled in full or in part, and the accesses that are merged afterwards.

constant ushort primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

kernel void tables(global uint *out, global uint *a) {
  uint sum = 0;
  for (int row = 1; row >= 0; row--)
    for (uchar column = 254; column != 2; column++)
      if (a[GID] >> (column & 7) & 1) sum = sum * 31 + primes[4 * row + (uchar)(column + 2)];
  for (uint step = 4; step; step /= 2) sum ^= ((constant uchar *)primes)[2 * step] << step;
  out[GID] = sum;
}

// Each count leaves another number of passes over, whether the test comes first, last or between.
#define WALKS(count) \
  for (int i = 0; i < count; i++) sum = sum * 3 + mine[i]; \
  at = 0; \
  do sum = sum * 5 + mine[at]; while (++at < count); \
  for (at = 15;; at--) { \
    last = mine[at]; \
    if (at == 16 - count) break; \
    sum = sum * 7 + last; \
  } \
  sum += last + at;

kernel void remainders(global uint *out, global uint *a) {
  global uint *mine = a + 16 * GID;
  uint sum = 0, at, last;
  WALKS(1) WALKS(2) WALKS(4) WALKS(9) WALKS(14) WALKS(15) WALKS(16)
  out[GID] = sum;
}

kernel void bytes(global uint *restrict out, global uchar *restrict a, global uchar *restrict b) {
  for (int i = 3; i < 61; i++) b[64 * GID + i] = a[64 * GID + i] + i;
  out[GID] = b[64 * GID + 60];
}

// Each pass reads what the one before it wrote.
kernel void chain_aliased(global uint *out, global uint *a, global uint *b) {
  for (int i = 0; i < 12; i++) b[16 * GID + i + 1] += a[16 * GID + i];
  out[GID] = a[16 * GID + 12];
}

// Indices that wrap on their way, in 8 and in 32 bits, are not neighbours just because their terms are.
kernel void wrapping(global uint *out, global uint *a) {
  uint huge = a[0] | 0xfffffffcu, sum = 0;
  uchar small = 252 + (a[1] & 0);
  for (uint i = 0; i < 8; i++) sum = sum * 3 + a[(huge & ~3u) + 4 + i];
  for (uint i = 0; i < 8; i++) sum = sum * 5 + ((global uchar *)a)[(uchar)(small + i)];
  out[GID] = sum;
}

kernel void never_entered(global uint *out, global uint *a) {
  uint sum = 1;
  for (int i = 0; i < 0; i++) sum += a[i];
  for (int i = 0; i < 1; i++)
    for (uint j = 0; j < (a[GID] & 3); j++) sum += a[j];
  out[GID] = sum;
}
