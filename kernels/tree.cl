// Sorts each row of a table through a binary search tree, written as one would in C: nodes that point to
// nodes, a pointer to the link to fill in, and a stack of pointers. Vulkan has none of these.
#define ROW 8

typedef struct Node {
  global const int *key;
  struct Node *smaller, *larger;
} Node;

static void insert(Node **link, Node *node) {
  while (*link)
    link = *node->key < *(*link)->key ? &(*link)->smaller : &(*link)->larger;
  *link = node;
}

kernel void tree_sort(global const int *rows, global int *sorted) {
  rows += ROW * get_global_id(0);
  sorted += ROW * get_global_id(0);

  Node nodes[ROW], *node = 0;
  for (int i = 0; i < ROW; i++) {
    nodes[i] = (Node){rows + i, 0, 0};
    insert(&node, &nodes[i]);
  }

  Node *stack[ROW], **top = stack;
  while (node || top != stack) {
    for (; node; node = node->smaller)
      *top++ = node;
    node = *--top;
    *sorted++ = *node->key;
    node = node->larger;
  }
}
