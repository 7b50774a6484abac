// What every program of the differential tests may use.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define NOINLINE __attribute__((noinline))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define PACKED __attribute__((packed))
#define GID ((uint)get_global_id(0))
#define LID ((uint)get_local_id(0))
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef struct { uint words[16]; } ALIGNED(16) Block;

// An integer that depends on a float, whatever its bits are.
static int tame_float(float x) { return x > 1.0f && x < 1e9f ? (int)x : x < -1.0f; }
static int tame_double(double x) { return x > 1.0 && x < 1e9 ? (int)x : x < -1.0; }

#ifdef HOST
#define atomic_add __sync_fetch_and_add
#define atomic_sub __sync_fetch_and_sub
#define atomic_or __sync_fetch_and_or
#define atomic_xor __sync_fetch_and_xor
#define atomic_xchg __sync_swap
#define atomic_cmpxchg __sync_val_compare_and_swap
#endif
