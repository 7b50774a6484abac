; LLVM's intrinsics and atomic instructions.

target triple = "spir-unknown-unknown"

declare i32 @_Z13get_global_idj(i32)

; Each work-item has 256 bytes of `out`, and 64 of the input.
define internal ptr addrspace(1) @slice(ptr addrspace(1) %buffer, i32 %size) {
  %id = call i32 @_Z13get_global_idj(i32 0)
  %start = mul i32 %id, %size
  %slice = getelementptr i8, ptr addrspace(1) %buffer, i32 %start
  ret ptr addrspace(1) %slice
}

define spir_kernel void @integers(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %a8.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %a8 = load <4 x i8>, ptr addrspace(1) %a8.at, align 4
  %b8.at = getelementptr i8, ptr addrspace(1) %in, i32 4
  %b8 = load <4 x i8>, ptr addrspace(1) %b8.at, align 4
  %a16.at = getelementptr i8, ptr addrspace(1) %in, i32 8
  %a16 = load i16, ptr addrspace(1) %a16.at, align 4
  %b16.at = getelementptr i8, ptr addrspace(1) %in, i32 12
  %b16 = load i16, ptr addrspace(1) %b16.at, align 4
  %a24.at = getelementptr i8, ptr addrspace(1) %in, i32 16
  %a24 = load i24, ptr addrspace(1) %a24.at, align 4
  %b24.at = getelementptr i8, ptr addrspace(1) %in, i32 20
  %b24 = load i24, ptr addrspace(1) %b24.at, align 4
  %a32.at = getelementptr i8, ptr addrspace(1) %in, i32 24
  %a32 = load i32, ptr addrspace(1) %a32.at, align 4
  %b32.at = getelementptr i8, ptr addrspace(1) %in, i32 28
  %b32 = load i32, ptr addrspace(1) %b32.at, align 4
  %a64.at = getelementptr i8, ptr addrspace(1) %in, i32 32
  %a64 = load i64, ptr addrspace(1) %a64.at, align 4
  %b64.at = getelementptr i8, ptr addrspace(1) %in, i32 40
  %b64 = load i64, ptr addrspace(1) %b64.at, align 4
  %r0 = call <4 x i8> @llvm.sadd.sat.v4i8(<4 x i8> %a8, <4 x i8> %b8)
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store <4 x i8> %r0, ptr addrspace(1) %at0, align 4
  %r1 = call i16 @llvm.usub.sat.i16(i16 %a16, i16 %b16)
  %at4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  store i16 %r1, ptr addrspace(1) %at4, align 4
  %r2 = call i24 @llvm.uadd.sat.i24(i24 %a24, i24 %b24)
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  store i24 %r2, ptr addrspace(1) %at8, align 4
  %r3 = call i64 @llvm.ssub.sat.i64(i64 %a64, i64 %b64)
  %at12 = getelementptr i8, ptr addrspace(1) %out, i32 12
  store i64 %r3, ptr addrspace(1) %at12, align 4
  %r4 = call i32 @llvm.sshl.sat.i32(i32 %a32, i32 1)
  %at20 = getelementptr i8, ptr addrspace(1) %out, i32 20
  store i32 %r4, ptr addrspace(1) %at20, align 4
  %r5 = call <4 x i8> @llvm.fshl.v4i8(<4 x i8> %a8, <4 x i8> %b8, <4 x i8> %b8)
  %at24 = getelementptr i8, ptr addrspace(1) %out, i32 24
  store <4 x i8> %r5, ptr addrspace(1) %at24, align 4
  %r6 = call i24 @llvm.fshr.i24(i24 %a24, i24 %b24, i24 %a24)
  %at28 = getelementptr i8, ptr addrspace(1) %out, i32 28
  store i24 %r6, ptr addrspace(1) %at28, align 4
  %r7 = call i64 @llvm.fshl.i64(i64 %a64, i64 %b64, i64 %b64)
  %at32 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store i64 %r7, ptr addrspace(1) %at32, align 4
  %r8 = call i24 @llvm.smin.i24(i24 %a24, i24 %b24)
  %at40 = getelementptr i8, ptr addrspace(1) %out, i32 40
  store i24 %r8, ptr addrspace(1) %at40, align 4
  %r9 = call i64 @llvm.umax.i64(i64 %a64, i64 %b64)
  %at44 = getelementptr i8, ptr addrspace(1) %out, i32 44
  store i64 %r9, ptr addrspace(1) %at44, align 4
  %r10 = call <4 x i8> @llvm.abs.v4i8(<4 x i8> %a8, i1 false)
  %at52 = getelementptr i8, ptr addrspace(1) %out, i32 52
  store <4 x i8> %r10, ptr addrspace(1) %at52, align 4
  %r11 = call i32 @llvm.scmp.i32.i16(i16 %a16, i16 %b16)
  %at56 = getelementptr i8, ptr addrspace(1) %out, i32 56
  store i32 %r11, ptr addrspace(1) %at56, align 4
  %r12 = call i24 @llvm.ctlz.i24(i24 %a24, i1 false)
  %at60 = getelementptr i8, ptr addrspace(1) %out, i32 60
  store i24 %r12, ptr addrspace(1) %at60, align 4
  %r13 = call <4 x i8> @llvm.cttz.v4i8(<4 x i8> %a8, i1 false)
  %at64 = getelementptr i8, ptr addrspace(1) %out, i32 64
  store <4 x i8> %r13, ptr addrspace(1) %at64, align 4
  %r14 = call i64 @llvm.ctpop.i64(i64 %a64)
  %at68 = getelementptr i8, ptr addrspace(1) %out, i32 68
  store i64 %r14, ptr addrspace(1) %at68, align 4
  %r15 = call i64 @llvm.bswap.i64(i64 %a64)
  %at76 = getelementptr i8, ptr addrspace(1) %out, i32 76
  store i64 %r15, ptr addrspace(1) %at76, align 4
  %r16 = call i24 @llvm.bitreverse.i24(i24 %a24)
  %at84 = getelementptr i8, ptr addrspace(1) %out, i32 84
  store i24 %r16, ptr addrspace(1) %at84, align 4
  %r17 = call i8 @llvm.vector.reduce.mul.v4i8(<4 x i8> %a8)
  %at88 = getelementptr i8, ptr addrspace(1) %out, i32 88
  store i8 %r17, ptr addrspace(1) %at88, align 4
  %r18 = call i8 @llvm.vector.reduce.smax.v4i8(<4 x i8> %a8)
  %at92 = getelementptr i8, ptr addrspace(1) %out, i32 92
  store i8 %r18, ptr addrspace(1) %at92, align 4
  %r19 = call i8 @llvm.vector.reduce.umin.v4i8(<4 x i8> %b8)
  %at96 = getelementptr i8, ptr addrspace(1) %out, i32 96
  store i8 %r19, ptr addrspace(1) %at96, align 4
  ret void
}

define spir_kernel void @overflows(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %a8.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %a8 = load <4 x i8>, ptr addrspace(1) %a8.at, align 4
  %b8.at = getelementptr i8, ptr addrspace(1) %in, i32 4
  %b8 = load <4 x i8>, ptr addrspace(1) %b8.at, align 4
  %a16.at = getelementptr i8, ptr addrspace(1) %in, i32 8
  %a16 = load i16, ptr addrspace(1) %a16.at, align 4
  %b16.at = getelementptr i8, ptr addrspace(1) %in, i32 12
  %b16 = load i16, ptr addrspace(1) %b16.at, align 4
  %a24.at = getelementptr i8, ptr addrspace(1) %in, i32 16
  %a24 = load i24, ptr addrspace(1) %a24.at, align 4
  %b24.at = getelementptr i8, ptr addrspace(1) %in, i32 20
  %b24 = load i24, ptr addrspace(1) %b24.at, align 4
  %a32.at = getelementptr i8, ptr addrspace(1) %in, i32 24
  %a32 = load i32, ptr addrspace(1) %a32.at, align 4
  %b32.at = getelementptr i8, ptr addrspace(1) %in, i32 28
  %b32 = load i32, ptr addrspace(1) %b32.at, align 4
  %a64.at = getelementptr i8, ptr addrspace(1) %in, i32 32
  %a64 = load i64, ptr addrspace(1) %a64.at, align 4
  %b64.at = getelementptr i8, ptr addrspace(1) %in, i32 40
  %b64 = load i64, ptr addrspace(1) %b64.at, align 4
  %sadd = call { i16, i1 } @llvm.sadd.with.overflow.i16(i16 %a16, i16 %b16)
  %sadd.value = extractvalue { i16, i1 } %sadd, 0
  %sadd.flag = extractvalue { i16, i1 } %sadd, 1
  %sadd.word = zext i1 %sadd.flag to i32
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store i16 %sadd.value, ptr addrspace(1) %at0, align 4
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  store i32 %sadd.word, ptr addrspace(1) %at8, align 4
  %uadd = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a64, i64 %b64)
  %uadd.value = extractvalue { i64, i1 } %uadd, 0
  %uadd.flag = extractvalue { i64, i1 } %uadd, 1
  %uadd.word = zext i1 %uadd.flag to i32
  %at12 = getelementptr i8, ptr addrspace(1) %out, i32 12
  store i64 %uadd.value, ptr addrspace(1) %at12, align 4
  %at20 = getelementptr i8, ptr addrspace(1) %out, i32 20
  store i32 %uadd.word, ptr addrspace(1) %at20, align 4
  %ssub = call { i24, i1 } @llvm.ssub.with.overflow.i24(i24 %a24, i24 %b24)
  %ssub.value = extractvalue { i24, i1 } %ssub, 0
  %ssub.flag = extractvalue { i24, i1 } %ssub, 1
  %ssub.word = zext i1 %ssub.flag to i32
  %at24 = getelementptr i8, ptr addrspace(1) %out, i32 24
  store i24 %ssub.value, ptr addrspace(1) %at24, align 4
  %at32 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store i32 %ssub.word, ptr addrspace(1) %at32, align 4
  %usub = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %a32, i32 %b32)
  %usub.value = extractvalue { i32, i1 } %usub, 0
  %usub.flag = extractvalue { i32, i1 } %usub, 1
  %usub.word = zext i1 %usub.flag to i32
  %at36 = getelementptr i8, ptr addrspace(1) %out, i32 36
  store i32 %usub.value, ptr addrspace(1) %at36, align 4
  %at44 = getelementptr i8, ptr addrspace(1) %out, i32 44
  store i32 %usub.word, ptr addrspace(1) %at44, align 4
  %smul = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %a64, i64 2)
  %smul.value = extractvalue { i64, i1 } %smul, 0
  %smul.flag = extractvalue { i64, i1 } %smul, 1
  %smul.word = zext i1 %smul.flag to i32
  %at48 = getelementptr i8, ptr addrspace(1) %out, i32 48
  store i64 %smul.value, ptr addrspace(1) %at48, align 4
  %at56 = getelementptr i8, ptr addrspace(1) %out, i32 56
  store i32 %smul.word, ptr addrspace(1) %at56, align 4
  %umul = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %a32, i32 3)
  %umul.value = extractvalue { i32, i1 } %umul, 0
  %umul.flag = extractvalue { i32, i1 } %umul, 1
  %umul.word = zext i1 %umul.flag to i32
  %at60 = getelementptr i8, ptr addrspace(1) %out, i32 60
  store i32 %umul.value, ptr addrspace(1) %at60, align 4
  %at68 = getelementptr i8, ptr addrspace(1) %out, i32 68
  store i32 %umul.word, ptr addrspace(1) %at68, align 4
  ret void
}

define spir_kernel void @floats(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %raw.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %raw = load <4 x i32>, ptr addrspace(1) %raw.at, align 4
  %sparse = and <4 x i32> %raw, <i32 u0xff800000, i32 u0x80000001, i32 -1, i32 u0xc0000000>
  %bits = or <4 x i32> %sparse, <i32 u0x7f000000, i32 0, i32 u0x7f000000, i32 0>
  %x = bitcast <4 x i32> %bits to <4 x float>
  %unusual = call <4 x i1> @llvm.is.fpclass.v4f32(<4 x float> %x, i32 151)
  %unusual.words = sext <4 x i1> %unusual to <4 x i32>
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store <4 x i32> %unusual.words, ptr addrspace(1) %at0, align 4
  %positive = call <4 x i1> @llvm.is.fpclass.v4f32(<4 x float> %x, i32 960)
  %positive.words = sext <4 x i1> %positive to <4 x i32>
  %at16 = getelementptr i8, ptr addrspace(1) %out, i32 16
  store <4 x i32> %positive.words, ptr addrspace(1) %at16, align 4
  %clamped = call <4 x i16> @llvm.fptosi.sat.v4i16.v4f32(<4 x float> %x)
  %at32 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store <4 x i16> %clamped, ptr addrspace(1) %at32, align 4
  %small.at = getelementptr i8, ptr addrspace(1) %in, i32 16
  %small = load <4 x i8>, ptr addrspace(1) %small.at, align 4
  %exact = sitofp <4 x i8> %small to <4 x float>
  %sum = call float @llvm.vector.reduce.fadd.v4f32(float 0.5, <4 x float> %exact)
  %at40 = getelementptr i8, ptr addrspace(1) %out, i32 40
  store float %sum, ptr addrspace(1) %at40, align 4
  %most = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %exact)
  %at44 = getelementptr i8, ptr addrspace(1) %out, i32 44
  store float %most, ptr addrspace(1) %at44, align 4
  %least = call float @llvm.minimum.f32(float %sum, float %most)
  %at48 = getelementptr i8, ptr addrspace(1) %out, i32 48
  store float %least, ptr addrspace(1) %at48, align 4
  ret void
}

@cells = internal addrspace(3) global [4 x i32] undef

declare i32 @_Z12get_local_idj(i32)

define spir_kernel void @atomics(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %x.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %x = load i32, ptr addrspace(1) %x.at, align 4
  %x8 = trunc i32 %x to i8
  %x16 = trunc i32 %x to i16
  %word = getelementptr i8, ptr addrspace(1) %in, i32 4
  %byte = getelementptr i8, ptr addrspace(1) %in, i32 9
  %short = getelementptr i8, ptr addrspace(1) %in, i32 14
  %r0 = atomicrmw nand ptr addrspace(1) %word, i32 %x monotonic
  %r1 = atomicrmw min ptr addrspace(1) %word, i32 %x acquire
  %r2 = atomicrmw uinc_wrap ptr addrspace(1) %word, i32 %x seq_cst
  %r3 = atomicrmw udec_wrap ptr addrspace(1) %word, i32 %r0 release
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store i32 %r3, ptr addrspace(1) %at0, align 4
  %r4 = atomicrmw add ptr addrspace(1) %byte, i8 %x8 monotonic
  %at4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  store i8 %r4, ptr addrspace(1) %at4, align 4
  %r5 = atomicrmw max ptr addrspace(1) %short, i16 %x16 monotonic
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  store i16 %r5, ptr addrspace(1) %at8, align 4
  fence acq_rel
  %r6 = cmpxchg ptr addrspace(1) %short, i16 %x16, i16 77 seq_cst monotonic
  %swapped = extractvalue { i16, i1 } %r6, 1
  %swapped.word = zext i1 %swapped to i32
  %at12 = getelementptr i8, ptr addrspace(1) %out, i32 12
  store i32 %swapped.word, ptr addrspace(1) %at12, align 4
  %lid = call i32 @_Z12get_local_idj(i32 0)
  %cell = getelementptr i32, ptr addrspace(3) @cells, i32 %lid
  %real = uitofp i8 %x8 to float
  store atomic float %real, ptr addrspace(3) %cell monotonic, align 4
  %r7 = atomicrmw fsub ptr addrspace(3) %cell, float 0.25 monotonic
  %r8 = load atomic float, ptr addrspace(3) %cell acquire, align 4
  %at16 = getelementptr i8, ptr addrspace(1) %out, i32 16
  store float %r8, ptr addrspace(1) %at16, align 4
  %own = alloca ptr addrspace(1)
  store ptr addrspace(1) %word, ptr %own
  %r9 = atomicrmw xchg ptr %own, ptr addrspace(1) %in monotonic
  %through = load i32, ptr addrspace(1) %r9
  %at20 = getelementptr i8, ptr addrspace(1) %out, i32 20
  store i32 %through, ptr addrspace(1) %at20, align 4
  %total = getelementptr i8, ptr addrspace(1) %outputs, i32 129
  %r10 = atomicrmw add ptr addrspace(1) %total, i8 %x8 monotonic
  ret void
}
