/* Gives any bits to the argument checks and launch plans of each engine. No kernel runs: a call that reaches a launch
 * must have regions that fit in memory, and destinations that are apart from the rest or exactly in place. */
#include <setjmp.h>

#include <kiln/backend/host_threads.h>

static void check_launch(const kiln_impl_launch *launch);
#define kiln_impl_run_grid check_launch

#include <kiln/kiln.h>

/* clang-format off */
#define STAMPS(X)                                                                                                     \
    X(add_masked, short) X(border_reflect, uchar) X(transpose, float) X(flip_both, uchar) X(split, short)             \
    X(sum_masked, uchar) X(row_max, float) X(col_sum, uchar) X(histogram, uchar) X(normalize_l2, float)               \
    X(integral, uchar, int) X(rect_std_dev, int, int) X(pairwise_l1, float) X(knn_hamming, uchar) X(radius_l2, float) \
    X(knn_merge, float) X(match_filter_cross, float) X(resize_linear, uchar) X(resize_cubic, uchar)                   \
    X(resize_area, uchar) X(resize_cubic_antialiased, uchar) X(remap_linear, uchar) X(nv12_to_bgr, uchar)             \
    X(to_tensor_linear_antialiased, uchar) X(gaussian, uchar) X(box_std_dev, double) X(open, double)                  \
    X(median, uchar) X(pyr_up, uchar)
/* clang-format on */
STAMPS(KILN_DEFINE)

__extension__ typedef unsigned __int128 wide;

static jmp_buf enough;
static unsigned launches, views;
static const uint8_t *input, *input_end;

static wide end_of(const kiln_impl_region *r)
{
    return r->start + (wide)(r->images - 1) * r->stride + (wide)(r->rows - 1) * r->step + r->row_bytes;
}

static void check_launch(const kiln_impl_launch *launch)
{
    for (const kiln_impl_region *a = launch->regions; a < launch->regions + launch->region_count; a++) {
        if (!a->rows || !a->row_bytes)
            continue;
        KILN_IMPL_REQUIRE(a->start && end_of(a) <= UINTPTR_MAX, "a region wraps round");
        for (const kiln_impl_region *b = launch->regions; a->writable && b < launch->regions + launch->region_count;
             b++)
            KILN_IMPL_REQUIRE(!b->rows || !b->row_bytes || kiln_impl_same_bytes(a, b) ||
                                  !(kiln_impl_region_holds(b, a->start, 1) || kiln_impl_region_holds(a, b->start, 1)),
                              "a destination overlaps another view");
    }
    if (++launches > 8) /* a vast view could take billions */
        longjmp(enough, 1);
}

static unsigned next_byte(void)
{
    return input < input_end ? *input++ : 0;
}

/* Small numbers, and those near any power of two. */
static uint64_t next_number(void)
{
    const unsigned kind = next_byte(), rest = next_byte();
    return kind < 128 ? rest : ((uint64_t)1 << kind % 64) + (uint64_t)(int64_t)(int8_t)rest;
}

/* A view that suits the call, at an address of its own, unless the input spoils some of its fields. */
static kiln_mat next_view(uint64_t rows, uint64_t cols, int channels, kiln_type type)
{
    const unsigned spoilt = next_byte();
    kiln_mat m = kiln_mat_wrap((void *)((uintptr_t)(spoilt >> 5 ? spoilt >> 5 : 8 + views) << 59),
                               (int64_t)(spoilt & 1 ? next_number() : rows),
                               (int64_t)(spoilt & 2 ? next_number() : cols), channels, type, 0);
    views++;
    m.step += spoilt & 4 ? next_number() : 0;
    m.data = (void *)((uintptr_t)m.data + (spoilt & 8 ? next_number() : 0));
    m.channels = spoilt & 16 ? (int)next_number() : channels;
    return m;
}

static void call_on_images(unsigned which, uint64_t h, uint64_t w, int c, kiln_workspace space)
{
    const int one = (int)next_number(), other = (int)next_number();
    const kiln_type types[] = {KILN_SHORT, KILN_UCHAR, KILN_FLOAT, KILN_UCHAR, KILN_SHORT, KILN_UCHAR,
                               KILN_FLOAT, KILN_UCHAR, KILN_UCHAR, KILN_FLOAT, KILN_UCHAR, KILN_INT};
    const kiln_type t = types[which];
    const kiln_mat src = next_view(h, w, c, t), same = next_view(h, w, c, t), mask = next_view(h, w, 1, KILN_UCHAR);
    const kiln_mat planes[] = {next_view(h, w, 1, t), next_view(h, w, c - 1, t)};
    (void)(kiln_sum_masked_uchar_workspace_size(src) + kiln_col_sum_uchar_workspace_size(src) +
           kiln_integral_uchar_int_workspace_size(src));
    switch (which) {
    case 0:
        (void)kiln_add_masked_short(src, same, next_view(h, w, c, t), mask, NULL);
        break;
    case 1:
        (void)kiln_border_reflect_uchar(src, one, other, next_view(h + 300, w + 300, c, t), NULL);
        break;
    case 2:
        (void)kiln_transpose_float(src, next_view(w, h, c, t), NULL);
        break;
    case 3:
        (void)kiln_flip_both_uchar(src, same, NULL);
        break;
    case 4:
        (void)kiln_split_short(src, planes, 2, NULL);
        break;
    case 5:
        (void)kiln_sum_masked_uchar(src, next_view(1, 1, c, KILN_DOUBLE), mask, space, NULL);
        break;
    case 6:
        (void)kiln_row_max_float(src, next_view(h, 1, c, t), space, NULL);
        break;
    case 7:
        (void)kiln_col_sum_uchar(src, next_view(1, w, c, t), space, NULL);
        break;
    case 8:
        (void)kiln_histogram_uchar(src, next_view(1, 256, c, KILN_DOUBLE), NULL);
        break;
    case 9:
        (void)kiln_normalize_l2_float(src, 1, same, space, NULL);
        break;
    case 10:
        (void)kiln_integral_uchar_int(src, next_view(h + 1, w + 1, c, KILN_INT), space, NULL);
        break;
    default:
        (void)kiln_rect_std_dev_int_int(src, same, one, other,
                                        next_view(h - (uint64_t)other, w - (uint64_t)one, c, KILN_FLOAT), NULL);
    }
}

static void call_on_descriptors(unsigned which, uint64_t queries, uint64_t length, int c, kiln_workspace space)
{
    const uint64_t trains = next_number(), k = next_number();
    const kiln_type t = which == 1 ? KILN_UCHAR : KILN_FLOAT;
    const kiln_mat query = next_view(queries, length, c, t), train = next_view(trains, length, c, t);
    const kiln_mat index = next_view(queries, k, 1, KILN_INT), distance = next_view(queries, k, 1, KILN_FLOAT);
    (void)(kiln_knn_hamming_uchar_workspace_size(query, train, (int)k) +
           kiln_radius_l2_float_workspace_size(query, train, (int)k) +
           kiln_match_filter_cross_float_workspace_size(index, distance));
    switch (which) {
    case 0:
        (void)kiln_pairwise_l1_float(query, train, next_view(queries, trains, 1, t), NULL);
        break;
    case 1:
        (void)kiln_knn_hamming_uchar(query, train, index, distance, space, NULL);
        break;
    case 2:
        (void)kiln_radius_l2_float(query, train, 1, index, distance, next_view(queries, 1, 1, KILN_INT), space, NULL);
        break;
    case 3:
        (void)kiln_knn_merge_float(index, distance, index, distance, 0, (int)trains, index, distance, NULL);
        break;
    default: {
        const kiln_mat reverse = next_view(trains, 1, 1, KILN_INT), matches = next_view(length, 3, 1, KILN_INT);
        const kiln_mat kept = next_view(length, 1, 1, t), count = next_view(1, 1, 1, KILN_INT);
        (void)kiln_match_filter_cross_float(index, distance, reverse, kiln_match_rules_of(0.8, 9), matches, kept, count,
                                            space, NULL);
    }
    }
}

static void call_between_sizes(unsigned which, uint64_t h, uint64_t w, int c)
{
    const uint64_t rows = next_number(), cols = next_number();
    const kiln_mat src = next_view(h, w, c, KILN_UCHAR), dst = next_view(rows, cols, c, KILN_UCHAR);
    const kiln_mat y = next_view(h, w, 1, KILN_UCHAR), uv = next_view(h / 2 + h % 2, w / 2 + w % 2, 2, KILN_UCHAR);
    kiln_status (*const resizes[])(kiln_mat, kiln_mat, kiln_stream) = {
        kiln_resize_linear_uchar, kiln_resize_cubic_uchar, kiln_resize_area_uchar, kiln_resize_cubic_antialiased_uchar};
    if (which < 4) {
        (void)resizes[which](src, dst, NULL);
    } else if (which == 4) {
        (void)kiln_remap_linear_uchar(src, next_view(rows, cols, 2, KILN_FLOAT), kiln_mat_none(),
                                      kiln_border_of((kiln_border_mode)next_byte()), dst, NULL);
    } else if (which == 5) {
        (void)kiln_nv12_to_bgr_uchar(y, uv, (kiln_yuv)next_byte(), src, NULL);
    } else {
        const kiln_tensor_format format = kiln_tensor_format_of(KILN_RGB, kiln_scalar_all(0), kiln_scalar_all(1), 0);
        kiln_frame frame = kiln_frame_of_yuv(KILN_NV12, y, uv, KILN_BT709);
        frame.crop.x = (int)next_number();
        frame.crop.width = (int)next_number();
        frame.place = kiln_place_fitted(frame.crop, KILN_CENTER_CROP, (int)cols, (int)rows);
        (void)kiln_to_tensor_linear_antialiased_uchar(&frame, 1, format, kiln_batch_of(dst, 1, 0), NULL);
    }
}

static void call_on_windows(unsigned which, uint64_t h, uint64_t w, int c, kiln_workspace space)
{
    const kiln_type t = which == 1 || which == 2 ? KILN_DOUBLE : KILN_UCHAR;
    const int width = (int)next_number(), height = (int)next_number(), scale = which == 4;
    const kiln_mat src = next_view(h, w, c, t), dst = next_view(h << scale, w << scale, c, t);
    const kiln_border border = kiln_border_of((kiln_border_mode)next_byte());
    (void)kiln_open_double_workspace_size(src, width, height);
    if (which == 0)
        (void)kiln_gaussian_uchar(src, width, height, next_byte() / 8.0, 0, border, dst, NULL);
    else if (which == 1)
        (void)kiln_box_std_dev_double(src, width, height, border, dst, NULL);
    else if (which == 2)
        (void)kiln_open_double(src, width, height, dst, space, NULL);
    else if (which == 3)
        (void)kiln_median_uchar(src, width, dst, NULL);
    else
        (void)kiln_pyr_up_uchar(src, dst, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { ON_IMAGES = 12, ON_DESCRIPTORS = 5, BETWEEN_SIZES = 7, ON_WINDOWS = 5 };
    input = data;
    input_end = data + size;
    launches = views = 0;
    const unsigned which = next_byte() % (ON_IMAGES + ON_DESCRIPTORS + BETWEEN_SIZES + ON_WINDOWS);
    const uint64_t rows = next_number(), cols = next_number();
    const int channels = 1 + (int)(next_number() % KILN_MAX_CHANNELS);
    const kiln_workspace space = {(void *)(uintptr_t)4096, ((size_t)1 << 58) - next_number()};
    if (setjmp(enough))
        return 0;
    if (which >= ON_IMAGES + ON_DESCRIPTORS + BETWEEN_SIZES)
        call_on_windows(which % ON_WINDOWS, rows, cols, channels, space);
    else if (which >= ON_IMAGES + ON_DESCRIPTORS)
        call_between_sizes(which - ON_IMAGES - ON_DESCRIPTORS, rows, cols, channels);
    else
        (which < ON_IMAGES ? call_on_images : call_on_descriptors)(which % ON_IMAGES, rows, cols, channels, space);
    return 0;
}
