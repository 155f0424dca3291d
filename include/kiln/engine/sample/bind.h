/* Binds resizes, warps and to_tensor to the sampling engine. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_BIND_H
#define KILN_IMPL_ENGINE_SAMPLE_BIND_H

#include "../../stamp/stamp.h"
#include "area.h"
#include "resize.h"
#include "shrink.h"
#include "tensor.h"
#include "tensor_window.h"
#include "warp.h"
#if KILN_IMPL_HOST_PASS
#include "resize_launch.h"
#include "tensor_launch.h"
#include "warp_launch.h"
#endif

KILN_IMPL_ASSERT(sizeof(kiln_impl_tensor_job) <= 4096, "a kernel's arguments are limited to 4 KB")

/* clang-format off */
/* The option of each binder is a kiln_impl_method. */
#define KILN_IMPL_BIND_TAPS(stamp, name, type, to, form, batched, function, method) \
    KILN_IMPL_TAPS_WITH(stamp, name, type, method, NULL)
#define KILN_IMPL_BIND_TWO_TAPS(stamp, name, type, to, form, batched, function, method)                            \
    KILN_IMPL_IF(KILN_IMPL_IN_UCHAR##type##_, KILN_IMPL_ALL, KILN_IMPL_NOTHING)(                                   \
        KILN_IMPL_KERNEL(name##_shrink, KILN_IMPL_SHRINK_THREADS, KILN_IMPL_SHRINK_BLOCKS, kiln_impl_shrink_job,   \
                         kiln_impl_shrink(job)))                                                                   \
    KILN_IMPL_TAPS_WITH(stamp, name, type, method, KILN_IMPL_IF(KILN_IMPL_IN_UCHAR##type##_, name##_shrink_entry, NULL))
#define KILN_IMPL_TAPS_WITH(stamp, name, type, method, shrink_kernel)                                    \
    KILN_IMPL_KERNEL(name, KILN_IMPL_RESIZE_THREADS, 0, kiln_impl_resize_job,                            \
                     kiln_impl_resize(job, method, KILN_IMPL_TYPE##type))                                \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_resize(&call, name##_entry, shrink_kernel, method, \
                                                             KILN_IMPL_TYPE##type))
#define KILN_IMPL_BIND_WINDOWS(stamp, name, type, to, form, batched, function, method) \
    KILN_IMPL_WINDOWS_WITH(stamp, name, type, method, NULL)
#define KILN_IMPL_BIND_AREA(stamp, name, type, to, form, batched, function, method) \
    KILN_IMPL_KERNEL(name##_short, KILN_IMPL_AREA_THREADS, 0, kiln_impl_area_job,   \
                     kiln_impl_resize_area(job, KILN_IMPL_TYPE##type))              \
    KILN_IMPL_WINDOWS_WITH(stamp, name, type, method, name##_short_entry)
#define KILN_IMPL_WINDOWS_WITH(stamp, name, type, method, area_kernel)                                   \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WINDOW_THREADS,                                                     \
                     KILN_IMPL_WINDOW_BLOCKS - (KILN_IMPL_TYPE##type == KILN_DOUBLE),                    \
                     kiln_impl_windowed_job,                                                             \
                     kiln_impl_resize_windowed(job, method, KILN_IMPL_TYPE##type))                       \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_windowed(&call, name##_entry, area_kernel, method, \
                                                               KILN_IMPL_TYPE##type))

#define KILN_IMPL_BIND_AFFINE(...)      KILN_IMPL_WARP_WITH(KILN_IMPL_AFFINE, KILN_IMPL_OWN_TRANSFORM, __VA_ARGS__)
#define KILN_IMPL_BIND_PERSPECTIVE(...) KILN_IMPL_WARP_WITH(KILN_IMPL_PERSPECTIVE, KILN_IMPL_OWN_TRANSFORM, __VA_ARGS__)
#define KILN_IMPL_BIND_REMAP(...)       KILN_IMPL_WARP_WITH(KILN_IMPL_REMAP, KILN_IMPL_NO_TRANSFORM, __VA_ARGS__)
#define KILN_IMPL_OWN_TRANSFORM(batched) KILN_IMPL_UNLESS_##batched(&transform) KILN_IMPL_WHEN_##batched(NULL)
#define KILN_IMPL_NO_TRANSFORM(batched) NULL
#define KILN_IMPL_WARP_WITH(kind, given, stamp, name, type, to, form, batched, function, method)                    \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WARP_THREADS, KILN_IMPL_WARP_BLOCKS(kind, method, KILN_IMPL_TYPE##type),       \
                     kiln_impl_warp_job,                                                                            \
                     kiln_impl_warp(job, kind, method, KILN_IMPL_TYPE##type, batched))                              \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_warp(&call, name##_entry, kind, KILN_IMPL_TYPE##type,         \
                                                           given(batched), &border))

#define KILN_IMPL_BIND_FRAME_TAPS(...)    KILN_IMPL_TENSOR_WITH(kiln_impl_to_tensor, TENSOR, 0, __VA_ARGS__)
#define KILN_IMPL_BIND_FRAME_WINDOWS(...) KILN_IMPL_TENSOR_WITH(kiln_impl_to_tensor_windowed, WINDOW, 0, __VA_ARGS__)
#define KILN_IMPL_BIND_BOX_TAPS(...)      KILN_IMPL_TENSOR_WITH(kiln_impl_to_tensor, TENSOR, 1, __VA_ARGS__)
#define KILN_IMPL_BIND_BOX_WINDOWS(...)   KILN_IMPL_TENSOR_WITH(kiln_impl_to_tensor_windowed, WINDOW, 1, __VA_ARGS__)
#define KILN_IMPL_TENSOR_WITH(body, tuning, boxed, stamp, name, type, to, form, batched, function, method)       \
    KILN_IMPL_KERNEL(name, KILN_IMPL_##tuning##_THREADS, KILN_IMPL_##tuning##_BLOCKS, kiln_impl_tensor_job,      \
                     body(job, method, KILN_IMPL_TYPE##type, boxed))                                             \
    KILN_IMPL_LAUNCHER(stamp, const kiln_impl_tensor_call given = {                                              \
                           frames, count, &format, KILN_IMPL_WHEN_##boxed(&fit) KILN_IMPL_UNLESS_##boxed(NULL)}; \
                       return kiln_impl_launch_tensor(&call, name##_entry, method, KILN_IMPL_TYPE##type, &given))
/* clang-format on */

#endif
