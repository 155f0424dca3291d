/* A stamp of each engine, and of each way to bind a user's function, for checks that only compile. */
#include <kiln/kiln.h>
#include <kiln/memory.h>

KILN_EXPORT(add_masked, uchar)
KILN_EXPORT(convert_scaled, float, half)
KILN_EXPORT_BATCHED(convert, float, bfloat16)
KILN_EXPORT(flip_horizontal, short)
KILN_EXPORT_BATCHED(border_reflect, uchar)
KILN_EXPORT(transpose, uchar)
KILN_EXPORT(resize_linear, uchar)
KILN_EXPORT(resize_area, uchar)
KILN_EXPORT_BATCHED(warp_affine_linear, uchar)
KILN_EXPORT(to_tensor_linear, half)
KILN_EXPORT(bgr_to_hsv, uchar)
KILN_EXPORT(nv12_to_bgr, uchar)
KILN_EXPORT(gaussian, uchar)
KILN_EXPORT(filter, double)
KILN_EXPORT_BATCHED(open, uchar)
KILN_EXPORT(min_max_loc, float)
KILN_EXPORT_BATCHED(sum, uchar)
KILN_EXPORT(col_max, int)
KILN_EXPORT(threshold_otsu, uchar)
KILN_EXPORT(find_nonzero, uchar)
KILN_EXPORT(arg_max, half, uchar)
KILN_EXPORT(integral, int, int)
KILN_EXPORT(knn_hamming, uchar)
KILN_EXPORT(knn_l2, float)
KILN_EXPORT(match_filter, float)
KILN_EXPORT(distance_l1, float)

KILN_FN float gap(float a, float b)
{
    return a - b;
}

KILN_FN float at_half(kiln_sampler_float image, float x)
{
    return kiln_sample_linear_float(image, x, 0.5);
}

KILN_FN float rise(kiln_window_float w, float below)
{
    return KILN_AT(w, 1, 0) - below;
}

#ifdef IN_REGISTERS /* a guide shares a tensor scan's registers, and may spill a few */
KILN_EXPORT(match_pairs_hamming, uchar)
#else
KILN_FN bool others(kiln_candidate c)
{
    return c.query != c.train;
}

KILN_DEFINE_GUIDED(other_rows, match_pairs, hamming, uchar, others, void)
#endif
KILN_EXPORT_STENCIL(rises, rise, void, (float, pixel(float)), float, 3, 1)
KILN_EXPORT_MAP(halfway, at_half, void, (sampled(float), float), float)
KILN_EXPORT_MAP(gaps, gap, void, (float, float), float)
KILN_EXPORT_REDUCE(widest_gap, gap, void, (float, float), float, max)
