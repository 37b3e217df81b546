; RUN: split-file %s %t
; RUN: %opt -passes=falx-spmd-fast-paths -S %t/guard.ll | FileCheck %t/guard.ll
; RUN: %opt -passes=falx-spmd-fast-paths -S %t/loop.ll | FileCheck %t/loop.ll
; RUN: %opt -passes=falx-spmd-fast-paths -S %t/barrier.ll | FileCheck %t/barrier.ll

;--- guard.ll
; CHECK: [[ALL:%.*]] = call i1 @spmd.surely(i1 %inside, i1 true)
; CHECK-NEXT: br i1 [[ALL]], label %body.all
; CHECK: [[NONE:%.*]] = call i1 @spmd.surely(i1 %inside, i1 false)
; CHECK-NEXT: br i1 [[NONE]], label %done
; CHECK: br i1 %inside, label %body, label %done
define void @kernel(ptr %a) {
  %n = load i32, ptr %a
  %id = call i32 @falx.lane()
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %body, label %done
body:
  store i32 %id, ptr %a
  br label %done
done:
  ret void
}
declare i32 @falx.lane() memory(none)

;--- loop.ll
; The masked loop goes on from where the copy stopped.
; CHECK: br label %loop.all
; CHECK: %i = phi i32 [ %next, %loop ], [ %next.all.lcssa, %loop.preheader ]
; CHECK: [[ALL:%.*]] = call i1 @spmd.surely(i1 %stay.all, i1 true)
; CHECK-NEXT: br i1 [[ALL]], label %loop.all, label %mixed
define void @kernel(ptr %a) {
entry:
  %n = load i32, ptr %a
  %id = call i32 @falx.lane()
  br label %loop
loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  store i32 %i, ptr %a
  %next = add i32 %i, %n
  %stay = icmp slt i32 %next, 1000
  br i1 %stay, label %loop, label %done
done:
  ret void
}
declare i32 @falx.lane() memory(none)

;--- barrier.ll
; CHECK: call void @falx.barrier()
; CHECK-NOT: call void @falx.barrier()
define void @kernel(ptr %a) {
  %n = load i32, ptr %a
  %id = call i32 @falx.lane()
  %inside = icmp slt i32 %id, %n
  br i1 %inside, label %body, label %done
body:
  call void @falx.barrier()
  br label %done
done:
  ret void
}
declare i32 @falx.lane() memory(none)
declare void @falx.barrier() convergent
