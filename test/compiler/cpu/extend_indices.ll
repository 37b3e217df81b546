; RUN: %opt -passes='falx-spmd-extend-indices<width=4>,falx-spmd-shapes<width=4>' -disable-output %s | FileCheck %s

define void @kernel(ptr %a) {
entry:
  %n = load i32, ptr %a
  %lane = call i32 @falx.lane()
  %base = shl i32 %n, 2
  %id = add i32 %base, %lane

  %exact = add nsw i32 %id, %n
  %exact.wide = sext i32 %exact to i64
  %signed = getelementptr i8, ptr %a, i64 %exact.wide
; CHECK: signed: 0 1 2 3

  %modular = add i32 %id, %n
  %modular.wide = zext i32 %modular to i64
  %unsigned = getelementptr i8, ptr %a, i64 %modular.wide
; CHECK: unsigned: varying
  br label %loop

loop:
  %i = phi i32 [ %id, %entry ], [ %next, %loop ]
  %i.long = sext i32 %i to i64
  %striding = getelementptr i8, ptr %a, i64 %i.long
; CHECK: striding: 0 1 2 3
  %next = add nsw i32 %i, %n
  %stay = icmp slt i32 %next, 1000
  br i1 %stay, label %loop, label %done

done:
  ret void
}

declare i32 @falx.lane() memory(none)
