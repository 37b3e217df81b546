; RUN: %opt -passes=falx-arithmetic -S %s | FileCheck %s

; CHECK-LABEL: @difference(
; CHECK: [[MINUS:%.*]] = fneg float %a
; CHECK: call float @llvm.fma.f32(float [[MINUS]], float %b, float %c)
define float @difference(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %result = fsub contract float %c, %product
  ret float %result
}

; What is not fused here may not be fused later.
; CHECK-LABEL: @apart(
; CHECK: fmul float %a, %b
; CHECK: fadd float %product, %c
define float @apart(float %a, float %b, float %c) {
  %product = fmul float %a, %b
  %result = fadd contract float %product, %c
  ret float %result
}

; Nor may fast math reorder anything in one variant alone.
; CHECK-LABEL: @fast(
; CHECK: fadd float %a, %b
define float @fast(float %a, float %b) {
  %result = fadd fast float %a, %b
  ret float %result
}
