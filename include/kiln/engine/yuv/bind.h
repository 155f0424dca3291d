/* Binds conversions to the YUV engine. */
#ifndef KILN_IMPL_ENGINE_YUV_BIND_H
#define KILN_IMPL_ENGINE_YUV_BIND_H

#include "../../stamp/stamp.h"
#include "job.h"
#if KILN_IMPL_DEVICE_PASS
#include "kernel.h"
#endif
#if KILN_IMPL_HOST_PASS
#include "launch.h"
#endif

/* clang-format off */
/* The option is a kiln_impl_yuv_format. */
#define KILN_IMPL_BIND_YUV_TO_BGR(stamp, name, type, to, form, batched, function, format) \
    KILN_IMPL_YUV_WITH(stamp, name, format, false, kiln_impl_from_yuv(job, format, false))
#define KILN_IMPL_BIND_YUV_TO_RGB(stamp, name, type, to, form, batched, function, format) \
    KILN_IMPL_YUV_WITH(stamp, name, format, false, kiln_impl_from_yuv(job, format, true))
#define KILN_IMPL_BIND_BGR_TO_YUV(stamp, name, type, to, form, batched, function, format) \
    KILN_IMPL_YUV_WITH(stamp, name, format, true, kiln_impl_to_nv12(job, false))
#define KILN_IMPL_BIND_RGB_TO_YUV(stamp, name, type, to, form, batched, function, format) \
    KILN_IMPL_YUV_WITH(stamp, name, format, true, kiln_impl_to_nv12(job, true))
#define KILN_IMPL_YUV_WITH(stamp, name, format, encodes, body)                \
    KILN_IMPL_KERNEL(name, KILN_IMPL_YUV_THREADS, 0, kiln_impl_yuv_job, body) \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_yuv(&call, name##_entry, format, yuv, encodes))
/* clang-format on */

#endif
