/* Binds built-in filters to the stencil engine. */
#ifndef KILN_IMPL_ENGINE_STENCIL_BIND_H
#define KILN_IMPL_ENGINE_STENCIL_BIND_H

#include "../../stamp/stamp.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "banded.h"
#include "bilateral.h"
#include "median.h"
#include "median_counting.h"
#include "pyramid.h"
#include "rectangle.h"
#include "separable.h"
#include "three.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "bilateral_launch.h"
#include "general_launch.h"
#include "median_launch.h"
#include "morphology_launch.h"
#include "pyramid_launch.h"
#endif

KILN_IMPL_ASSERT(sizeof(kiln_impl_general_job) + sizeof(float) * KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE <= 4096,
                 "a kernel's arguments are limited to 4 KB")

/* clang-format off */
/* A row's function takes the call, `window`, the source's type, and the form's arguments that aren't views. It checks
 * those, and describes the window. */
#define KILN_IMPL_DESCRIBE(function, type, form)                                                               \
    kiln_impl_window_args window;                                                                              \
    function(&call, &window, KILN_IMPL_TYPE##type form(KILN_IMPL_NOTHING, KILN_IMPL_NAME, KILN_IMPL_NOTHING));
#define KILN_IMPL_FILTER(kind, type, to) kiln_impl_filter_of(kind, KILN_IMPL_TYPE##type, KILN_IMPL_TYPE##to)
#define KILN_IMPL_IS_WIDE(type, to)                                                                               \
    (KILN_IMPL_TYPE##type == KILN_INT || KILN_IMPL_TYPE##type == KILN_DOUBLE || KILN_IMPL_TYPE##to == KILN_INT || \
     KILN_IMPL_TYPE##to == KILN_DOUBLE)
#define KILN_IMPL_IF_UCHAR(type, yes, no) KILN_IMPL_IF(KILN_IMPL_IN_UCHAR##type##_, yes, no)

/* The options of these four are a kiln_impl_filter_kind, or for a blur a macro that gives one for a type. */
#define KILN_IMPL_GAUSSIAN_KIND(type) ((type) == KILN_UCHAR ? KILN_IMPL_FIXED_BLUR : KILN_IMPL_BLUR)
#define KILN_IMPL_BOX_KIND(type) ((type) <= KILN_INT ? KILN_IMPL_EXACT_MEAN : KILN_IMPL_BLUR)
#define KILN_IMPL_BIND_SEPARABLE(...)       KILN_IMPL_SEPARABLE_WITH(0, false, __VA_ARGS__)
#define KILN_IMPL_BIND_ADAPTIVE(...)        KILN_IMPL_SEPARABLE_WITH(0, true, __VA_ARGS__)
#define KILN_IMPL_BIND_ADAPTIVE_BANDED(...) KILN_IMPL_SEPARABLE_WITH(1, true, __VA_ARGS__)
#define KILN_IMPL_BIND_BLUR(stamp, name, type, to, form, batched, function, kind_for)                                 \
    KILN_IMPL_CALL_WITH(KILN_IMPL_SEPARABLE_WITH, KILN_IMPL_IF_UCHAR(type, 1, 0), false, stamp, name, type, to, form, \
                        batched, function, kind_for(KILN_IMPL_TYPE##type))
#define KILN_IMPL_SEPARABLE_WITH(banded, adaptive, stamp, name, type, to, form, batched, function, kind)              \
    KILN_IMPL_KERNEL(name, KILN_IMPL_SEPARABLE_THREADS, KILN_IMPL_IS_WIDE(type, to) ? 0 : KILN_IMPL_SEPARABLE_BLOCKS, \
                     kiln_impl_separable_job, kiln_impl_separable(job, KILN_IMPL_FILTER(kind, type, to), adaptive))   \
    KILN_IMPL_WHEN_##banded(                                                                                          \
        KILN_IMPL_BANDED_KERNEL(name##_short, KILN_IMPL_BANDED_BLOCKS, 1, kind, adaptive)                             \
        KILN_IMPL_BANDED_KERNEL(name##_middling, KILN_IMPL_BANDED_BLOCKS, 2, kind, adaptive)                          \
        KILN_IMPL_BANDED_KERNEL(name##_tall, KILN_IMPL_TALL_BLOCKS, KILN_IMPL_MOST_PRODUCTS_DOWN, kind, adaptive))    \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_DESCRIBE(function, type, form)                                                \
        kiln_impl_kernel *const kernels[] = {                                                                         \
            name##_entry, KILN_IMPL_WHEN_##banded(name##_short_entry, name##_middling_entry, name##_tall_entry)};     \
        return kiln_impl_launch_separable(&call, kernels[0], banded ? kernels + 1 : NULL, &window,                    \
                                          KILN_IMPL_FILTER(kind, type, to)))
#define KILN_IMPL_BANDED_KERNEL(name, blocks, most, kind, adaptive)                         \
    KILN_IMPL_KERNEL(name, KILN_IMPL_BANDED_THREADS, blocks, kiln_impl_banded_job,          \
                     kiln_impl_banded(job, most, (kind) == KILN_IMPL_EXACT_MEAN, adaptive))

/* Before CUDA 12.1, a kernel's arguments are limited to 4 KB, which is 21x21 doubles. */
#if defined(CUDART_VERSION) && CUDART_VERSION < 12010
#define KILN_IMPL_MOST_DOUBLES (21 * 21)
#else
#define KILN_IMPL_MOST_DOUBLES (KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE)
#endif
#define KILN_IMPL_BIND_GENERAL(stamp, name, type, to, form, batched, function, option)                            \
    KILN_IMPL_GENERAL_WITH(0, KILN_IMPL_PRODUCTS, 1,                                                              \
        (KILN_IMPL_IS_WIDE(type, to) ? 2 * KILN_IMPL_MOST_DOUBLES : KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE), \
        stamp, name, type, to, form, function)
/* The option is the count of destinations. */
#define KILN_IMPL_ONE_DESTINATION 1
#define KILN_IMPL_TWO_DESTINATIONS 2
#define KILN_IMPL_BIND_DERIVATIVES(stamp, name, type, to, form, batched, function, destinations)                     \
    KILN_IMPL_CALL_WITH(KILN_IMPL_GENERAL_WITH, KILN_IMPL_IF_UCHAR(type, 1, 0), KILN_IMPL_DIFFERENCES, destinations, \
                        destinations * 2 * 7 * 7, stamp, name, type, to, form, function)
#define KILN_IMPL_GENERAL_WITH(three, kind, destinations, words, stamp, name, type, to, form, function)              \
    typedef struct {                                                                                                 \
        kiln_impl_general_job general;                                                                               \
        uint32_t weights[words];                                                                                     \
    } name##_job;                                                                                                    \
    KILN_IMPL_KERNEL(name, KILN_IMPL_GENERAL_THREADS, 0, name##_job,                                                 \
                     kiln_impl_general(&job->general, job->weights, destinations, KILN_IMPL_FILTER(kind, type, to))) \
    KILN_IMPL_WHEN_##three(                                                                                          \
        KILN_IMPL_KERNEL(name##_three, KILN_IMPL_WALK_THREADS, KILN_IMPL_WALK_BLOCKS, name##_job,                    \
                         kiln_impl_derivatives_3(&job->general, job->weights, destinations, KILN_IMPL_TYPE##to)))    \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_DESCRIBE(function, type, form)                                               \
        const kiln_impl_filter f = KILN_IMPL_FILTER(kind, type, to);                                                 \
        name##_job job;                                                                                              \
        return kiln_impl_launch_general(&call, name##_entry,                                                         \
            KILN_IMPL_WHEN_##three(name##_three_entry) KILN_IMPL_UNLESS_##three(NULL), &job.general, job.weights,    \
            (int)sizeof job.weights / kiln_impl_sum_bytes(f), &window, f))

#define KILN_IMPL_GOING_DOWN false
#define KILN_IMPL_GOING_UP true
#define KILN_IMPL_BIND_PYRAMID(stamp, name, type, to, form, batched, function, up)                            \
    KILN_IMPL_KERNEL(name, KILN_IMPL_PYRAMID_THREADS, 0, kiln_impl_stencil_job,                               \
                     kiln_impl_pyramid(job, KILN_IMPL_TYPE##type, up))                                        \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_pyramid(&call, name##_entry, KILN_IMPL_TYPE##type, up))

#define KILN_IMPL_BIND_BILATERAL(stamp, name, type, to, form, batched, function, option)                      \
    KILN_IMPL_KERNEL(name, KILN_IMPL_BILATERAL_THREADS, 0, kiln_impl_bilateral_job,                           \
                     kiln_impl_bilateral(job, KILN_IMPL_TYPE##type))                                          \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_DESCRIBE(function, type, form)                                        \
                       return kiln_impl_launch_bilateral(&call, name##_entry, &window, KILN_IMPL_TYPE##type))

/* The option of these two is KILN_IMPL_ERODE or its like. */
#define KILN_IMPL_BIND_RECTANGLE(stamp, name, type, to, form, batched, function, stages)                               \
    KILN_IMPL_KERNEL(name, KILN_IMPL_RECTANGLE_THREADS, KILN_IMPL_RECTANGLE_BLOCKS, kiln_impl_rectangle_job,           \
                     kiln_impl_by_rectangle(job, KILN_IMPL_TYPE##type, (stages) % 2 == 0, (stages) >= KILN_IMPL_OPEN)) \
    KILN_IMPL_KERNEL(name##_long, KILN_IMPL_SEPARABLE_THREADS, 0, kiln_impl_separable_job,                             \
                     kiln_impl_separable(job, KILN_IMPL_FILTER(KILN_IMPL_LEAST, type, type), false))                   \
    KILN_IMPL_MORPHOLOGY_WITH(stamp, type, form, function, stages, name##_entry, name##_long_entry, NULL)              \
    KILN_IMPL_IF_SIZED(form, KILN_IMPL_SIZER)(                                                                         \
        stamp, return kiln_impl_stages_workspace(call.src, KILN_IMPL_TYPE##type, true, width, height))
#define KILN_IMPL_BIND_ELEMENT(stamp, name, type, to, form, batched, function, stages)         \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WALK_THREADS, 0, kiln_impl_element_job,                   \
                     kiln_impl_by_element(job, KILN_IMPL_TYPE##type))                          \
    KILN_IMPL_MORPHOLOGY_WITH(stamp, type, form, function, stages, NULL, NULL, name##_entry)   \
    KILN_IMPL_IF_SIZED(form, KILN_IMPL_SIZER)(                                                 \
        stamp, return kiln_impl_stages_workspace(call.src, KILN_IMPL_TYPE##type, false, 0, 0))
#define KILN_IMPL_MORPHOLOGY_WITH(stamp, type, form, function, stages, ...)                              \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_DESCRIBE(function, type, form)                                   \
                       const kiln_impl_morphology kernels = {__VA_ARGS__, KILN_IMPL_TYPE##type, stages}; \
                       return kiln_impl_launch_morphology(&call, &kernels, &window))

#define KILN_IMPL_BIND_MEDIAN(stamp, name, type, to, form, batched, function, option)                                 \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WALK_THREADS, KILN_IMPL_WALK_BLOCKS, kiln_impl_stencil_job,                      \
                     kiln_impl_median_3(job, KILN_IMPL_TYPE##type))                                                   \
    KILN_IMPL_KERNEL(name##_network, KILN_IMPL_NETWORK_THREADS, 0, kiln_impl_stencil_job,                             \
                     kiln_impl_median_network(job, KILN_IMPL_TYPE##type))                                             \
    KILN_IMPL_IF(KILN_IMPL_IN_BYTES##type##_, KILN_IMPL_ALL, KILN_IMPL_NOTHING)(                                      \
        KILN_IMPL_KERNEL(name##_counting, KILN_IMPL_COUNTING_THREADS, 0, kiln_impl_stencil_job,                       \
                         kiln_impl_median_counting(job, KILN_IMPL_TYPE##type)))                                       \
    KILN_IMPL_LAUNCHER(stamp, KILN_IMPL_DESCRIBE(function, type, form)                                                \
        kiln_impl_kernel *const kernels[] = {name##_entry, name##_network_entry,                                      \
                                             KILN_IMPL_IF(KILN_IMPL_IN_BYTES##type##_, name##_counting_entry, NULL)}; \
        return kiln_impl_launch_median(&call, kernels, &window, KILN_IMPL_TYPE##type))
/* clang-format on */

#endif
