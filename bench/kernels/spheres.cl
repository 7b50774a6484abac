// Finds the leaves of a tree of spheres that hold a point: structs, and a stack in private memory.
typedef struct { int x, y, z, radius; } Sphere;

static bool holds(global const Sphere *sphere, int4 point) {
    int3 d = point.xyz - (int3)(sphere->x, sphere->y, sphere->z);
    return d.x * d.x + d.y * d.y + d.z * d.z < sphere->radius * sphere->radius;
}

kernel void spheres(global const Sphere *tree, uint first_leaf, global const int4 *points, global uint *sums) {
    int4 point = points[get_global_id(0)];
    uint stack[16], count = 0, sum = 0;
    stack[count++] = 1;
    while (count > 0) {
        uint node = stack[--count];
        if (!holds(tree + node, point)) continue;
        sum += node;
        if (node < first_leaf) {
            stack[count++] = 2 * node;
            stack[count++] = 2 * node + 1;
        }
    }
    sums[get_global_id(0)] = sum;
}
