/* Forms: the launchers' signatures. Each lists its parameters in order, up to the stream:
 *
 *     V(role, name)  a view, in one of the roles in launcher.h
 *     A(type, name)  any other argument
 *     W(form)        a workspace, whose _workspace_size has the parameters of that other form */
#ifndef KILN_IMPL_STAMP_FORMS_H
#define KILN_IMPL_STAMP_FORMS_H

/* clang-format off */
#define KILN_IMPL_FORM_UNARY(V, A, W)           V(SRC, src) V(DST, dst)
#define KILN_IMPL_FORM_UNARY_MASKED(V, A, W)    V(SRC, src) V(DST, dst) V(MASK, mask)
#define KILN_IMPL_FORM_BINARY(V, A, W)          V(SRC, a) V(SRC, b) V(DST, dst)
#define KILN_IMPL_FORM_BINARY_MASKED(V, A, W)   V(SRC, a) V(SRC, b) V(DST, dst) V(MASK, mask)
#define KILN_IMPL_FORM_SCALAR(V, A, W)          V(SRC, a) A(kiln_scalar, scalar) V(DST, dst)
#define KILN_IMPL_FORM_SCALAR_MASKED(V, A, W)   V(SRC, a) A(kiln_scalar, scalar) V(DST, dst) V(MASK, mask)
#define KILN_IMPL_FORM_FILL(V, A, W)            A(kiln_scalar, scalar) V(DST, dst)
#define KILN_IMPL_FORM_FILL_MASKED(V, A, W)     A(kiln_scalar, scalar) V(DST, dst) V(MASK, mask)
#define KILN_IMPL_FORM_SCALED(V, A, W)          V(SRC, a) V(SRC, b) A(double, scale) V(DST, dst)
#define KILN_IMPL_FORM_WEIGHTED(V, A, W) \
    V(SRC, a) V(SRC, b) A(double, alpha) A(double, beta) A(double, offset) V(DST, dst)
#define KILN_IMPL_FORM_LINEAR(V, A, W)          V(SRC, src) A(kiln_scalar, alpha) A(kiln_scalar, beta) V(DST, dst)
#define KILN_IMPL_FORM_POWER(V, A, W)           V(SRC, src) A(double, power) V(DST, dst)
#define KILN_IMPL_FORM_THRESHOLD(V, A, W)       V(SRC, src) A(double, threshold) V(DST, dst)
#define KILN_IMPL_FORM_BINARIZE(V, A, W)        V(SRC, src) A(double, threshold) A(double, maximum) V(DST, dst)
#define KILN_IMPL_FORM_RANGE(V, A, W)           V(SRC, src) A(kiln_scalar, lower) A(kiln_scalar, upper) V(DST, dst)
#define KILN_IMPL_FORM_LUT(V, A, W)             V(SRC, src) V(IN, table) V(DST, dst)
#define KILN_IMPL_FORM_XY(V, A, W)              V(SRC, x) V(SRC, y) V(DST, dst)
#define KILN_IMPL_FORM_TO_POLAR(V, A, W)        V(SRC, x) V(SRC, y) V(DST, magnitude) V(DST, angle)
#define KILN_IMPL_FORM_TO_CART(V, A, W)         V(SRC, magnitude) V(SRC, angle) V(DST, x) V(DST, y)
#define KILN_IMPL_FORM_SPECTRA(V, A, W) \
    V(SRC, a_re) V(SRC, a_im) V(SRC, b_re) V(SRC, b_im) V(DST, dst_re) V(DST, dst_im)
#define KILN_IMPL_FORM_SPECTRA_SCALED(V, A, W) \
    V(SRC, a_re) V(SRC, a_im) V(SRC, b_re) V(SRC, b_im) A(double, scale) V(DST, dst_re) V(DST, dst_im)

#define KILN_IMPL_FORM_BLEND(V, A, W)           V(SRC, foreground) V(SRC, background) V(SRC, weight) V(DST, dst)
#define KILN_IMPL_FORM_LAYERS(V, A, W)          V(SRC, foreground) V(SRC, background) V(DST, dst)
#define KILN_IMPL_FORM_ACCUMULATE(V, A, W)      V(SRC, src) A(double, alpha) V(DST, dst)
#define KILN_IMPL_FORM_ACCUMULATE_MASKED(V, A, W) V(SRC, src) A(double, alpha) V(DST, dst) V(MASK, mask)

#define KILN_IMPL_FORM_SPLIT(V, A, W)           V(SRC, src) V(PLANES, planes) A(int, count)
#define KILN_IMPL_FORM_MERGE(V, A, W)           V(PLANES, planes) A(int, count) V(DST, dst)
#define KILN_IMPL_FORM_REORDER(V, A, W)         V(SRC, src) A(const int *, order) A(int, count) V(DST, dst)
#define KILN_IMPL_FORM_BORDER(V, A, W)          V(SRC, src) A(int, top) A(int, left) V(DST, dst)
#define KILN_IMPL_FORM_BORDER_FILL(V, A, W)     V(SRC, src) A(int, top) A(int, left) A(kiln_scalar, scalar) V(DST, dst)

#define KILN_IMPL_FORM_WARP(V, A, W)            V(SRC, src) V(TRANSFORM, transform) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_REMAP(V, A, W)           V(SRC, src) V(SRC, map_x) V(SRC, map_y) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_FRAMES(V, A, W) \
    A(const kiln_frame *, frames) A(int, count) A(kiln_tensor_format, format) V(TENSOR, dst)
#define KILN_IMPL_FORM_BOXES(V, A, W)                                                          \
    A(const kiln_frame *, frames) A(int, count) V(IN, boxes) V(IN, box_count) A(kiln_fit, fit) \
    A(kiln_tensor_format, format) V(TENSOR, dst)

#define KILN_IMPL_FORM_FROM_TWO_PLANES(V, A, W)   V(SRC, y) V(SRC, uv) A(kiln_yuv, yuv) V(DST, dst)
#define KILN_IMPL_FORM_FROM_THREE_PLANES(V, A, W) V(SRC, y) V(SRC, u) V(SRC, v) A(kiln_yuv, yuv) V(DST, dst)
#define KILN_IMPL_FORM_FROM_PACKED(V, A, W)       V(SRC, src) A(kiln_yuv, yuv) V(DST, dst)
#define KILN_IMPL_FORM_TO_TWO_PLANES(V, A, W)     V(SRC, src) A(kiln_yuv, yuv) V(DST, y) V(DST, uv)

#define KILN_IMPL_FORM_SIDES(V, A, W)           V(SRC, src) A(int, width) A(int, height)
#define KILN_IMPL_FORM_BOX(V, A, W)             KILN_IMPL_FORM_SIDES(V, A, W) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_GAUSSIAN(V, A, W) \
    KILN_IMPL_FORM_SIDES(V, A, W) A(double, sigma_x) A(double, sigma_y) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_WEIGHTS(V, A, W) \
    V(SRC, src) A(const double *, weights) A(int, width) A(int, height) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_TWO_WEIGHTS(V, A, W)                                                            \
    V(SRC, src) A(const double *, weights_x) A(int, width) A(const double *, weights_y) A(int, height) \
    A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_SOBEL(V, A, W) \
    V(SRC, src) A(int, dx) A(int, dy) A(int, size) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_SOBEL_XY(V, A, W)  V(SRC, src) A(int, size) A(kiln_border, border) V(DST, dst_x) V(DST, dst_y)
#define KILN_IMPL_FORM_SCHARR(V, A, W)    V(SRC, src) A(int, dx) A(int, dy) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_SCHARR_XY(V, A, W) V(SRC, src) A(kiln_border, border) V(DST, dst_x) V(DST, dst_y)
#define KILN_IMPL_FORM_LAPLACIAN(V, A, W) V(SRC, src) A(int, size) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_BILATERAL(V, A, W) \
    V(SRC, src) A(int, size) A(double, sigma_color) A(double, sigma_space) A(kiln_border, border) V(DST, dst)
#define KILN_IMPL_FORM_ADAPTIVE(V, A, W) \
    V(SRC, src) A(int, size) A(double, offset) A(double, maximum) V(DST, dst)
#define KILN_IMPL_FORM_MEDIAN(V, A, W)          V(SRC, src) A(int, size) V(DST, dst)
#define KILN_IMPL_FORM_RECTANGLE(V, A, W)       KILN_IMPL_FORM_SIDES(V, A, W) V(DST, dst)
#define KILN_IMPL_FORM_RECTANGLE_TWICE(V, A, W) KILN_IMPL_FORM_RECTANGLE(V, A, W) W(KILN_IMPL_FORM_SIDES)
#define KILN_IMPL_FORM_ELEMENT(V, A, W) \
    V(SRC, src) A(const uint8_t *, element) A(int, width) A(int, height) V(DST, dst)
#define KILN_IMPL_FORM_ELEMENT_TWICE(V, A, W)   KILN_IMPL_FORM_ELEMENT(V, A, W) W(KILN_IMPL_FORM_SOURCE)

#define KILN_IMPL_FORM_SOURCE(V, A, W)          V(SRC, src)
#define KILN_IMPL_FORM_TOTAL(V, A, W)           V(SRC, src) V(OUT, result) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_TOTAL_MASKED(V, A, W)    V(SRC, src) V(OUT, result) V(MASK, mask) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_DIFFERENCE(V, A, W)      V(SRC, a) V(SRC, b) V(OUT, result) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_DIFFERENCE_MASKED(V, A, W) \
    V(SRC, a) V(SRC, b) V(OUT, result) V(MASK, mask) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_MIN_MAX(V, A, W)         V(SRC, src) V(OUT, minimum) V(OUT, maximum) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_MIN_MAX_MASKED(V, A, W) \
    V(SRC, src) V(OUT, minimum) V(OUT, maximum) V(MASK, mask) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_MOMENTS(V, A, W)         V(SRC, src) V(OUT, mean) V(OUT, deviation) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_MOMENTS_MASKED(V, A, W) \
    V(SRC, src) V(OUT, mean) V(OUT, deviation) V(MASK, mask) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_LOCATED(V, A, W) \
    V(SRC, src) V(OUT, minimum) V(OUT, maximum) V(XY, minimum_at) V(XY, maximum_at) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_LOCATED_MASKED(V, A, W)                                                    \
    V(SRC, src) V(OUT, minimum) V(OUT, maximum) V(XY, minimum_at) V(XY, maximum_at) V(MASK, mask) \
    W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_HISTOGRAM(V, A, W)       V(SRC, src) V(OUT, bins)
#define KILN_IMPL_FORM_HISTOGRAM_MASKED(V, A, W) V(SRC, src) V(OUT, bins) V(MASK, mask)
#define KILN_IMPL_FORM_OTSU(V, A, W)            V(IN, bins) V(OUT, level)
#define KILN_IMPL_FORM_FOUND_LEVEL(V, A, W) \
    V(IN, src) A(double, maximum) V(OUT, dst) V(OUT, level) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_BOUNDS(V, A, W)          V(SRC, src) V(OUT, box) V(OUT, count) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_PLACE_LIST(V, A, W)      V(IN, src) V(OUT, places) V(OUT, count) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_FROM_PLANES(V, A, W)     V(SETS, planes) V(DST, dst)
#define KILN_IMPL_FORM_SUMMARY(V, A, W)         V(IN, src) V(OUT, dst) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_TO_NORM(V, A, W)         V(IN, src) A(double, norm) V(OUT, dst) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_TO_NORM_MASKED(V, A, W) \
    V(IN, src) A(double, norm) V(OUT, dst) V(MASK, mask) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_TO_RANGE(V, A, W) \
    V(IN, src) A(double, low) A(double, high) V(OUT, dst) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_TO_RANGE_MASKED(V, A, W) \
    V(IN, src) A(double, low) A(double, high) V(OUT, dst) V(MASK, mask) W(KILN_IMPL_FORM_SOURCE)
#define KILN_IMPL_FORM_WINDOW(V, A, W)          V(IN, sums) V(IN, squares) A(int, width) A(int, height) V(OUT, dst)

#define KILN_IMPL_FORM_DISTANCE(V, A, W)        V(IN, a) V(IN, b) V(OUT, dst)
#define KILN_IMPL_FORM_PAIR(V, A, W)            V(IN, query) V(IN, train) A(int, k)
#define KILN_IMPL_FORM_KNN(V, A, W) \
    V(IN, query) V(IN, train) V(OUT, index) V(OUT, distance) W(KILN_IMPL_FORM_PAIR)
#define KILN_IMPL_FORM_KNN_MASKED(V, A, W) \
    V(IN, query) V(IN, train) V(OUT, index) V(OUT, distance) V(MASK, mask) W(KILN_IMPL_FORM_PAIR)
#define KILN_IMPL_FORM_RADIUS(V, A, W) \
    V(IN, query) V(IN, train) A(double, radius) V(OUT, index) V(OUT, distance) V(OUT, count) W(KILN_IMPL_FORM_PAIR)
#define KILN_IMPL_FORM_RADIUS_MASKED(V, A, W)                                                              \
    V(IN, query) V(IN, train) A(double, radius) V(OUT, index) V(OUT, distance) V(OUT, count) V(MASK, mask) \
    W(KILN_IMPL_FORM_PAIR)
#define KILN_IMPL_FORM_TRAINS(V, A, W)          V(IN, query) A(const kiln_mat *, trains) A(int, images) A(int, k)
#define KILN_IMPL_FORM_COLLECTION(V, A, W)                                                               \
    V(IN, query) A(const kiln_mat *, trains) A(int, images) V(OUT, index) V(OUT, distance) V(OUT, image) \
    W(KILN_IMPL_FORM_TRAINS)
#define KILN_IMPL_FORM_COLLECTION_MASKED(V, A, W)                                                        \
    V(IN, query) A(const kiln_mat *, trains) A(int, images) V(OUT, index) V(OUT, distance) V(OUT, image) \
    A(const kiln_mat *, masks) W(KILN_IMPL_FORM_TRAINS)
#define KILN_IMPL_FORM_SETS(V, A, W)            V(SETS, sets) V(IN, pairs)
#define KILN_IMPL_FORM_SET_PAIRS(V, A, W)                                                                  \
    V(SETS, sets) V(IN, pairs) V(IN, set_rows) A(kiln_match_rules, rules) A(int, checks) V(LISTS, matches) \
    V(LISTS, match_distance) V(OUT, count) W(KILN_IMPL_FORM_SETS)
#define KILN_IMPL_FORM_TWO_LISTS(V, A, W)                                                                \
    V(IN, index_a) V(KEY, distance_a) V(IN, index_b) V(IN, distance_b) A(int, offset_a) A(int, offset_b) \
    V(OUT, index) V(OUT, distance)
#define KILN_IMPL_FORM_NEIGHBOURS(V, A, W)      V(IN, index) V(KEY, distance)
#define KILN_IMPL_FORM_MATCHES(V, A, W) \
    A(kiln_match_rules, rules) V(OUT, matches) V(OUT, match_distance) V(OUT, count) W(KILN_IMPL_FORM_NEIGHBOURS)
#define KILN_IMPL_FORM_FILTER(V, A, W)          V(IN, index) V(KEY, distance) KILN_IMPL_FORM_MATCHES(V, A, W)
#define KILN_IMPL_FORM_FILTER_CROSS(V, A, W) \
    V(IN, index) V(KEY, distance) V(IN, reverse) KILN_IMPL_FORM_MATCHES(V, A, W)
#define KILN_IMPL_FORM_FILTER_IMAGES(V, A, W) \
    V(IN, index) V(KEY, distance) V(IN, image) KILN_IMPL_FORM_MATCHES(V, A, W)
#define KILN_IMPL_FORM_FILTER_IMAGES_CROSS(V, A, W) \
    V(IN, index) V(KEY, distance) V(IN, image) V(IN, reverse) KILN_IMPL_FORM_MATCHES(V, A, W)
/* clang-format on */

#endif
