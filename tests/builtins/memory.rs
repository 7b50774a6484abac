//! Atomics under contention, vector loads and stores, and the address space functions.

const ITEMS: u64 = 4096;

/// Runs `body` in 64 groups of 64 work-items, on `outputs` zeroed words.
fn contend(body: &str, options: &str, outputs: usize) -> Vec<u64> {
    let source = format!(
        "kernel void test(global const ulong *in, global ulong *out) {{ uint i = get_global_id(0); {body} }}"
    );
    crate::run(&source, options, [ITEMS as usize, 1], [64, 1], &[0], outputs)
}

#[test]
fn legacy_atomics_lose_no_update() {
    let body = "
        #define AT(T, n) ((volatile global T *)(out + n))
        atomic_add(AT(uint, 0), i);
        atomic_dec(AT(int, 1));
        atomic_min(AT(int, 2), 100 - (int)i);
        atomic_max(AT(uint, 3), i << 20);
        atomic_or(AT(uint, 4), 1u << i % 29);
        atom_xor(AT(uint, 5), i + 1);
        atom_add(AT(ulong, 6), (ulong)i << 30);
        atom_min(AT(long, 7), -(long)i << 32);
        for (uint seen = 0, wanted = 1; seen != wanted;) {
            wanted = seen;
            seen = atomic_cmpxchg(AT(uint, 8), wanted, wanted + 3);
        }
        // Every value that is put in comes out, but for the one left behind.
        atomic_add(AT(uint, 9), (uint)atomic_xchg(AT(float, 10), (float)i));

        local uint count;
        if (get_local_id(0) == 0) count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_add(AT(uint, 11), atomic_inc(&count));";
    let out = contend(body, "", 12);
    let sum = ITEMS * (ITEMS - 1) / 2;
    let [down, least] = [-4096_i32, 100 - 4095].map(|value| u64::from(value as u32));
    let expected =
        [sum, down, least, 4095 << 20, (1 << 29) - 1, ITEMS, sum << 30, (-4095_i64 << 32) as u64, 3 * ITEMS];
    assert_eq!(out[..9], expected);
    assert_eq!(out[9] + f32::from_bits(out[10] as u32) as u64, sum);
    assert_eq!(out[11], 64 * (64 * 63 / 2));
}

#[test]
fn c11_and_float_atomics_lose_no_update() {
    if crate::common::skip_on_old_driver("compare-exchange loops that run to their end") {
        return;
    }
    let body = "
        #define AT(T, n) ((volatile global atomic_##T *)(out + n))
        atomic_fetch_add(AT(float, 0), 0.5f);
        atomic_fetch_sub_explicit(AT(double, 1), 0.25, memory_order_relaxed, memory_scope_device);
        atomic_fetch_min(AT(float, 2), -(float)i);
        atomic_fetch_max_explicit(AT(double, 3), (double)i, (memory_order)in[0]);
        ulong seen = atomic_load_explicit(AT(ulong, 4), memory_order_acquire);
        while (!atomic_compare_exchange_weak_explicit(AT(ulong, 4), &seen, seen + (1ul << 32),
                                                      memory_order_release, memory_order_relaxed)) {}
        atomic_fetch_add(AT(int, 5), !atomic_flag_test_and_set(AT(flag, 6)));

        local atomic_float total;
        if (get_local_id(0) == 0) atomic_init(&total, 1.0f);
        work_group_barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_add_explicit(&total, 2.0f, memory_order_acq_rel, memory_scope_work_group);
        work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
        atomic_store(AT(float, 7), atomic_load(&total));";
    let float = |value: f32| u64::from(value.to_bits());
    let expected = [
        float(2048.0),
        (-1024_f64).to_bits(),
        float(-4095.0),
        4095_f64.to_bits(),
        ITEMS << 32,
        1,
        1,
        float(129.0),
    ];
    assert_eq!(contend(body, "-cl-std=CL3.0", 8), expected);
    assert_eq!(contend(body, &format!("-cl-std=CL3.0 {}", crate::EMULATED), 8), expected);
}

#[test]
fn vectors_of_three_are_packed_unless_aligned() {
    let source = "kernel void test(global const ushort *in, global ushort *out) {
        size_t one = get_global_size(0);
        vstore3(vload3(one, in + 1), one, out);
        vstore_half3(vloada_half3(one, (global const half *)in), 3 * one, (global half *)out);
        vstorea_half3(vload_half3(one, (global const half *)in), 3 * one, (global half *)out);
    }";
    let words = |shorts: &[u16]| -> Vec<u64> {
        shorts
            .chunks(4)
            .map(|four| four.iter().rev().fold(0, |word, &one| word << 16 | u64::from(one)))
            .collect()
    };
    let x: Vec<u16> = (0x3c00..0x3c08).collect();
    let expected = [0, 0, 0, x[4], x[5], x[6], 0, 0, 0, x[4], x[5], x[6], x[3], x[4], x[5], 0];
    for options in ["", "-arch=spir64", "-cl-std=CLC++"] {
        assert_eq!(crate::run(source, options, [1, 1], [1, 1], &words(&x), 4), words(&expected), "{options}");
    }
}

#[test]
fn generic_pointers_know_their_space() {
    let source = "kernel void test(global const ulong *in, global ulong *out) {
        local ulong shared;
        ulong own, i = get_global_id(0);
        ulong *p = i == 0 ? (ulong *)out : i == 1 ? (ulong *)&shared : &own;
        out[i] = (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0);
        if (i < 2) out[3 + i] = get_fence(p);
    }";
    assert_eq!(crate::run(source, "-cl-std=CL2.0", [3, 1], [3, 1], &[0], 5), [1, 2, 4, 2, 1]);
}

#[test]
fn a_programs_own_definition_wins_but_not_inside_the_library() {
    let source = "
        __attribute__((overloadable)) float fabs(float x) { return 7; }
        kernel void test(global const ulong *in, global ulong *out) {
            float x = -(float)in[0];
            out[0] = fabs(x);
            out[1] = length(x);
        }";
    assert_eq!(crate::run(source, "", [1, 1], [1, 1], &[3], 2), [7, 3]);
}
