; RUN: %opt -passes='falx-spmd-bind-ids<nd_range;dimensions=2;local=16;width=4>,falx-spmd-shapes<width=4>' \
; RUN:   -disable-output %s | FileCheck %s --check-prefix=ROWS
; RUN: %opt -passes='falx-spmd-bind-ids<nd_range;dimensions=2;local=2;width=4>,falx-spmd-shapes<width=4>' \
; RUN:   -disable-output %s | FileCheck %s --check-prefix=SPANNING
; RUN: %opt -passes='falx-spmd-bind-ids<nd_range;local=10;width=4>' -S %s | FileCheck %s --check-prefix=PARTIAL

; ROWS: column: 0 1 2 3
; ROWS: row: uniform

; SPANNING: column: 0 1 0 1
; SPANNING: row: 0 0 1 1

; PARTIAL: [[EXISTS:%.*]] = icmp ult i32 {{.*}}, 10
; PARTIAL: br i1 [[EXISTS]], label %item, label %no.item
; PARTIAL: item:
; PARTIAL-NEXT: store

define void @kernel(ptr %closure) {
  %x = call i32 @falx.local_id(i32 0)
  %y = call i32 @falx.local_id(i32 1)
  %column = add i32 %x, 1
  %row = add i32 %y, 1
  store i32 %column, ptr %closure
  ret void
}

declare i32 @falx.local_id(i32) memory(none)
