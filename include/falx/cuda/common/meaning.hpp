#pragma once

// In CUDA a cast to an integer saturates, and a store through a pointer of another type is seen. Falx's
// compiler keeps both in any unit that has this variable. Another compiler needs flags.

#ifdef FALX_FLOW_COMPILER
extern "C" [[gnu::used]] inline const char falx_cuda_meaning = 1;
#elif !defined(CU_HAS_FLAGS)
#error                                                                                                       \
    "this code was CUDA; compile it with -fno-strict-aliasing -fno-strict-float-cast-overflow -DCU_HAS_FLAGS"
#endif
