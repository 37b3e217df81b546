; RUN: %opt -passes=falx-spmd-single-lane -S %s | FileCheck %s

define void @kernel(ptr %out) {
entry:
  %lane = call i32 @falx.lane()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %one, label %between

; CHECK-LABEL: one:
; CHECK-NEXT: [[PICKED:%.*]] = call i32 @spmd.pick.i32(i32 %lane)
; CHECK-NEXT: store i32 [[PICKED]]
one:
  store i32 %lane, ptr %out
  br label %between

between:
  %parity = and i32 %lane, 1
  %even = icmp eq i32 %parity, 0
  br i1 %even, label %several, label %done

; CHECK-LABEL: several:
; CHECK-NEXT: store i32 %lane
several:
  store i32 %lane, ptr %out
  br label %done

done:
  ret void
}

declare i32 @falx.lane() memory(none)
