; RUN: %opt -passes='falx-spmd-relax-atomics,falx-spmd-widen<width=4>,falx-spmd-unlock-atomics' -S %s | FileCheck %s

define void @kernel(ptr %closure) {
entry:
  %a = load ptr, ptr %closure
  %n = load i32, ptr %closure
  %lane = call i32 @falx.lane()
  %own = getelementptr i32, ptr %a, i32 %lane
  %x = load i32, ptr %own

  %quotient = sdiv i32 %x, %n
; CHECK: fdiv double 1.0
; CHECK: fptosi <4 x double>

  %neighbour = call i32 @falx.shuffle.i32(i32 3, i32 %quotient, i32 1)
; CHECK: shufflevector <4 x i32> {{.*}} <i32 1, i32 0, i32 3, i32 2>

  %odd = trunc i32 %neighbour to i1
  %votes = call i32 @falx.ballot(i1 %odd)
  call void @falx.sub_group_barrier()
; CHECK: bitcast <4 x i1> {{.*}} to i4
; CHECK-NOT: call void @falx.sub_group_barrier

; All lanes add to one counter with one instruction.
  %unused = atomicrmw add ptr %a, i32 %x syncscope("device") monotonic
; CHECK: atomicrmw add ptr %a{{[0-9]*}}, i32 {{%[0-9]+}} monotonic

; Lanes may choose the same bin, so each finishes its update before the next starts.
  %memory = call ptr @falx.local_base()
  %bin = getelementptr i32, ptr %memory, i32 %x
  %old = atomicrmw add ptr %bin, i32 1 syncscope("block") monotonic
; CHECK-NOT: atomicrmw
; CHECK: [[COUNT:%.*]] = load i32, ptr [[BIN:%bin[0-9]*]]
; CHECK-NEXT: [[MORE:%.*]] = add i32 [[COUNT]], 1
; CHECK-NEXT: store i32 [[MORE]], ptr [[BIN]]
; CHECK: load i32, ptr %bin

  call void @unknown(i32 %x)
; CHECK-NOT: atomicrmw
; CHECK: llvm.cttz
; CHECK: call void @unknown(i32
  ret void
}

declare i32 @falx.lane() memory(none)
declare ptr @falx.local_base() memory(none)
declare i32 @falx.shuffle.i32(i32, i32, i32)
declare i32 @falx.ballot(i1)
declare void @falx.sub_group_barrier()
declare void @unknown(i32)
