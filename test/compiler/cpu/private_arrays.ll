; RUN: %opt -passes='falx-spmd-private-arrays<width=4>,falx-spmd-widen<width=4>' -S %s | FileCheck %s

define void @kernel(ptr %closure) {
  %kept = alloca [10 x float], align 4
  %escapes = alloca [10 x float], align 4
  %k = load i64, ptr %closure

; The same element of an interleaved array is one vector.
  %element = getelementptr inbounds float, ptr %kept, i64 %k
  store float 1.0, ptr %element
; CHECK-NOT: alloca [10 x float]
; CHECK: store <4 x float> splat (float 1.0

; Each lane has the other array in one piece, 40 bytes after that of the lane before.
  call void @fill(ptr %escapes)
; CHECK: mul i64 {{.*}}, 40
; CHECK: call void @fill
  ret void
}

declare void @fill(ptr)
