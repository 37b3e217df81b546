; RUN: %opt -passes=falx-addresses,instsimplify -S %s | FileCheck %s

; CHECK-LABEL: @kernel(
define void @kernel(ptr align 16 %in, i32 %row, i32 %quarter, i32 %x) {
  %pitch = shl nsw i32 %quarter, 2
  %below = add nsw i32 %row, 1
  %start = mul nsw i32 %below, %pitch
  ; CHECK: load i32, ptr %first, align 16
  %first = getelementptr i32, ptr %in, i32 %start
  %a = load i32, ptr %first, align 4

  ; The same row by another way, one element on.
  ; CHECK: [[NEXT:%.*]] = getelementptr i8, ptr %first, i64 4
  ; CHECK-NEXT: store i32 %a, ptr [[NEXT]], align 4
  %above = mul nsw i32 %pitch, %row
  %further = add nsw i32 %above, %pitch
  %second = getelementptr i32, ptr %in, i32 %further
  %next = getelementptr i32, ptr %second, i64 1
  store i32 %a, ptr %next, align 4

  ; A sum that may wrap is not multiplied out.
  ; CHECK: store i32 0, ptr %third, align 16
  %wrapping = add i32 %above, %pitch
  %third = getelementptr i32, ptr %in, i32 %wrapping
  store i32 0, ptr %third, align 4
  ret void
}
