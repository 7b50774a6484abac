; Types that OpenCL C cannot write, and that LLVM makes.

target triple = "spir-unknown-unknown"

declare i32 @_Z13get_global_idj(i32)

; Each work-item has 256 bytes of `out`, and 64 of the input.
define internal ptr addrspace(1) @slice(ptr addrspace(1) %buffer, i32 %size) {
  %id = call i32 @_Z13get_global_idj(i32 0)
  %start = mul i32 %id, %size
  %slice = getelementptr i8, ptr addrspace(1) %buffer, i32 %start
  ret ptr addrspace(1) %slice
}

define spir_kernel void @odd_widths(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %a.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %a = load i128, ptr addrspace(1) %a.at, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i32 16
  %b = load i128, ptr addrspace(1) %b.at, align 4
  %a2 = trunc i128 %a to i2
  %b2 = trunc i128 %b to i2
  %sum2 = add i2 %a2, %b2
  %wide2 = sext i2 %sum2 to i32
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store i32 %wide2, ptr addrspace(1) %at0, align 4
  %a24.at = getelementptr i8, ptr addrspace(1) %in, i32 32
  %a24 = load i24, ptr addrspace(1) %a24.at, align 4
  %b24 = trunc i128 %b to i24
  %product24 = mul i24 %a24, %b24
  %third24 = sdiv i24 %product24, 3
  %at4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  store i24 %third24, ptr addrspace(1) %at4, align 4
  %a33 = trunc i128 %a to i33
  %b33 = trunc i128 %b to i33
  %product33 = mul i33 %a33, %b33
  %half33 = ashr i33 %product33, 1
  %wide33 = sext i33 %half33 to i64
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  store i64 %wide33, ptr addrspace(1) %at8, align 4
  %amount = and i128 %b, 127
  %shifted = lshr i128 %b, %amount
  %divisor = or i128 %shifted, 1
  %quotient = udiv i128 %a, %divisor
  %at16 = getelementptr i8, ptr addrspace(1) %out, i32 16
  store i128 %quotient, ptr addrspace(1) %at16, align 4
  %remainder = srem i128 %a, 1000000007
  %at32 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store i128 %remainder, ptr addrspace(1) %at32, align 4
  %a256 = sext i128 %a to i256
  %b256 = zext i128 %b to i256
  %product256 = mul i256 %a256, %b256
  %biased = add i256 %product256, u0x123456789abcdef0123456789abcdef0123456789abcdef
  %at48 = getelementptr i8, ptr addrspace(1) %out, i32 48
  store i256 %biased, ptr addrspace(1) %at48, align 4
  switch i33 %half33, label %other [ i33 -1, label %done  i33 4294967295, label %done ]
other:
  %real = sitofp i24 %product24 to float
  %at80 = getelementptr i8, ptr addrspace(1) %out, i32 80
  store float %real, ptr addrspace(1) %at80, align 4
  br label %done
done:
  ret void
}

define spir_kernel void @any_vector(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %a.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %a = load <7 x i16>, ptr addrspace(1) %a.at, align 4
  %b.at = getelementptr i8, ptr addrspace(1) %in, i32 16
  %b = load <7 x i16>, ptr addrspace(1) %b.at, align 4
  %index.at = getelementptr i8, ptr addrspace(1) %in, i32 32
  %index = load i32, ptr addrspace(1) %index.at, align 4
  %less = icmp slt <7 x i16> %a, %b
  %least = select <7 x i1> %less, <7 x i16> %a, <7 x i16> %b
  %lane = urem i32 %index, 7
  %marked = insertelement <7 x i16> %least, i16 -1, i32 %lane
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store <7 x i16> %marked, ptr addrspace(1) %at0, align 4
  %mask = bitcast <7 x i1> %less to i7
  %wide = zext i7 %mask to i32
  %at16 = getelementptr i8, ptr addrspace(1) %out, i32 16
  store i32 %wide, ptr addrspace(1) %at16, align 4
  %bit = extractelement <7 x i1> %less, i32 %lane
  %signed = sext i1 %bit to i32
  %at20 = getelementptr i8, ptr addrspace(1) %out, i32 20
  store i32 %signed, ptr addrspace(1) %at20, align 4
  %bits.at = getelementptr i8, ptr addrspace(1) %in, i32 36
  %bits = load <32 x i1>, ptr addrspace(1) %bits.at, align 4
  %some = shufflevector <32 x i1> %bits, <32 x i1> poison, <8 x i32> <i32 31, i32 0, i32 9, i32 8, i32 17, i32 3, i32 3, i32 22>
  %flipped = add <8 x i1> %some, <i1 1, i1 0, i1 1, i1 1, i1 0, i1 0, i1 0, i1 1>
  %at24 = getelementptr i8, ptr addrspace(1) %out, i32 24
  store <8 x i1> %flipped, ptr addrspace(1) %at24, align 4
  %bytes.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %bytes = load <24 x i8>, ptr addrspace(1) %bytes.at, align 4
  %longs = bitcast <24 x i8> %bytes to <3 x i64>
  %squares = mul <3 x i64> %longs, %longs
  %triples = bitcast <3 x i64> %squares to <8 x i24>
  %words = sext <8 x i24> %triples to <8 x i32>
  %at32 = getelementptr i8, ptr addrspace(1) %out, i32 32
  store <8 x i32> %words, ptr addrspace(1) %at32, align 4
  %one.at = getelementptr i8, ptr addrspace(1) %in, i32 40
  %one = load <1 x i32>, ptr addrspace(1) %one.at, align 4
  %halves = bitcast <1 x i32> %one to <2 x i16>
  %swapped = shufflevector <2 x i16> %halves, <2 x i16> poison, <2 x i32> <i32 1, i32 0>
  %at64 = getelementptr i8, ptr addrspace(1) %out, i32 64
  store <2 x i16> %swapped, ptr addrspace(1) %at64, align 4
  ret void
}

%Mixed = type { i8, [2 x { i1, i32 }], ptr addrspace(1) }

define internal %Mixed @step(%Mixed %old) noinline {
  %p = extractvalue %Mixed %old, 2
  %x = load i32, ptr addrspace(1) %p
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  %odd = trunc i32 %x to i1
  %pair = extractvalue %Mixed %old, 1, 0
  %a = insertvalue %Mixed %old, { i1, i32 } %pair, 1, 1
  %b = insertvalue %Mixed %a, i32 %x, 1, 0, 1
  %either = select i1 %odd, %Mixed %b, %Mixed %a
  %new = insertvalue %Mixed %either, ptr addrspace(1) %next, 2
  ret %Mixed %new
}

define spir_kernel void @aggregates(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %slots = alloca [2 x %Mixed]
  %start = insertvalue %Mixed { i8 1, [2 x { i1, i32 }] [{ i1, i32 } { i1 1, i32 5 }, { i1, i32 } poison], ptr addrspace(1) null }, ptr addrspace(1) %in, 2
  br label %loop
loop:
  %state = phi %Mixed [ %start, %entry ], [ %stepped, %loop ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %stepped = call %Mixed @step(%Mixed %state)
  %parity = and i32 %count, 1
  %slot = getelementptr %Mixed, ptr %slots, i32 %parity
  store %Mixed %stepped, ptr %slot
  %more = add i32 %count, 1
  %again = icmp ult i32 %more, 6
  br i1 %again, label %loop, label %done
done:
  %kept = load %Mixed, ptr %slots
  %older = extractvalue %Mixed %kept, 1, 1, 1
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store i32 %older, ptr addrspace(1) %at0, align 4
  %p = extractvalue %Mixed %kept, 2
  %x = load i32, ptr addrspace(1) %p
  %at4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  store i32 %x, ptr addrspace(1) %at4, align 4
  ret void
}

define spir_kernel void @frozen(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %x.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %x = load i32, ptr addrspace(1) %x.at, align 4
  %odd = trunc i32 %x to i1
  %amount = or i32 %x, 64
  %poison = shl i32 1, %amount
  %fixed = freeze i32 %poison
  %low = and i32 %fixed, 15
  %bounded = icmp ult i32 %low, 16
  %one = zext i1 %bounded to i32
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store i32 %one, ptr addrspace(1) %at0, align 4
  %partly = insertelement <2 x i32> poison, i32 %x, i32 0
  %whole = freeze <2 x i32> %partly
  %negated = sub <2 x i32> zeroinitializer, %whole
  %zeros = add <2 x i32> %whole, %negated
  %at8 = getelementptr i8, ptr addrspace(1) %out, i32 8
  store <2 x i32> %zeros, ptr addrspace(1) %at8, align 4
  %unless = select i1 %odd, i32 %poison, i32 7
  %chosen = select i1 %odd, i32 9, i32 %unless
  %at16 = getelementptr i8, ptr addrspace(1) %out, i32 16
  store i32 %chosen, ptr addrspace(1) %at16, align 4
  ret void
}

define spir_kernel void @pointer_vectors(ptr addrspace(1) %outputs, ptr addrspace(1) %inputs) {
entry:
  %out = call ptr addrspace(1) @slice(ptr addrspace(1) %outputs, i32 256)
  %in = call ptr addrspace(1) @slice(ptr addrspace(1) %inputs, i32 64)
  %raw.at = getelementptr i8, ptr addrspace(1) %in, i32 0
  %raw = load <3 x i32>, ptr addrspace(1) %raw.at, align 4
  %indices = and <3 x i32> %raw, splat (i32 15)
  %places = getelementptr i32, ptr addrspace(1) %in, <3 x i32> %indices
  %others = getelementptr i32, ptr addrspace(1) %out, <3 x i32> <i32 8, i32 9, i32 10>
  %low = icmp ult <3 x i32> %indices, splat (i32 12)
  %mixed = select <3 x i1> %low, <3 x ptr addrspace(1)> %places, <3 x ptr addrspace(1)> %others
  %id = call i32 @_Z13get_global_idj(i32 0)
  %lane = urem i32 %id, 3
  %p = extractelement <3 x ptr addrspace(1)> %mixed, i32 %lane
  %x = load i32, ptr addrspace(1) %p
  %at0 = getelementptr i8, ptr addrspace(1) %out, i32 0
  store i32 %x, ptr addrspace(1) %at0, align 4
  %address = ptrtoint ptr addrspace(1) %p to i64
  %rebuilt = getelementptr i8, ptr addrspace(1) null, i64 %address
  %y = load i32, ptr addrspace(1) %rebuilt
  %at4 = getelementptr i8, ptr addrspace(1) %out, i32 4
  store i32 %y, ptr addrspace(1) %at4, align 4
  ret void
}
