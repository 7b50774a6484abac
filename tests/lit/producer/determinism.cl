// The same input gives the same bytes, wherever the allocator puts LLVM's objects.
// DEFINE: %{again} = env MALLOC_TOP_PAD_=1234567 MALLOC_MMAP_THRESHOLD_=4096 %vulcl
// RUN: %compile -cl-std=CL3.0 %s -o %t.1.spv && %{again} -cl-std=CL3.0 %s -o %t.2.spv && cmp %t.1.spv %t.2.spv
// RUN: %compile -cl-std=CL3.0 -g -O0 %s -o %t.1.spv && %{again} -cl-std=CL3.0 -g -O0 %s -o %t.2.spv && cmp %t.1.spv %t.2.spv

typedef struct Node { struct Node *next; int value; } Node;
constant float weights[5] = {1, 4, 6, 4, 1};
constant sampler_t nearest = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
global int calls;

__attribute__((noinline)) int sum(const int *p, int n) {
  int total = 0;
  while (n--) total += *p++;
  return total;
}

kernel void pointers(global int *a, global int *b, local int *c, int n) {
  Node nodes[3] = {{nodes + 1, a[0]}, {nodes + 2, b[0]}, {0, c[0]}};
  if (n & 1) goto inside;
  for (Node *node = nodes; n > 4; n--) {
    a[n] = node->value;
    node = node->next ? node->next : nodes;
  inside:
    b[n] = sum(n & 2 ? a : b, n) + sum(c, n);
  }
  printf("%d %s\n", atomic_inc(&calls), n ? "some" : "none");
}

kernel void math(read_only image3d_t in, global float8 *out, long n) {
  out[n] = sin(out[n / 3]) * pow(weights[n % 5], read_imagef(in, nearest, (int4)n).x);
}
