; RUN: %opt -passes=falx-unrolling -S %s | FileCheck %s

; The tests of three trips come first, and then four trips with no test between them.
; CHECK-LABEL: tests:
; CHECK-NOT: load
; CHECK-COUNT-3: select i1 {{.*}}, i1 false
; CHECK: br i1 {{%.*}}, label %sum.trip, label %[[LAST:.*]]

; The last three trips have their loads in front of their loop, each behind its trip's test.
; CHECK: [[LAST]]:
; CHECK: load float
; CHECK: br i1
; CHECK: load float
; CHECK: br i1
; CHECK: load float
; CHECK-COUNT-4: load float
; CHECK: br i1 {{%.*}}, label %tests, label
; CHECK-LABEL: sum:
; CHECK-NOT: load

; Only a load can tell whether this loop goes on.
; CHECK-NOT: tests
; CHECK-LABEL: search:
; CHECK-NOT: tests
define float @kernel(ptr %closure, i64 %id, i64 %step, i64 %n) {
entry:
  %in = load ptr, ptr %closure
  br label %sum

sum:
  %i = phi i64 [ %id, %entry ], [ %next_i, %sum ]
  %total = phi float [ 0.0, %entry ], [ %next_total, %sum ]
  %place = getelementptr float, ptr %in, i64 %i
  %value = load float, ptr %place
  %next_total = fadd float %total, %value
  %next_i = add i64 %i, %step
  %more = icmp ult i64 %next_i, %n
  br i1 %more, label %sum, label %between

between:
  br label %search

search:
  %j = phi i64 [ %id, %between ], [ %next_j, %search ]
  %other_place = getelementptr float, ptr %in, i64 %j
  %other = load float, ptr %other_place
  %next_j = add i64 %j, %step
  %found = fcmp oeq float %other, %next_total
  br i1 %found, label %done, label %search

done:
  ret float %other
}
