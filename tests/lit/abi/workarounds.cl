// Each driver workaround removes the construct that it names, and the values stay right.
// DEFINE: %{hacks} = -hack-scf -hack-mul-extended -hack-undef -hack-clamp-width -hack-phis -hack-inserts \
// DEFINE:   -hack-block-order -hack-initializers -hack-convert-to-float -decorate-nonuniform
// DEFINE: %{run} = %vulcl run %t.spv int=-7 int=0x40000001 'int[12] -> 1,-2,1073741823,-7,7,-128,-32768,-1,1073741824,-1,-7,-3'
// RUN: %compile --compat=clspv %s -o %t.spv -w && spirv-dis %t.spv | FileCheck %s --check-prefix=PLAIN
// RUN: %compile --compat=clspv %s -o %t.spv -w %{hacks} && spirv-dis %t.spv > %t.txt
// RUN: not grep -E 'Op[SU]MulExtended|OpS(Less|Greater)Than|OpUndef' %t.txt
// RUN: not grep -E 'Op(Phi|CompositeInsert) %%_struct|OpExtInst %%u(char|short) .* [SU]Clamp|VariablePointers' %t.txt
// RUN: %{run}

typedef struct { int low, high; } range;

kernel void k(int a, int b, global int *out) {
  out[0] = a < b;
  out[1] = mul_hi(a, b);
  out[2] = mul_hi((uint)a, (uint)b);
  out[3] = min(a, b);
  out[4] = abs(a);
  out[5] = add_sat((char)a, (char)(a * 18));
  out[6] = mad_sat((short)a, (short)(a * -4000), (short)a);
  out[7] = mul_hi((long)a, (long)b);
  out[8] = (int)(float)b;
  out[9] = convert_char_sat(a) / 4;
  range r;
  for (int i = a; i < b % 4; i += 4) r = (range){a, i};
  out[10] = r.low;
  out[11] = r.high;
}
// PLAIN-DAG: OpSLessThan
// PLAIN-DAG: OpSMulExtended
// PLAIN-DAG: OpUMulExtended
