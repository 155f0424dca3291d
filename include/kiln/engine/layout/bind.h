/* Binds flips, transposes, splits, merges and reorderings to the layout engine. */
#ifndef KILN_IMPL_ENGINE_LAYOUT_BIND_H
#define KILN_IMPL_ENGINE_LAYOUT_BIND_H

#include "../../stamp/stamp.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "move.h"
#include "transpose.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#include "planes.h"
#endif

/* clang-format off */
#define KILN_IMPL_MOVE_KERNEL(name, type, batched)                                                     \
    KILN_IMPL_KERNEL(name, KILN_IMPL_MOVE_THREADS, KILN_IMPL_MOVE_BLOCKS(batched), kiln_impl_move_job, \
                     kiln_impl_move(job, (int)sizeof(KILN_IMPL_C_TYPE##type), batched))
#define KILN_IMPL_TRANSPOSE_KERNEL(name, type, batched)                             \
    KILN_IMPL_KERNEL(name, KILN_IMPL_TRANSPOSE_THREADS, 0, kiln_impl_transpose_job, \
                     kiln_impl_transpose(job, kiln_impl_unit_of(KILN_IMPL_TYPE##type), batched))

/* The option of these two is the way in which the source is read. */
#define KILN_IMPL_BIND_FLIP(stamp, name, type, to, form, batched, function, way) \
    KILN_IMPL_MOVE_KERNEL(name, type, batched)                                   \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_flip(&call, name##_entry, KILN_IMPL_TYPE##type, way))
#define KILN_IMPL_BIND_TRANSPOSE(stamp, name, type, to, form, batched, function, way)                   \
    KILN_IMPL_TRANSPOSE_KERNEL(name, type, batched)                                                     \
    KILN_IMPL_MOVE_KERNEL(name##_move, type, batched)                                                   \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_transpose(&call, name##_entry, name##_move_entry, \
                                                                KILN_IMPL_TYPE##type, way))

#define KILN_IMPL_BIND_PLANES(stamp, name, type, to, form, batched, function, option)                       \
    KILN_IMPL_MOVE_KERNEL(name, type, batched)                                                              \
    KILN_IMPL_TRANSPOSE_KERNEL(name##_transpose, type, true)                                                \
    KILN_IMPL_LAUNCHER(stamp, const kiln_impl_planes all = {KILN_IMPL_UNLESS_##batched(planes, NULL)        \
                                                            KILN_IMPL_WHEN_##batched(NULL, planes), count}; \
        return kiln_impl_launch_planes(&call, name##_entry, name##_transpose_entry, KILN_IMPL_TYPE##type, &all))
#define KILN_IMPL_BIND_REORDER(stamp, name, type, to, form, batched, function, option) \
    KILN_IMPL_MOVE_KERNEL(name, type, batched)                                         \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_reorder(&call, name##_entry, KILN_IMPL_TYPE##type, order, count))
/* clang-format on */

#endif
