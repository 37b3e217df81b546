; RUN: split-file %s %t
; RUN: %opt -passes="falx-coarsen<2>" -S %t/guarded.ll | FileCheck %t/guarded.ll
; RUN: %opt -passes="falx-coarsen<2>" -S %t/waiting.ll | FileCheck %t/waiting.ll
; RUN: %opt -passes="falx-coarsen<2;3>" -S %t/tiles.ll | FileCheck %t/tiles.ll
; RUN: %opt -passes="falx-coarsen<4/64>" -S %t/consecutive.ll | FileCheck %t/consecutive.ll

;--- guarded.ll
; The loads come together behind the guard. The branch on what they loaded runs for each group in turn.
; CHECK-LABEL: define void @kernel(
; CHECK: icmp ult i64 {{.*}}, 1000
; CHECK-NEXT: icmp ult i64 {{.*}}, 1000
; CHECK: load i32, ptr %address
; CHECK-NEXT: load i32
; CHECK-COUNT-2: call void @kernel.
; CHECK: call void @one_item(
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

;--- tiles.ll
; Of 2 x 3 work-groups, those of a row share the left tile and those of a column the right one.
; CHECK-LABEL: define void @kernel(
; CHECK-COUNT-5: call {{.*}}@falx.local_static
; CHECK-NOT: @falx.local_static
; CHECK-COUNT-3: store i64 {{.*}}, ptr
; CHECK-COUNT-2: store i64 {{.*}}, ptr
; CHECK-NEXT: call void @falx.barrier()
; CHECK-NOT: barrier
; CHECK-COUNT-5: load i64
; CHECK-COUNT-6: mul i64
; CHECK-NOT: mul i64
; CHECK: call void @one_item(
declare i64 @falx.group_id(i32) speculatable memory(none) nounwind willreturn
declare ptr @falx.local_static(i64, i64, i64) speculatable memory(none) nounwind willreturn
declare void @falx.barrier() convergent

define void @kernel(ptr %closure, ptr %arguments) {
  %out = load ptr, ptr %closure
  %column = call i64 @falx.group_id(i32 0)
  %row = call i64 @falx.group_id(i32 1)
  %left = call ptr @falx.local_static(i64 8, i64 8, i64 1)
  %right = call ptr @falx.local_static(i64 8, i64 8, i64 2)
  store i64 %row, ptr %left
  store i64 %column, ptr %right
  call void @falx.barrier()
  %x = load i64, ptr %left
  %y = load i64, ptr %right
  %product = mul i64 %x, %y
  %place = getelementptr [8 x i64], ptr %out, i64 %row, i64 %column
  store i64 %product, ptr %place
  ret void
}

;--- consecutive.ll
; A thread's four items are of one work-group, so they share what depends on the group alone.
; CHECK-LABEL: define void @kernel(
; CHECK: urem i32 {{.*}}, 16
; CHECK: %value = load i32
; CHECK-NOT: load
; CHECK-COUNT-4: store i32 %value
declare i64 @falx.group_id(i32) speculatable memory(none) nounwind willreturn
declare i32 @falx.local_id(i32) speculatable memory(none) nounwind willreturn

define void @kernel(ptr %closure, ptr %arguments) {
  %data = load ptr, ptr %closure
  %group = call i64 @falx.group_id(i32 0)
  %local = call i32 @falx.local_id(i32 0)
  %row = getelementptr [65 x i32], ptr %data, i64 %group
  %last = getelementptr i32, ptr %row, i64 64
  %value = load i32, ptr %last
  %own = getelementptr i32, ptr %row, i32 %local
  store i32 %value, ptr %own
  ret void
}
