/* The signatures of the operations on images. call.h explains a form. */
#ifndef KILN_IMPL_STAMP_IMAGE_FORMS_H
#define KILN_IMPL_STAMP_IMAGE_FORMS_H

#include "../core/call.h"

/* clang-format off */
#define KILN_IMPL_UNARY_PARAMS (kiln_mat src, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_UNARY_ARGS (src, dst, stream)
#define KILN_IMPL_UNARY_CALL {{&src}, NULL, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_UNARY_MASKED_PARAMS (kiln_mat src, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_UNARY_MASKED_ARGS (src, dst, mask, stream)
#define KILN_IMPL_UNARY_MASKED_CALL {{&src}, NULL, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_FILL_PARAMS (kiln_scalar scalar, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_FILL_ARGS (scalar, dst, stream)
#define KILN_IMPL_FILL_CALL {{NULL}, &scalar, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_FILL_MASKED_PARAMS (kiln_scalar scalar, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_FILL_MASKED_ARGS (scalar, dst, mask, stream)
#define KILN_IMPL_FILL_MASKED_CALL {{NULL}, &scalar, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_BINARY_PARAMS (kiln_mat a, kiln_mat b, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_BINARY_ARGS (a, b, dst, stream)
#define KILN_IMPL_BINARY_CALL {{&a, &b}, NULL, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_BINARY_MASKED_PARAMS (kiln_mat a, kiln_mat b, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_BINARY_MASKED_ARGS (a, b, dst, mask, stream)
#define KILN_IMPL_BINARY_MASKED_CALL {{&a, &b}, NULL, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_SCALAR_PARAMS (kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_SCALAR_ARGS (a, scalar, dst, stream)
#define KILN_IMPL_SCALAR_CALL {{&a}, &scalar, {&dst}, NULL, stream, KILN_IMPL_NO_EXTRAS}

/* The same signature, for a scalar that travels with its reciprocal. */
#define KILN_IMPL_DIVISOR_PARAMS KILN_IMPL_SCALAR_PARAMS
#define KILN_IMPL_DIVISOR_ARGS KILN_IMPL_SCALAR_ARGS
#define KILN_IMPL_DIVISOR_CALL KILN_IMPL_SCALAR_CALL

#define KILN_IMPL_SCALAR_MASKED_PARAMS (kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_mat mask, kiln_stream stream)
#define KILN_IMPL_SCALAR_MASKED_ARGS (a, scalar, dst, mask, stream)
#define KILN_IMPL_SCALAR_MASKED_CALL {{&a}, &scalar, {&dst}, &mask, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_SCALARS_PARAMS \
    (kiln_mat src, kiln_scalar scalar, kiln_scalar scalar2, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_SCALARS_ARGS (src, scalar, scalar2, dst, stream)
#define KILN_IMPL_SCALARS_CALL {{&src}, &scalar, {&dst}, NULL, stream, {NULL, &scalar2, {0, 0}, {0}}}

#define KILN_IMPL_NUMBER_PARAMS (kiln_mat src, double number, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_NUMBER_ARGS (src, number, dst, stream)
#define KILN_IMPL_NUMBER_CALL {{&src}, NULL, {&dst}, NULL, stream, {NULL, NULL, {0, 0}, {number}}}

#define KILN_IMPL_NUMBERS_PARAMS (kiln_mat src, double number, double number2, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_NUMBERS_ARGS (src, number, number2, dst, stream)
#define KILN_IMPL_NUMBERS_CALL {{&src}, NULL, {&dst}, NULL, stream, {NULL, NULL, {0, 0}, {number, number2}}}

#define KILN_IMPL_SCALED_PARAMS (kiln_mat a, kiln_mat b, double scale, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_SCALED_ARGS (a, b, scale, dst, stream)
#define KILN_IMPL_SCALED_CALL {{&a, &b}, NULL, {&dst}, NULL, stream, {NULL, NULL, {0, 0}, {scale}}}

#define KILN_IMPL_WEIGHTED_PARAMS \
    (kiln_mat a, kiln_mat b, double alpha, double beta, double offset, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_WEIGHTED_ARGS (a, b, alpha, beta, offset, dst, stream)
#define KILN_IMPL_WEIGHTED_CALL {{&a, &b}, NULL, {&dst}, NULL, stream, {NULL, NULL, {0, 0}, {alpha, beta, offset}}}

#define KILN_IMPL_TWO_TO_TWO_PARAMS (kiln_mat a, kiln_mat b, kiln_mat dst, kiln_mat dst2, kiln_stream stream)
#define KILN_IMPL_TWO_TO_TWO_ARGS (a, b, dst, dst2, stream)
#define KILN_IMPL_TWO_TO_TWO_CALL {{&a, &b}, NULL, {&dst, &dst2}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_FOUR_TO_TWO_PARAMS \
    (kiln_mat a_re, kiln_mat a_im, kiln_mat b_re, kiln_mat b_im, kiln_mat dst, kiln_mat dst2, kiln_stream stream)
#define KILN_IMPL_FOUR_TO_TWO_ARGS (a_re, a_im, b_re, b_im, dst, dst2, stream)
#define KILN_IMPL_FOUR_TO_TWO_CALL \
    {{&a_re, &a_im, &b_re, &b_im}, NULL, {&dst, &dst2}, NULL, stream, KILN_IMPL_NO_EXTRAS}

#define KILN_IMPL_FOUR_SCALED_PARAMS                                                                        \
    (kiln_mat a_re, kiln_mat a_im, kiln_mat b_re, kiln_mat b_im, double scale, kiln_mat dst, kiln_mat dst2, \
     kiln_stream stream)
#define KILN_IMPL_FOUR_SCALED_ARGS (a_re, a_im, b_re, b_im, scale, dst, dst2, stream)
#define KILN_IMPL_FOUR_SCALED_CALL \
    {{&a_re, &a_im, &b_re, &b_im}, NULL, {&dst, &dst2}, NULL, stream, {NULL, NULL, {0, 0}, {scale}}}

#define KILN_IMPL_SPLIT_PARAMS (kiln_mat src, const kiln_mat *planes, int count, kiln_stream stream)
#define KILN_IMPL_SPLIT_ARGS (src, planes, count, stream)
#define KILN_IMPL_SPLIT_CALL {{&src}, NULL, {NULL}, NULL, stream, {NULL, planes, {count, 0}, {0}}}

#define KILN_IMPL_INTERLEAVE_PARAMS (const kiln_mat *planes, int count, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_INTERLEAVE_ARGS (planes, count, dst, stream)
#define KILN_IMPL_INTERLEAVE_CALL {{NULL}, NULL, {&dst}, NULL, stream, {NULL, planes, {count, 0}, {0}}}

#define KILN_IMPL_REORDER_PARAMS (kiln_mat src, const int *order, int count, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_REORDER_ARGS (src, order, count, dst, stream)
#define KILN_IMPL_REORDER_CALL {{&src}, NULL, {&dst}, NULL, stream, {NULL, order, {count, 0}, {0}}}

#define KILN_IMPL_BORDER_PARAMS (kiln_mat src, int top, int left, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_BORDER_ARGS (src, top, left, dst, stream)
#define KILN_IMPL_BORDER_CALL {{&src}, NULL, {&dst}, NULL, stream, {NULL, NULL, {top, left}, {0}}}

#define KILN_IMPL_BORDER_FILL_PARAMS \
    (kiln_mat src, int top, int left, kiln_scalar scalar, kiln_mat dst, kiln_stream stream)
#define KILN_IMPL_BORDER_FILL_ARGS (src, top, left, scalar, dst, stream)
#define KILN_IMPL_BORDER_FILL_CALL {{&src}, &scalar, {&dst}, NULL, stream, {NULL, NULL, {top, left}, {0}}}
/* clang-format on */

#endif
