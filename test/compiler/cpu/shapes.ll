; RUN: %opt -passes='falx-spmd-shapes<width=4>' -disable-output %s | FileCheck %s --match-full-lines

define void @kernel(ptr %closure) {
entry:
  %n = load i32, ptr %closure
  %lane = call i32 @falx.lane()
  %base = shl i32 %n, 2
  %id = add i32 %base, %lane
; CHECK: n: uniform
; CHECK: id: 0 1 2 3

; Masks, shifts and extensions keep a value regular only if its lanes lie in one aligned block.
  %column = and i32 %id, 1
  %row = lshr i32 %id, 1
  %vector = lshr i32 %id, 2
  %wide = sext i32 %id to i64
  %next = add i32 %id, 1
  %may_wrap = sext i32 %next to i64
; CHECK-NEXT: column: 0 1 0 1
; CHECK-NEXT: row: 0 0 1 1
; CHECK-NEXT: vector: uniform
; CHECK-NEXT: wide: 0 1 2 3
; CHECK-NEXT: next: 0 1 2 3
; CHECK-NEXT: may_wrap: varying

  %back = sub i32 %n, %id
  %pitch = mul i32 %id, %n
  %field = getelementptr [3 x float], ptr %closure, i64 %wide, i64 1
  %aligned_bound = icmp ult i32 %id, 64
  %odd_bound = icmp ult i32 %id, 63
; CHECK-NEXT: back: 0 -1 -2 -3
; CHECK-NEXT: pitch: varying
; CHECK-NEXT: field: 0 12 24 36
; CHECK-NEXT: aligned_bound: uniform
; CHECK-NEXT: odd_bound: varying
  br i1 %odd_bound, label %then, label %loop_ahead

then:
  %inside = add i32 %n, 1
  br label %loop_ahead
; CHECK-NEXT: inside: uniform

loop_ahead:
  %joined = phi i32 [ %inside, %then ], [ %n, %entry ]
  br label %loop
; CHECK-NEXT: joined: varying

; The counter is the same in all lanes that are still in the loop, but not once they have left.
loop:
  %count = phi i32 [ 0, %loop_ahead ], [ %more, %loop ]
  %more = add i32 %count, 1
  %stay = icmp ult i32 %more, %id
  br i1 %stay, label %loop, label %after
; CHECK-NEXT: count: uniform

after:
  %last = phi i32 [ %more, %loop ]
  ret void
; CHECK: last: varying
}

declare i32 @falx.lane() memory(none)
