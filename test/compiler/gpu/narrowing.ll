; RUN: %opt -passes=falx-narrowing -S %s | FileCheck %s

; CHECK: [[FIRST:%.*]] = shl nuw nsw i32 %group, 8
; CHECK: [[ID:%.*]] = add nuw nsw i32 [[FIRST]], %lane
; CHECK: [[WIDE:%.*]] = zext nneg i32 [[ID]] to i64
; The product may not fit.
; CHECK: mul i64 [[WIDE]], 4096
define i64 @kernel(i32 range(i32 0, 65536) %group, i32 range(i32 0, 256) %lane) {
  %wide_group = zext i32 %group to i64
  %wide_lane = zext i32 %lane to i64
  %first = shl i64 %wide_group, 8
  %id = add i64 %first, %wide_lane
  %row = mul i64 %id, 4096
  ret i64 %row
}
