; RUN: split-file %s %t
; RUN: %opt -passes='falx-spmd-split<nd_range;local=64>' -S %t/loop.ll | FileCheck %t/loop.ll \
; RUN:   --implicit-check-not='call void @falx.barrier' --implicit-check-not=umin
; RUN: %opt -passes='falx-spmd-split<nd_range;local=64>' -S %t/ragged.ll | FileCheck %t/ragged.ll

;--- loop.ll
; Each of the eight vectors has 32 bytes in the arena for what it loaded. The address is computed again, and
; the counter, on which all agree, stays in a register.
; CHECK: mul i64 {{.*}}, 32
; CHECK: store <8 x float> %kept
; CHECK: icmp ult i32 {{.*}}, 8
; CHECK-NOT: store i32
; CHECK: getelementptr <8 x float>, ptr %a, i32 %index
; CHECK: load <8 x float>
; CHECK-NOT: store i32
define void @kernel(ptr %a) {
entry:
  %vector = call i32 @falx.sub_group_id()
  %p = getelementptr <8 x float>, ptr %a, i32 %vector
  %kept = load <8 x float>, ptr %p
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  call void @falx.barrier()
  store <8 x float> %kept, ptr %p
  %more = add i32 %count, 1
  %stay = icmp ult i32 %more, 100
  br i1 %stay, label %loop, label %done
done:
  ret void
}
declare i32 @falx.sub_group_id() memory(none) speculatable
declare void @falx.barrier() convergent

;--- ragged.ll
; The second region runs only the vectors that wait at its start.
; CHECK: call i32 @llvm.umin
; CHECK: [[WAITS_AT:%.*]] = load i32
; CHECK-NEXT: icmp eq i32 [[WAITS_AT]], 1
; CHECK: store i32 7
define void @kernel(ptr %a) {
  %vector = call i32 @falx.sub_group_id()
  %spare = icmp ugt i32 %vector, 2
  br i1 %spare, label %done, label %work
work:
  call void @falx.barrier()
  store i32 7, ptr %a
  br label %done
done:
  ret void
}
declare i32 @falx.sub_group_id() memory(none) speculatable
declare void @falx.barrier() convergent
