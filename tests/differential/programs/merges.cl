// Pointers that can lead to several objects, and pointers that pass through memory and integers.

typedef struct Node { struct Node *next; uint value; } Node;

// The list has nodes in private, local and global memory.
global Node far_nodes[8];

kernel void linked_list(global uint *out, global uint *in) {
  local Node shared[4];
  Node first, rest[2];
  Node *nodes[] = {&first, &rest[0], &shared[LID], &far_nodes[GID], &rest[1]}, *head = 0;
  for (int k = 0; k < 5; k++) {
    Node **link = &head;
    nodes[k]->value = in[GID * 5 + k];
    while (*link && (*link)->value < nodes[k]->value) link = &(*link)->next;
    nodes[k]->next = *link;
    *link = nodes[k];
  }
  for (Node *node = head; node; node = node->next) out[GID] = out[GID] * 31 + node->value;
}

kernel void xor_list(global uint *out, global uint *in) {
  struct Link { uintptr_t both; uint value; } x = {0, in[GID]}, y = {0, 2}, z = {0, 3};
  x.both = (uintptr_t)&y, y.both = (uintptr_t)&x ^ (uintptr_t)&z, z.both = (uintptr_t)&y;
  for (uintptr_t last = 0, at = (uintptr_t)(in[GID] & 1 ? &x : &z); at;) {
    out[GID] = out[GID] * 7 + ((struct Link *)at)->value;
    uintptr_t next = ((struct Link *)at)->both ^ last;
    last = at, at = next;
  }
}

typedef struct Word { constant char *text; constant struct Word *next; } Word;
extern constant Word words[3];
constant Word words[3] = {{"zero", &words[2]}, {"one" + 1, 0}, {"two", &words[1]}};

kernel void constant_tables(global uint *out, global uint *in) {
  for (constant Word *word = &words[in[GID] % 3]; word; word = word->next)
    for (constant char *letter = word->text; *letter; letter++) out[GID] = out[GID] * 3 + *letter;
}

// A table of more than a few objects becomes one object with them.
constant char *constant digits[] = {"zero", "one", "two", "three", "four", "five", "six", "seven"};
global short ones[3] = {1, 1, 1}, twos[2] = {2, 2}, three = 3, four = 4;
global long five = 5;
global void *global numbers[] = {ones + 2, twos, &three, &four, &five};

kernel void long_tables(global uint *out, global uint *in) {
  for (constant char *letter = digits[in[GID] % 8]; *letter; letter++) out[GID] = out[GID] * 3 + *letter;
  out[8 + GID] = *(global short *)numbers[in[GID] % 5] + (numbers[in[GID] % 5] == &three);
}

#ifdef HOST
#define SPACE_OF(p) (1 << kind)
#else
#define SPACE_OF(p) ((to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0))
#endif

static NOINLINE uint bump(uint *p, uint kind) { return ++p[-1] + 1000 * SPACE_OF(p); }

kernel void generic_pointers(global uint *out, global uint *in) {
  local uint shared[4];
  uint own[2] = {5, 6}, kind = in[GID] % 3;
  shared[LID] = 7;
  uint *choices[] = {&in[GID] + 1, &shared[LID] + 1, own + 1};
  out[GID] = bump(choices[kind], kind) + bump(own + 2, 2) + own[0] * shared[LID];
}

kernel void comparisons(global uint *out, global uint *in, global uint *b) {
  uint x[4], y[4], bits = in[GID];
  uint *p = (bits & 1 ? x : y) + (bits >> 1 & 3), *none = bits & 8 ? p : 0;
  global uint *q = b + 40 - (bits >> 4 & 31), *r = b + 24;
  int facts[] = {p == x + 1, p != y + 2, !none, none == p, q < r, q >= r, q - r, (char *)q - (char *)r, q[-9]};
  for (int k = 0; k < 9; k++) out[GID * 9 + k] = facts[k];
}

// The helper sees no pointer: it moves the words of one.
typedef struct { global uint *p; uint more[3]; } Holder;
global Holder held[8], moved[8];

static NOINLINE void move_words(uint at) { moved[at] = held[at]; }
static NOINLINE void stash(uint at, uintptr_t address) { *(global uintptr_t *)&moved[at] = address; }

kernel void pointers_as_words(global uint *out, global uint *in) {
  held[GID].p = in + GID;
  move_words(GID);
  out[GID] = *moved[GID].p;
}

kernel void pointers_as_numbers(global uint *out, global uint *in) {
  stash(GID, (uintptr_t)(in + GID));
  out[GID] = *moved[GID].p;
}

global uint primes[4] = {2, 3, 5, 7};
global uint *global favourites[2] = {primes + 3, primes + 1};

static uint next_ticket(void) {
  static global uint tickets[8] = {10, 20};
  return tickets[GID]++;
}

kernel void program_scope(global uint *out, global uint *in) {
  next_ticket();
  out[GID] = favourites[in[GID] & 1][-1] + 100 * next_ticket();
}

static NOINLINE Block changed(Block copy, uint at) {
  ((uchar *)&copy)[at & 63] = 0;
  return copy;
}

kernel void by_value(global uint *out, global uint *in, global uint *b, constant uint *c, local uint *l, Block s) {
  Block other = changed(s, in[GID]);
  s.words[GID] += 1;
  for (int k = 0; k < 16; k++) out[GID * 16 + k] = (k & 1 ? &s : &other)->words[k] - s.words[15 - k] / 2;
}

// Clang takes this idiom for a cast from an integer.
kernel void null_plus_address(global uint *out, global uint *in) {
  out[GID] = *(global uint *)((global char *)0 + (uintptr_t)(in + GID));
}

kernel void blocks(global uint *out, global uint *in) {
  uint bias = in[GID];
  uint (^const twice)(uint) = ^(uint x) { return 2 * x; };
  uint (^const biased)(uint) = ^(uint x) { return x + bias + in[1]; };
  out[GID] = twice(biased(GID));
}

kernel void sentinels_and_tags(global uint *out, global uint *in) {
  uint x = 1, y = 2, *table[] = {&x, 0, &y, (uint *)-4}, *p = table[in[GID] % 4];
  uintptr_t tagged = (uintptr_t)(in[GID] & 4 ? &x : &y) | (in[GID] >> 4 & 3);
  out[GID] = (p == (uint *)-4 ? 8 : p ? *p : 9) + 10 * *(uint *)(tagged & ~(uintptr_t)3) + 100 * (tagged & 3);
}

kernel void bump_allocator(global uint *out, global uint *in, global uint *b, constant uint *c, local uchar *l) {
  local ushort *shorts = (local ushort *)(l + LID * 64);
  local ulong *longs = (local ulong *)((uintptr_t)(shorts + 1 + in[GID] % 5) + 7 & ~(uintptr_t)7);
  local ushort *local *slot = (local ushort *local *)(longs + 2);
  *slot = shorts, *shorts = 7, longs[1] = in[GID];
  BARRIER;
  out[GID] = **slot + longs[1] + ((local uchar *)slot - l);
}
