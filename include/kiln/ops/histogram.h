/* Histograms of bytes, and Otsu's threshold of one. */
#ifndef KILN_IMPL_OPS_HISTOGRAM_H
#define KILN_IMPL_OPS_HISTOGRAM_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_histogram(X)        X(KILN_IMPL_UNSIGNED_BYTE, KILN_IMPL_UNARY, KILN_IMPL_BIND_HISTOGRAM, 0)
#define KILN_IMPL_OP_histogram_masked(X) X(KILN_IMPL_UNSIGNED_BYTE, KILN_IMPL_UNARY_MASKED, KILN_IMPL_BIND_HISTOGRAM, 1)
#define KILN_IMPL_OP_otsu(X)             X(KILN_IMPL_DOUBLE_ONLY, KILN_IMPL_UNARY, KILN_IMPL_BIND_OTSU, ~)

#define KILN_IMPL_HISTOGRAM_OPS(X) \
    X(histogram) X(histogram_masked) X(otsu)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/reduce/otsu.h"

/* clang-format off */
#define KILN_IMPL_BIND_HISTOGRAM(name, type, to, form, masked)                                                         \
    KILN_IMPL_RESIDENT_KERNEL(name, KILN_IMPL_REDUCE_THREADS, KILN_IMPL_REDUCE_RESIDENT, kiln_impl_reduce_job,         \
        kiln_impl_bin(kiln_impl_reducer_of(job, kiln_impl_binning(masked), NULL, kiln_impl_bin_item, NULL, NULL, NULL, \
                                           NULL, NULL)))                                                               \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_histogram(kernel, kiln_impl_binning(masked), call))

#define KILN_IMPL_BIND_OTSU(name, type, to, form, detail)                                     \
    KILN_IMPL_KERNEL(name, KILN_IMPL_WARP_SIZE, kiln_impl_otsu_job, kiln_impl_find_otsu(job)) \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_otsu(kernel, call))
/* clang-format on */
#endif

#endif
