; RUN: %opt -passes='falx-spmd-widen<width=4>' -S %s | FileCheck %s --check-prefixes=CHECK,V3
; RUN: %opt -passes='falx-spmd-widen<width=4;v4>' -S %s | FileCheck %s --check-prefixes=CHECK,V4

define void @kernel(ptr %closure) {
entry:
  %a = load ptr, ptr %closure
  %n = load i64, ptr %closure
  %lane = call i32 @falx.lane()
  %lane.wide = zext i32 %lane to i64
  %id = add i64 %n, %lane.wide
  %own = getelementptr i32, ptr %a, i64 %id
  %x = load i32, ptr %own
; CHECK-LABEL: entry{{.*}}:
; CHECK: load <4 x i32>
  br label %pairs

; The second vector ends with the last field, and reads nothing beyond it.
; CHECK-LABEL: pairs{{.*}}:
; CHECK: load <4 x i32>
; CHECK: load <4 x i32>
; CHECK: shufflevector <8 x i32> {{.*}} <i32 0, i32 2, i32 4, i32 6>
; CHECK: shufflevector <4 x i32> {{.*}} <i32 0, i32 4, i32 1, i32 5>
; CHECK: store <4 x i32>
; CHECK: store <4 x i32>
pairs:
  %first = getelementptr [2 x i32], ptr %a, i64 %id, i64 0
  %second = getelementptr [2 x i32], ptr %a, i64 %id, i64 1
  %p = load i32, ptr %first
  %q = load i32, ptr %second
  store i32 %q, ptr %first
  store i32 %p, ptr %second
  br label %wrapping

; CHECK-LABEL: wrapping{{.*}}:
; CHECK: [[IN_ORDER:%.*]] = icmp ule i32
; CHECK: load <4 x i32>
; CHECK: llvm.masked.gather
wrapping:
  %narrow = trunc i64 %id to i32
  %extended = zext i32 %narrow to i64
  %maybe = getelementptr i32, ptr %a, i64 %extended
  %y = load i32, ptr %maybe
  br label %indirect

; CHECK-LABEL: indirect{{.*}}:
; V3-COUNT-4: store i32
; V4: llvm.masked.scatter
indirect:
  %anywhere = getelementptr i32, ptr %a, i32 %x
  store i32 %y, ptr %anywhere
  %odd = trunc i32 %x to i1
  br label %masked

; CHECK-LABEL: masked{{[0-9]*}}:
; V3: icmp eq i4 {{.*}}, -1
; V3: store <4 x i32>
; CHECK: llvm.masked.store
masked:
  call void @spmd.active(i1 %odd)
  store i32 %x, ptr %own
  br label %local

; CHECK-LABEL: local{{[0-9]*}}:
; V3: [[OLD:%.*]] = load <4 x i32>
; V3: select <4 x i1> {{.*}}, <4 x i32> [[OLD]]
; V4: llvm.masked.store
local:
  call void @spmd.active(i1 %odd)
  %memory = call ptr @falx.local_base()
  %slot = getelementptr i32, ptr %memory, i64 %lane.wide
  store i32 %x, ptr %slot
  ret void
}

declare i32 @falx.lane() memory(none)
declare ptr @falx.local_base() memory(none)
declare void @spmd.active(i1)
