// The macros by which a program recognises the language, the implementation and its features.
#pragma once

#ifndef SYCL_LANGUAGE_VERSION // falx++ defines it, for code that asks before it includes anything.
#define SYCL_LANGUAGE_VERSION 202012L
#endif

#define SYCL_IMPLEMENTATION_FALX 1
#define SYCL_FEATURE_SET_FULL 1
#define SYCL_DEVICE_COPYABLE 1
#define __SYCL_SINGLE_SOURCE__ 1
#define __SYCL_UNNAMED_LAMBDA__ 1

#define SYCL_BACKEND_CPU 1
#define SYCL_KHR_DEFAULT_CONTEXT 1
#define SYCL_KHR_QUEUE_EMPTY_QUERY 1
#define SYCL_KHR_QUEUE_FLUSH 1
#define SYCL_EXT_ONEAPI_DEFAULT_CONTEXT 1
#define SYCL_EXT_ONEAPI_ENQUEUE_BARRIER 1
#define SYCL_EXT_ONEAPI_QUEUE_EMPTY 1

#define SYCL_KHR_DYNAMIC_ADDRSPACE_CAST 1
#define SYCL_KHR_STATIC_ADDRSPACE_CAST 1
#define SYCL_EXT_ONEAPI_BFLOAT16 1
#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1
#define SYCL_EXT_ONEAPI_CUDA_TEX_CACHE_READ 1
