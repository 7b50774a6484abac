// One kernel for each kind of control flow. Work-item `x` gets `data[x] == x`. programs.rs has the right values.
#define KERNEL(name) kernel void name(global uint *data)
#define X data[get_local_id(0)]

KERNEL(irreducible) {
    uint x = X, sum = 0;
    if (x & 1) goto odd;
even:
    sum = sum * 3 + 1;
    if (x-- == 0) goto done;
odd:
    sum ^= x;
    if (x-- != 0) goto even;
done:
    X = sum;
}

KERNEL(duff) {
    uint count = X + 1, rounds = (count + 3) / 4, next = 0, sum = 0;
    switch (count % 4) {
    case 0: do { sum = sum * 3 + next++;
    case 3:      sum = sum * 3 + next++;
    case 2:      sum = sum * 3 + next++;
    case 1:      sum = sum * 3 + next++;
            } while (--rounds);
    }
    X = sum;
}

KERNEL(far_exits) {
    uint x = X, sum = 0;
    for (uint i = 0; i < x; i++) {
        for (uint j = 0; j < x % 5; j++)
            for (uint k = 0; k < x % 7; k++) {
                sum += i + j * k;
                if (sum % 11 == 10) goto next;
                if (sum % 53 == 52) goto out;
                if (sum > 300) { X = ~sum; return; }
            }
        sum += 7;
    next:;
    }
    sum += 1000;
out:
    X = sum;
}

KERNEL(fall_through) {
    uint sum = X;
    for (uint i = 0, end = X; i < end; i++) {
        switch (sum % 6) {
        case 4: sum += 3;
        default: sum *= 5;
        case 0: sum ^= 9; break;
        case 2: sum += 1; continue;
        case 3: if (i & 1) break;
        case 1: sum += 10;
        }
        sum += i;
    }
    X = sum;
}

KERNEL(switch_widths) {
    uint x = X, sum = 0;
    switch ((char)(x * 16)) { case -128: sum += 1; case -16: sum += 2; break; case 112: sum = x; }
    switch ((ushort)(x << 12)) { case 0xF000: sum += 100; case 0x8000: sum += 200; break; case 0: sum += x; }
    switch ((long)(x % 4) * -0x100000000 + x / 16) {
    case 0: sum += 1000; break;
    case -0x100000000: sum += 2000;
    case -0xFFFFFFFFL: sum += 4000; break;
    case 1: sum *= 9;
    }
    X = sum;
}

KERNEL(endless_loops) {
    uint x = X;
    if (x == 1000) for (;;) {}
    if (x == 1001) for (;;) X += 1;
    for (uint steps = 0, n = x + 1;; steps++) {
        if (n == 1) { X = steps; return; }
        n = n & 1 ? 3 * n + 1 : n / 2;
    }
}

__attribute__((noinline, noreturn)) static void never(global uint *data) { for (;;) data[0]++; }

KERNEL(unreachable) {
    uint x = X;
    for (uint i = 0, end = X; i < end; i++)
        switch (i % 3) {
        case 0: x += 5; break;
        case 1: if (x == 0) never(data); x *= 2; break;
        case 2: if (x == 0) __builtin_trap(); x ^= 1; break;
        default: __builtin_unreachable();
        }
    X = x;
}

// Rotates the values until the first work-item holds 5. Paths part before each barrier.
KERNEL(barrier_loop) {
    local uint shared[32];
    uint id = get_local_id(0), x = X, skipped = 0;
    for (uint round = 0; round < 100; round++) {
        for (uint i = 0; i < id; i++)
            if (i == x) goto store;
        skipped++;
    store:
        shared[id] = x;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (shared[0] == 5) break;
        if (shared[0] == 77) return;
        x = shared[(id + 1) % 32];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (x & 1) continue;
        skipped += 100;
    }
    X = x + 1000 * skipped;
}

kernel void add(global uint *data, uint amount) {
    if (X % 3 == 0) return;
    X += amount;
}

KERNEL(kernel_calls) {
    add(data, 1);
    if (X & 1) add(data, 100);
}

__attribute__((noinline)) static uint reversed(local uint *shared, uint x) {
    shared[get_local_id(0)] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = shared[31 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return x;
}

__attribute__((noinline)) static uint least_factor(uint n, uint *tries) {
    for (uint i = 2; i < n; i++, ++*tries)
        if (n % i == 0) return i;
    return n;
}

KERNEL(kept_calls) {
    local uint shared[32];
    uint tries = 0, factor = reversed(shared, least_factor(X, &tries));
    X = factor + 100 * tries;
}

// Lanes leave a loop in different rounds, by two exits, and all meet after it.
KERNEL(reconvergence) {
    uint x = X, i = 0;
    for (;; i++) {
        if (i == x) break;
        if (i == 5 && x % 2) { i = 50; break; }
    }
    X = sub_group_reduce_add(1u) / get_sub_group_size() * (i + 1);
}
