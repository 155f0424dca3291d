/* The built-in metrics, and the tables that pick one's functions by type. Inside kiln's macros a metric's name has an
 * underscore after it. A name that isn't listed here is the prefix of a user's functions. */
#ifndef KILN_IMPL_OPS_METRICS_H
#define KILN_IMPL_OPS_METRICS_H

#include "../stamp/stamp.h"

/* clang-format off */
/* X(types, family, kind, as in engine/distance/metric.h) */
#define KILN_IMPL_METRIC_l1_(X)            X(KILN_IMPL_NUMERIC, KILN_IMPL_L1, 0)
#define KILN_IMPL_METRIC_l2_(X)            X(KILN_IMPL_NUMERIC, KILN_IMPL_L2, KILN_IMPL_ROOTED)
#define KILN_IMPL_METRIC_l2sqr_(X)         X(KILN_IMPL_NUMERIC, KILN_IMPL_L2, 0)
#define KILN_IMPL_METRIC_hamming_(X)       X(KILN_IMPL_INTEGERS, KILN_IMPL_HAMMING, 0)
#define KILN_IMPL_METRIC_hamming2_(X)      X(KILN_IMPL_INTEGERS, KILN_IMPL_HAMMING2, 0)
#define KILN_IMPL_METRIC_cosine_(X)        X(KILN_IMPL_SINGLE, KILN_IMPL_COSINE, KILN_IMPL_SCALE_FREE)
#define KILN_IMPL_METRIC_inner_product_(X) X(KILN_IMPL_SINGLE, KILN_IMPL_INNER, 0)

/* A group in a user's kernel can't go back to a cached query's memory to rescale it, so its cosine sums doubles. */
#define KILN_IMPL_METRIC_kiln_impl_group_cosine_(X) X(KILN_IMPL_SINGLE, KILN_IMPL_GROUP_COSINE, 0)
#define KILN_IMPL_IS_cosine_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_GROUP(metric) KILN_IMPL_IF(KILN_IMPL_IS_##metric, kiln_impl_group_cosine_, metric)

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
#define KILN_IMPL_COSINE_32F  kiln_impl_angle_, kiln_impl_cosine_floats, KILN_IMPL_UNPACKED
#define KILN_IMPL_GROUP_COSINE_32F \
    kiln_impl_wide_angle_, kiln_impl_cosine_doubles, KILN_IMPL_UNPACKED
#define KILN_IMPL_INNER_32F   kiln_impl_floats_, kiln_impl_inner_floats, KILN_IMPL_UNPACKED
#define KILN_IMPL_UNPACKED    false, NULL, KILN_IMPL_NO_SCANS

/* The class that holds the values of two types: a row for one, from which the other picks. */
#define KILN_IMPL_MIX_uchar  8, 16, 32, 32F, 64F
#define KILN_IMPL_MIX_schar  KILN_IMPL_MIX_uchar
#define KILN_IMPL_MIX_ushort 16, 16, 32, 32F, 64F
#define KILN_IMPL_MIX_short  KILN_IMPL_MIX_ushort
#define KILN_IMPL_MIX_int    32, 32, 32, 64F, 64F
#define KILN_IMPL_MIX_float  32F, 32F, 64F, 32F, 64F
#define KILN_IMPL_MIX_double 64F, 64F, 64F, 64F, 64F
#define KILN_IMPL_PICK_uchar(b, s, i, f, d, family)  family##_##b
#define KILN_IMPL_PICK_schar(b, s, i, f, d, family)  family##_##b
#define KILN_IMPL_PICK_ushort(b, s, i, f, d, family) family##_##s
#define KILN_IMPL_PICK_short(b, s, i, f, d, family)  family##_##s
#define KILN_IMPL_PICK_int(b, s, i, f, d, family)    family##_##i
#define KILN_IMPL_PICK_float(b, s, i, f, d, family)  family##_##f
#define KILN_IMPL_PICK_double(b, s, i, f, d, family) family##_##d
/* clang-format on */

#define KILN_IMPL_FIELD_1(types, family, kind) types
#define KILN_IMPL_FIELD_2(types, family, kind) family
#define KILN_IMPL_FIELD_3(types, family, kind) kind
#define KILN_IMPL_IF_BUILT_IN(metric, yes, no) KILN_IMPL_IF(KILN_IMPL_METRIC_##metric(KILN_IMPL_FOUND), yes, no)
#define KILN_IMPL_METRIC_TYPES(metric) \
    KILN_IMPL_IF_BUILT_IN(metric, KILN_IMPL_METRIC_##metric(KILN_IMPL_FIELD_1), KILN_IMPL_NUMERIC)
#define KILN_IMPL_METRIC_TAKES(metric, type) KILN_IMPL_JOIN(KILN_IMPL_METRIC_TYPES(metric), type##_)

/* Expands to: kind, sum, step, packed, packed step, scans. */
#define KILN_IMPL_PARTS(metric, a, b) \
    KILN_IMPL_IF_BUILT_IN(metric, KILN_IMPL_BUILT_IN_PARTS, KILN_IMPL_OWN_PARTS)(metric, a, b)
#define KILN_IMPL_OWN_PARTS(metric, a, b) KILN_IMPL_USER_WRITTEN, metric, metric##step, KILN_IMPL_UNPACKED
#define KILN_IMPL_BUILT_IN_PARTS(metric, a, b)    \
    KILN_IMPL_METRIC_##metric(KILN_IMPL_FIELD_3), \
        KILN_IMPL_PICK(KILN_IMPL_PICK##b, KILN_IMPL_MIX##a, KILN_IMPL_METRIC_##metric(KILN_IMPL_FIELD_2))
#define KILN_IMPL_PICK(picker, ...) picker(__VA_ARGS__)

#define KILN_IMPL_WITH_METRIC(name, metric, a, b) KILN_IMPL_WITH_PARTS(name, a, b, KILN_IMPL_PARTS(metric, a, b))
#define KILN_IMPL_WITH_PARTS(...) KILN_IMPL_METRIC_FROM(__VA_ARGS__)
#define KILN_IMPL_SCANS_OF(metric, type) KILN_IMPL_SCANS_IN(KILN_IMPL_PARTS(metric, type, type))
#define KILN_IMPL_SCANS_IN(...) KILN_IMPL_SIXTH(__VA_ARGS__)
#define KILN_IMPL_SIXTH(kind, sums, step, packed, packed_step, scans) scans

#if KILN_IMPL_HAS_BACKEND
#include "metric_steps.h"
#endif

#endif
