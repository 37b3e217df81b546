; What keeps a kernel scalar, and how wide the others become.
; RUN: split-file %s %t
; RUN: %opt -passes=falx-spmd-verdict -disable-output %t/lock.ll | FileCheck %s --check-prefix=LOCK
; RUN: %opt -passes=falx-spmd-verdict -disable-output %t/retry.ll | FileCheck %s --check-prefix=RETRY
; RUN: %opt -passes=falx-spmd-verdict -disable-output %t/chase.ll | FileCheck %s --check-prefix=CHASE
; RUN: %opt -passes=falx-spmd-verdict -disable-output %t/scale.ll | FileCheck %s --check-prefix=SCALE
; RUN: %opt -passes=falx-spmd-verdict -disable-output %t/counted.ll | FileCheck %s --check-prefix=RETRY
; LOCK: a loop may spin on a lock
; RETRY: {{^(scalar|width [0-9]+)$}}
; CHASE: {{^}}scalar
; SCALE: width 32

;--- lock.ll
define void @kernel(ptr %lock) {
  br label %spin
spin:
  %attempt = cmpxchg ptr %lock, i32 0, i32 1 acquire monotonic
  %held = extractvalue { i32, i1 } %attempt, 1
  br i1 %held, label %done, label %spin
done:
  ret void
}

;--- retry.ll
define void @kernel(ptr %x) {
entry:
  br label %again
again:
  %old = phi i32 [ 0, %entry ], [ %found, %again ]
  %new = mul i32 %old, 3
  %attempt = cmpxchg ptr %x, i32 %old, i32 %new monotonic monotonic
  %found = extractvalue { i32, i1 } %attempt, 0
  %stored = extractvalue { i32, i1 } %attempt, 1
  br i1 %stored, label %done, label %again
done:
  ret void
}

;--- counted.ll
define void @kernel(ptr %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %seen = load atomic i32, ptr %flag monotonic, align 4
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %stay = icmp ult i32 %next, 100
  br i1 %stay, label %loop, label %done
done:
  ret void
}

;--- chase.ll
define void @kernel(ptr %links) {
entry:
  %lane = call i32 @falx.lane()
  br label %follow
follow:
  %at = phi i32 [ %lane, %entry ], [ %next, %follow ]
  %link = getelementptr i32, ptr %links, i32 %at
  %next = load i32, ptr %link
  %end = icmp eq i32 %next, 0
  br i1 %end, label %done, label %follow
done:
  ret void
}
declare i32 @falx.lane() memory(none)

;--- scale.ll
define void @kernel(ptr %a) {
  %lane = call i32 @falx.lane()
  %p = getelementptr float, ptr %a, i32 %lane
  %x = load float, ptr %p
  %y = fmul float %x, 2.0
  store float %y, ptr %p
  ret void
}
declare i32 @falx.lane() memory(none)
