; RUN: %opt -passes='falx-spmd-masks,dce' -S %s | FileCheck %s --implicit-check-not='phi <16 x i1>'

define <16 x float> @kernel(<16 x float> %x) {
entry:
  br label %loop

; CHECK: phi <16 x i32> [ splat (i32 -1), %entry ], [ [[STAYING:%.*]], %loop ]
; CHECK: icmp slt <16 x i32> {{.*}}, zeroinitializer
; CHECK: [[STAYING]] = and <16 x i32>
; To ask whether any lane stays, the two registers are first combined.
; CHECK: or <8 x i32>
; CHECK: icmp ne i8 {{.*}}, 0
loop:
  %mask = phi <16 x i1> [ splat (i1 true), %entry ], [ %staying, %loop ]
  %y = phi <16 x float> [ %x, %entry ], [ %z, %loop ]
  %twice = fadd <16 x float> %y, %y
  %z = select <16 x i1> %mask, <16 x float> %twice, <16 x float> %y
  %small = fcmp olt <16 x float> %z, splat (float 100.0)
  %staying = select <16 x i1> %mask, <16 x i1> %small, <16 x i1> zeroinitializer
  %bits = bitcast <16 x i1> %staying to i16
  %any = icmp ne i16 %bits, 0
  br i1 %any, label %loop, label %done

done:
  ret <16 x float> %z
}
