; With AVX-512, an approximate reciprocal root is estimated and refined, 512 bits at a time.
; RUN: %opt -passes=falx-root-estimates -S %s | FileCheck %s

; CHECK: call <8 x double> @llvm.x86.avx512.rsqrt14.pd.512
; CHECK-COUNT-4: call <8 x double> @llvm.fma
; CHECK: fcmp uno
; CHECK: call <8 x double> @llvm.x86.avx512.rsqrt14.pd.512
; CHECK-NOT: fdiv afn
; CHECK: %exact = fdiv <16 x double>
define void @kernel(<16 x double> %x, ptr %a, ptr %b) {
  %root = call <16 x double> @llvm.sqrt.v16f64(<16 x double> %x)
  %approximate = fdiv afn <16 x double> splat (double 1.0), %root
  %exact = fdiv <16 x double> splat (double 1.0), %root
  store <16 x double> %approximate, ptr %a
  store <16 x double> %exact, ptr %b
  ret void
}
