/* What differs between compilers and between C and C++. Every header can rely on this one, backend or none. */
#ifndef KILN_IMPL_BACKEND_COMPILER_H
#define KILN_IMPL_BACKEND_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__) && (!defined(_MSVC_TRADITIONAL) || _MSVC_TRADITIONAL)
#error "kiln needs MSVC's conforming preprocessor: add /Zc:preprocessor, or for nvcc -Xcompiler /Zc:preprocessor"
#endif

#if defined(__CUDACC__) && !defined(KILN_HOST)
#define KILN_IMPL_CUDA 1
#else
#define KILN_IMPL_CUDA 0
#endif

#if KILN_IMPL_CUDA || defined(KILN_HOST)
#define KILN_IMPL_HAS_BACKEND 1
#else
#define KILN_IMPL_HAS_BACKEND 0
#endif

/* nvcc reads a file once for the host and once for each architecture. Reading is a good part of what a stamp costs, so
 * each pass skips the code that only the other runs. Any other compiler makes one pass, which is both. */
#if !KILN_IMPL_CUDA || defined(__CUDA_ARCH__)
#define KILN_IMPL_DEVICE_PASS KILN_IMPL_HAS_BACKEND
#define KILN_IMPL_FOR_DEVICE(...) __VA_ARGS__
#else
#define KILN_IMPL_DEVICE_PASS 0
#define KILN_IMPL_FOR_DEVICE(...)
#endif
#if !KILN_IMPL_CUDA || !defined(__CUDA_ARCH__)
#define KILN_IMPL_HOST_PASS KILN_IMPL_HAS_BACKEND
#define KILN_IMPL_FOR_HOST(...) __VA_ARGS__
#define KILN_IMPL_HOST_BODY(...) __VA_ARGS__
#else
#define KILN_IMPL_HOST_PASS 0
#define KILN_IMPL_FOR_HOST(...)
#define KILN_IMPL_HOST_BODY(...) return 0; /* in place of a host function's statements */
#endif

#if defined(__GNUC__) || defined(__clang__)
#define KILN_IMPL_UNUSED __attribute__((unused))
#else
#define KILN_IMPL_UNUSED
#endif

/* Every function is static, so that two vendored copies of kiln never bind to each other's. HOST code runs in the
 * caller, DEVICE code in a kernel, and FN in both. */
#define KILN_IMPL_HOST static inline KILN_IMPL_UNUSED

/* Host code that a file's stamps share. At -O3, a copy in each of them would double their compile time. */
#ifdef __OPTIMIZE__
#define KILN_IMPL_SHARED_HOST static __attribute__((noinline, unused))
#else
#define KILN_IMPL_SHARED_HOST KILN_IMPL_HOST
#endif

/* -G folds nothing, and keeps arrays on the stack, which the driver reserves for every thread that the card can run. */
#ifdef __CUDACC_DEBUG__
#define KILN_IMPL_DEBUG_KERNELS 1
#else
#define KILN_IMPL_DEBUG_KERNELS 0
#endif

/* There and in host code, inlining would only multiply the code. */
#if KILN_IMPL_CUDA && (KILN_IMPL_DEBUG_KERNELS || !KILN_IMPL_DEVICE_PASS)
#define KILN_IMPL_DEVICE static __device__ inline KILN_IMPL_UNUSED
#define KILN_IMPL_FN static __host__ __device__ inline KILN_IMPL_UNUSED
#elif KILN_IMPL_CUDA
#define KILN_IMPL_DEVICE static __device__ __forceinline__ KILN_IMPL_UNUSED
#define KILN_IMPL_FN static __host__ __device__ __forceinline__ KILN_IMPL_UNUSED
#else
#define KILN_IMPL_DEVICE KILN_IMPL_HOST
#define KILN_IMPL_FN KILN_IMPL_HOST
#endif

/* Device code that is seldom run, and too long to copy into each caller. */
#if KILN_IMPL_CUDA
#define KILN_IMPL_COLD_DEVICE static __device__ __noinline__ KILN_IMPL_UNUSED
#else
#define KILN_IMPL_COLD_DEVICE KILN_IMPL_HOST
#endif

/* For a user's function that kernels call. If a __host__ __device__ function calls a host one, nvcc only warns, and the
 * kernel computes nonsense. From a __device__ function that is an error, and the device pass lets host code call it. */
#if KILN_IMPL_CUDA && KILN_IMPL_DEVICE_PASS && defined(__NVCC__)
#define KILN_FN KILN_IMPL_DEVICE
#else
#define KILN_FN KILN_IMPL_FN
#endif

#ifdef __CUDA_ARCH__
#define KILN_IMPL_UNROLL _Pragma("unroll")
#define KILN_IMPL_UNROLL_2 _Pragma("unroll 2")
#define KILN_IMPL_UNROLL_4 _Pragma("unroll 4")
#define KILN_IMPL_NO_UNROLL _Pragma("unroll 1")
#else
#define KILN_IMPL_UNROLL
#define KILN_IMPL_UNROLL_2
#define KILN_IMPL_UNROLL_4
#define KILN_IMPL_NO_UNROLL
#endif

#ifdef __cplusplus
#define KILN_IMPL_EXTERN extern "C"
#define KILN_IMPL_ASSERT(holds, message) static_assert(holds, message);
#define KILN_IMPL_THREAD_LOCAL thread_local
#else
#define KILN_IMPL_EXTERN extern
#define KILN_IMPL_ASSERT(holds, message) _Static_assert(holds, message);
#define KILN_IMPL_THREAD_LOCAL _Thread_local
#endif
#define KILN_IMPL_ERROR(message) KILN_IMPL_ASSERT(false, message)

/* nvcc quotes the line of an error with its macros expanded, and a stamp is one line. A pragma ends that line. */
#ifdef __NVCC__
#define KILN_IMPL_NEW_LINE _Pragma("nv_diagnostic push") _Pragma("nv_diagnostic pop")
#else
#define KILN_IMPL_NEW_LINE
#endif

/* Asserts that a function's address has the type that the typedef `pointer` names. */
/* clang-format off */
#ifdef __cplusplus
#define KILN_IMPL_ASSERT_TYPE(pointer, function, message)                           \
    struct pointer##_test {                                                         \
        static char (&match(pointer))[1];                                           \
        static char (&match(...))[2];                                               \
    };                                                                              \
    KILN_IMPL_NEW_LINE static_assert(sizeof(pointer##_test::match(&function)) == 1, \
    KILN_IMPL_NEW_LINE message);
#else
#define KILN_IMPL_ASSERT_TYPE(pointer, function, message) \
    _Static_assert(_Generic(&function, pointer : true, default : false), message);
#endif
/* clang-format on */

/* Warns of an ignored result, unless it is cast to void. gcc's warn_unused_result would warn of that too. */
#if defined(__cplusplus) && (__cplusplus >= 201703L || (defined(__GNUC__) && !defined(__clang__)))
#define KILN_IMPL_NODISCARD [[nodiscard]]
#elif defined(__clang__)
#define KILN_IMPL_NODISCARD __attribute__((warn_unused_result))
#elif defined(__GNUC__) && __GNUC__ >= 11
#define KILN_IMPL_NODISCARD __extension__ [[__nodiscard__]]
#else
#define KILN_IMPL_NODISCARD
#endif

/* The two linkages of a public function that returns a status. */
#define KILN_IMPL_STATIC_API KILN_IMPL_NODISCARD KILN_IMPL_HOST
#ifdef __cplusplus
#define KILN_IMPL_EXTERN_API extern "C" KILN_IMPL_NODISCARD
#else
#define KILN_IMPL_EXTERN_API KILN_IMPL_NODISCARD extern
#endif

/* Some Windows SDKs define NAN and INFINITY in ways that device code can't use. */
#define KILN_IMPL_NAN kiln_impl_float_of(0x7FC00000U)
#define KILN_IMPL_INFINITY kiln_impl_float_of(0x7F800000U)

KILN_IMPL_FN float kiln_impl_float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

KILN_IMPL_FN uint32_t kiln_impl_bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KILN_IMPL_FN uint64_t kiln_impl_bits_of_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Only a file that nvcc compiles is sure to have CUDA's own messages at hand. */
KILN_IMPL_HOST const char *kiln_impl_cuda_message(int error)
{
#if KILN_IMPL_CUDA
    return cudaGetErrorString((cudaError_t)error);
#else
    (void)error;
    return "a CUDA call failed; kiln_status_cuda_error() gives its code";
#endif
}

#endif
