/* The built-in metrics. Inside kiln's macros a metric's name has an underscore after it. */
#ifndef KILN_IMPL_OPS_METRICS_H
#define KILN_IMPL_OPS_METRICS_H

#include "table.h"

/* clang-format off */
/* X(types, family, kind, as in engine/distance/metric.h) */
#define KILN_IMPL_METRIC_l1_(X)            X(KILN_IMPL_IN_STORAGE, KILN_IMPL_L1, 0)
#define KILN_IMPL_METRIC_l2_(X) \
    X(KILN_IMPL_IN_STORAGE, KILN_IMPL_L2, KILN_IMPL_AS_SQUARES | KILN_IMPL_ROOTED)
#define KILN_IMPL_METRIC_l2sqr_(X)         X(KILN_IMPL_IN_STORAGE, KILN_IMPL_L2, KILN_IMPL_AS_SQUARES)
#define KILN_IMPL_METRIC_hamming_(X)       X(KILN_IMPL_IN_INTEGERS, KILN_IMPL_HAMMING, 0)
#define KILN_IMPL_METRIC_hamming2_(X)      X(KILN_IMPL_IN_INTEGERS, KILN_IMPL_HAMMING2, 0)
#define KILN_IMPL_METRIC_cosine_(X) \
    X(KILN_IMPL_IN_EMBEDDINGS, KILN_IMPL_COSINE, KILN_IMPL_AS_PRODUCT | KILN_IMPL_SCALE_FREE)
#define KILN_IMPL_METRIC_inner_product_(X) X(KILN_IMPL_IN_EMBEDDINGS, KILN_IMPL_INNER, KILN_IMPL_AS_PRODUCT)

/* A group in a user's kernel can't go back to a cached query's memory to rescale it, so its cosine sums doubles. */
#define KILN_IMPL_GROUP_METRIC_cosine_(X) X(KILN_IMPL_IN_EMBEDDINGS, KILN_IMPL_GROUP_COSINE, 0)

/* A family's parts for each class of types, named by its bits: the prefix of its sum, its step, and its packed step
 * and tensor scans. */
#define KILN_IMPL_L1_8        kiln_impl_count_, kiln_impl_l1_integers, true, kiln_impl_l1_packed, KILN_IMPL_NO_SCANS
#define KILN_IMPL_L1_16       kiln_impl_count_, kiln_impl_l1_integers, KILN_IMPL_UNPACKED
#define KILN_IMPL_L1_32       kiln_impl_long_count_, kiln_impl_l1_integers, KILN_IMPL_UNPACKED
#define KILN_IMPL_L1_32F      kiln_impl_floats_, kiln_impl_l1_floats, KILN_IMPL_UNPACKED
#define KILN_IMPL_L1_64F      kiln_impl_doubles_, kiln_impl_l1_doubles, KILN_IMPL_UNPACKED
#define KILN_IMPL_L2_8        kiln_impl_count_, kiln_impl_l2_shorts, true, kiln_impl_l2_packed, KILN_IMPL_BYTE_SCANS
#define KILN_IMPL_L2_16       kiln_impl_count_, kiln_impl_l2_shorts, KILN_IMPL_UNPACKED
#define KILN_IMPL_L2_32       kiln_impl_halved_, kiln_impl_l2_ints, KILN_IMPL_UNPACKED
#define KILN_IMPL_L2_32F      kiln_impl_floats_, kiln_impl_l2_floats, false, NULL, KILN_IMPL_HALF_SCANS
#define KILN_IMPL_L2_64F      kiln_impl_doubles_, kiln_impl_l2_doubles, KILN_IMPL_UNPACKED
#define KILN_IMPL_HAMMING_8 \
    kiln_impl_count_, KILN_IMPL_HAMMING_STEP, true, kiln_impl_hamming_packed, KILN_IMPL_BIT_SCANS
#define KILN_IMPL_HAMMING_16  KILN_IMPL_HAMMING_8
#define KILN_IMPL_HAMMING_32  KILN_IMPL_HAMMING_8
#define KILN_IMPL_HAMMING2_8 \
    kiln_impl_count_, KILN_IMPL_HAMMING2_STEP, true, kiln_impl_hamming2_packed, KILN_IMPL_NO_SCANS
#define KILN_IMPL_HAMMING2_16 KILN_IMPL_HAMMING2_8
#define KILN_IMPL_HAMMING2_32 KILN_IMPL_HAMMING2_8
#define KILN_IMPL_COSINE_32F  kiln_impl_angle_, kiln_impl_cosine_floats, false, NULL, KILN_IMPL_STREAMED_SCAN
#define KILN_IMPL_GROUP_COSINE_32F \
    kiln_impl_wide_angle_, kiln_impl_cosine_doubles, KILN_IMPL_UNPACKED
#define KILN_IMPL_INNER_32F   kiln_impl_floats_, kiln_impl_inner_floats, false, NULL, KILN_IMPL_STREAMED_SCAN
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "metric_steps.h"
#endif

#endif
