// A large helper that switches on a member of a private context is inlined, so the driver sees one case of it.
// RUN: %disasm %s | FileCheck %s --implicit-check-not=OpSwitch --implicit-check-not=OpFunctionCall
typedef struct { uint length, state; } Context;

#define X4(code) code code code code
#define MIX(n) X4(X4(context->state = context->state * n ^ context->state >> 7;))
#define CASE(n) case n: MIX(n) break;
#define CASES(n) CASE(n##1) CASE(n##2) CASE(n##3) CASE(n##4) CASE(n##5) CASE(n##6) CASE(n##7) CASE(n##8)

static void absorb(Context *context) {
  switch (context->length++) { CASES(1) CASES(2) CASES(3) }
}

kernel void hash(global uint *x) {
  Context context = {11, x[0]};
  X4(X4(absorb(&context); x[context.length] = context.state;))
}
// CHECK: OpIMul {{.*}} %uint_11
// CHECK: OpIMul {{.*}} %uint_26
