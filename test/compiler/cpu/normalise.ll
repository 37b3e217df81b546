; RUN: %opt -passes='falx-spmd-normalise<width=32>' -S %s | FileCheck %s --implicit-check-not='x float>' \
; RUN:   --implicit-check-not='call void @llvm' --implicit-check-not=switch --implicit-check-not=unreachable

define void @kernel(ptr %closure) {
entry:
  %to = load ptr, ptr %closure
  %lane = call i32 @falx.lane()
; CHECK: call range(i32 0, 32) i32 @falx.lane()

  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %closure, i64 12, i1 false)
; CHECK-COUNT-3: load i32
; CHECK-COUNT-3: store i32

  %pair = load <2 x float>, ptr %to
  %sum = fadd <2 x float> %pair, %pair
  store <2 x float> %sum, ptr %to
; CHECK-COUNT-2: fadd float

  %width = call i32 @falx.sub_group_width()
  %odd = or disjoint i32 %lane, %width
  call void @use(i32 %odd)
; CHECK: add nuw nsw i32 %lane, 32
  switch i32 %lane, label %done [ i32 3, label %failed
                                  i32 9, label %other ]
other:
  call void @use(i32 1)
  br label %done
failed:
  call void @abort()
  unreachable
done:
  ret void
}

declare i32 @falx.lane() memory(none)
declare i32 @falx.sub_group_width() memory(none)
declare void @use(i32)
declare void @abort() noreturn
