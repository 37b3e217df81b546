; RUN: split-file %s %t
; RUN: %opt -passes='falx-spmd-linearise,simplifycfg' -S %t/branches.ll | FileCheck %t/branches.ll
; RUN: %opt -passes='falx-spmd-linearise,simplifycfg' -S %t/loop.ll | FileCheck %t/loop.ll
; RUN: %opt -passes=falx-spmd-linearise -S %t/cheap.ll | not grep spmd.any
; RUN: %opt -passes='falx-spmd-linearise<no-speculation>' -S %t/cheap.ll | grep -q spmd.any

;--- cheap.ll
; A short block without effects runs even if no lane wants it.
define void @kernel(ptr %a) {
entry:
  %lane = call i32 @falx.lane()
  %few = icmp ult i32 %lane, 3
  br i1 %few, label %then, label %done
then:
  %square = mul i32 %lane, %lane
  br label %done
done:
  %value = phi i32 [ %square, %then ], [ 0, %entry ]
  store i32 %value, ptr %a
  ret void
}
declare i32 @falx.lane() memory(none)

;--- branches.ll
; A block with a store is skipped if no lane wants it, and the uniform branch inside it stays a branch.
; CHECK: [[ANY:%.*]] = call i1 @spmd.any(i1 %few)
; CHECK-NEXT: br i1 [[ANY]]
; CHECK: call void @spmd.active(i1 %few)
; CHECK: br i1 %flag
; CHECK: call void @spmd.active(i1 %few)
; CHECK-NEXT: store i32 1
; The lanes are together again at the end.
; CHECK: done:
; CHECK-NOT: spmd.active
; CHECK: store i32
define void @kernel(ptr %a) {
entry:
  %flag = load i1, ptr %a
  %lane = call i32 @falx.lane()
  %few = icmp ult i32 %lane, 3
  br i1 %few, label %some, label %done
some:
  br i1 %flag, label %flagged, label %done
flagged:
  store i32 1, ptr %a
  br label %done
done:
  %way = phi i32 [ 0, %entry ], [ 1, %some ], [ 2, %flagged ]
  store i32 %way, ptr %a
  ret void
}
declare i32 @falx.lane() memory(none)

;--- loop.ll
; The loop runs while any lane stays, and each lane keeps the count with which it left.
; CHECK: call void @spmd.active(i1 [[MASK:%.*]])
; CHECK-DAG: [[STAYING:%.*]] = select i1 [[MASK]], i1 %stay, i1 false
; CHECK-DAG: [[KEPT:%.*]] = select i1 {{.*}}, i32 %more, i32
; CHECK: call i1 @spmd.any(i1 [[STAYING]])
; CHECK: store i32 [[KEPT]]
define void @kernel(ptr %a) {
entry:
  %lane = call i32 @falx.lane()
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %count, 1
  %stay = icmp ult i32 %more, %lane
  br i1 %stay, label %loop, label %done
done:
  store i32 %more, ptr %a
  ret void
}
declare i32 @falx.lane() memory(none)
