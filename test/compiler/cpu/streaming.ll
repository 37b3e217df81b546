; RUN: %opt -passes='falx-spmd-widen<width=16>' -S %s | FileCheck %s
; RUN: %opt -passes='falx-spmd-widen<width=16;no-streaming-stores>' -S %s | not grep nontemporal

define void @kernel(ptr %closure) {
  %updated = load ptr, ptr %closure
  %second = getelementptr ptr, ptr %closure, i64 1
  %output = load ptr, ptr %second
  %lane = call i32 @falx.lane()

; An array that is read is in the cache already.
  %p = getelementptr float, ptr %updated, i32 %lane
  %x = load float, ptr %p
  store float %x, ptr %p
; CHECK: store <16 x float> {{.*}}, align 4{{$}}

  %q = getelementptr float, ptr %output, i32 %lane
  store float %x, ptr %q
; CHECK: call i64 @spmd.launch_items()
; CHECK: store <16 x float> {{.*}}, align 4{{$}}
; CHECK: store volatile <16 x float> {{.*}}, align 64, !nontemporal
  ret void
}

declare i32 @falx.lane() memory(none)
