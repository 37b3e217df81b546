// How CUDA's libraries name the type of an array's elements, and the ways to emulate one.
// The numbers are NVIDIA's.
#pragma once

// clang-format off
// NOLINTBEGIN(modernize-use-using, readability-identifier-naming)
typedef enum cudaDataType_t {
  CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_8I, CUDA_C_32F, CUDA_C_64F, CUDA_C_16F, CUDA_C_8I,
  CUDA_R_8U, CUDA_C_8U, CUDA_R_32I, CUDA_C_32I, CUDA_R_32U, CUDA_C_32U, CUDA_R_16BF, CUDA_C_16BF,
  CUDA_R_4I, CUDA_C_4I, CUDA_R_4U, CUDA_C_4U, CUDA_R_16I, CUDA_C_16I, CUDA_R_16U, CUDA_C_16U,
  CUDA_R_64I, CUDA_C_64I, CUDA_R_64U, CUDA_C_64U, CUDA_R_8F_E4M3, CUDA_R_8F_E5M2, CUDA_R_8F_UE8M0, CUDA_R_6F_E2M3,
  CUDA_R_6F_E3M2, CUDA_R_4F_E2M1
} cudaDataType_t;
typedef cudaDataType_t cudaDataType;

typedef enum { CUDA_EMULATION_STRATEGY_DEFAULT, CUDA_EMULATION_STRATEGY_PERFORMANT, CUDA_EMULATION_STRATEGY_EAGER }
  cudaEmulationStrategy, cudaEmulationStrategy_t;
typedef enum { CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC, CUDA_EMULATION_MANTISSA_CONTROL_FIXED }
  cudaEmulationMantissaControl, cudaEmulationMantissaControl_t;
// NOLINTEND(modernize-use-using, readability-identifier-naming)
// clang-format on
