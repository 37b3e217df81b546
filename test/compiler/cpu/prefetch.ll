; RUN: %opt -passes=falx-spmd-prefetch -S %s | FileCheck %s --implicit-check-not='call void @llvm.prefetch'

define void @kernel(ptr %closure, i64 %step) {
entry:
  %a = load ptr, ptr %closure
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i64 [ 0, %entry ], [ %j.next, %loop ]
  %far = getelementptr float, ptr %a, i64 %i
  %near = getelementptr float, ptr %a, i64 %j
  %x = load <16 x float>, ptr %far
  store <16 x float> %x, ptr %near
; CHECK: [[AHEAD:%.*]] = shl i64 %step, 4
; CHECK: getelementptr i8, ptr %far, i64 [[AHEAD]]
; CHECK: call void @llvm.prefetch
  %i.next = add i64 %i, %step
  %j.next = add i64 %j, 16
  %stay = icmp ult i64 %i.next, 1000000
  br i1 %stay, label %loop, label %done

done:
  ret void
}
