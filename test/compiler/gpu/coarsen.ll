; RUN: split-file %s %t
; RUN: %opt -passes=falx-coarsen -S %t/guarded.ll | FileCheck %t/guarded.ll
; RUN: %opt -passes=falx-coarsen -S %t/waiting.ll | FileCheck %t/waiting.ll

;--- guarded.ll
; The loads come together behind the guard. The branch on what they loaded runs for each group in turn.
; CHECK-LABEL: define void @kernel(
; CHECK: icmp ult i64 {{.*}}, 1000
; CHECK-NEXT: icmp ult i64 {{.*}}, 1000
; CHECK: load i32, ptr %address
; CHECK-NEXT: load i32
; CHECK-COUNT-2: call void @kernel.
; CHECK: call void @one_group(
declare i64 @falx.group_id(i32) speculatable memory(none) nounwind willreturn

define void @kernel(ptr %closure, ptr %arguments) {
  %data = load ptr, ptr %closure
  %id = call i64 @falx.group_id(i32 0)
  %inside = icmp ult i64 %id, 1000
  br i1 %inside, label %body, label %done
body:
  %address = getelementptr i32, ptr %data, i64 %id
  %value = load i32, ptr %address
  %negative = icmp slt i32 %value, 0
  br i1 %negative, label %clear, label %done
clear:
  store i32 0, ptr %address
  br label %done
done:
  ret void
}

;--- waiting.ll
; A group that waits for its neighbour cannot share a thread with it.
; CHECK: declare void @kernel(
declare i64 @falx.group_id(i32) speculatable memory(none) nounwind willreturn

define void @kernel(ptr %closure, ptr %arguments) {
  %flags = load ptr, ptr %closure
  %id = call i64 @falx.group_id(i32 0)
  %own = getelementptr i32, ptr %flags, i64 %id
  %before = getelementptr i32, ptr %own, i64 -1
  br label %wait
wait:
  %flag = load atomic i32, ptr %before acquire, align 4
  %ready = icmp ne i32 %flag, 0
  br i1 %ready, label %done, label %wait
done:
  store atomic i32 1, ptr %own release, align 4
  ret void
}
