/* arg_max and arg_min, across channels and across planes. The arena's elements have many ties, NaNs and zeros. */
#include "images.h"
#include "locating_stamps.h"

typedef struct {
    kiln_status (*channels)(kiln_mat, kiln_mat, kiln_stream);
    kiln_status (*planes)(kiln_batch, kiln_mat, kiln_stream);
    kiln_type from, to;
    double sign;
} arg_op;

/* clang-format off */
#define SIGN_max 1
#define SIGN_min (-1)
#define ROW(way, from, to)                                                                                              \
    {kiln_arg_##way##_##from##_##to, kiln_arg_##way##_planes_##from##_##to, KILN_IMPL_TYPE_##from, KILN_IMPL_TYPE_##to, \
     SIGN_##way},
static const arg_op ops[] = {ARG_STAMPS(ROW, max, min)};
/* clang-format on */

/* The first NaN, or else the first of the greatest. */
static int winner(const double *values, int count, double sign)
{
    int best = 0;
    for (int i = 0; i < count; i++) {
        if (isnan(values[i]))
            return i;
        best = sign * values[i] > sign * values[best] ? i : best;
    }
    return best;
}

static void mirror_channels(kiln_mat src, kiln_mat dst, double sign)
{
    const kiln_mat host = mirror_of(src);
    double values[KILN_MAX_CHANNELS];
    for (int64_t n = 0; n < dst.rows * dst.cols; n++) {
        for (int c = 0; c < src.channels; c++)
            values[c] = element_value(&host, n / dst.cols, n % dst.cols, c);
        mirror_set(dst, n / dst.cols, n % dst.cols, winner(values, src.channels, sign));
    }
}

static void mirror_planes(kiln_batch planes, int first, int count, kiln_mat dst, double sign)
{
    double values[KILN_MAX_CHANNELS];
    for (int64_t n = 0; n < dst.rows * dst.cols * dst.channels; n++) {
        const int64_t y = n / dst.channels / dst.cols, x = n / dst.channels % dst.cols;
        for (int i = 0; i < count; i++) {
            const kiln_mat host = mirror_of(kiln_batch_at(planes, first + i));
            values[i] = element_value(&host, y, x, (int)(n % dst.channels));
        }
        mirror_put(dst, y, x, (int)(n % dst.channels), nearest_element(winner(values, count, sign), dst.type));
    }
}

static void across_channels(void **state)
{
    (void)state;
    static const int counts[] = {1, 2, 3, 4, 8, 16, 21, 32, 33, 64, 80, 150, 256, 300, 512};
    for (size_t n = 0; n < 2 * COUNT(ops) * COUNT(counts); n++) {
        const arg_op *op = &ops[n / 2 % COUNT(ops)];
        const int channels = counts[n / 2 / COUNT(ops)], rows = 1 + random_below(3);
        const int cols = 1 + random_below(1 + (int)any_size(13) / channels + 20);
        if (channels > 256 && op->to == KILN_UCHAR)
            continue;
        arena_reset();
        const kiln_mat src =
            n % 2 ? scattered_view(rows, cols, channels, op->from) : arena_view(rows, cols, channels, op->from, 0, 0);
        const kiln_mat dst = n % 2 ? scattered_view(rows, cols, 1, op->to) : arena_view(rows, cols, 1, op->to, 0, 0);
        if (random_below(2))
            mirror_scramble(src);
        arena_upload();
        assert_ok(op->channels(src, dst, NULL));
        mirror_channels(src, dst, op->sign);
        arena_verify("across channels");
    }
}

/* Dense planes of an odd size are each in another phase. */
static void across_planes(void **state)
{
    (void)state;
    static const int counts[] = {1, 2, 3, 4, 5, 9, 21, 256};
    for (size_t n = 0; n < 2 * COUNT(ops) * COUNT(counts); n++) {
        const arg_op *op = &ops[n / 2 % COUNT(ops)];
        const int count = counts[n / 2 / COUNT(ops)], rows = 1 + random_below(3), channels = 1 + (n % 7 == 0);
        const int cols = 1 + random_below(count > 21 ? 40 : 700);
        arena_reset();
        const kiln_mat all = arena_view(n % 2 ? 0 : (int64_t)count * rows, cols, channels, op->from, 0, 0);
        const kiln_batch planes =
            n % 2 ? scattered_batch(count, rows, cols, channels, op->from)
                  : kiln_batch_of(kiln_mat_roi(all, 0, 0, cols, rows), count, (size_t)rows * all.step);
        const kiln_mat dst =
            n % 2 ? scattered_view(rows, cols, channels, op->to) : arena_view(rows, cols, channels, op->to, 0, 0);
        for (int i = 0, finite = random_below(2); finite && i < count; i++)
            mirror_scramble(kiln_batch_at(planes, i));
        arena_upload();
        assert_ok(op->planes(planes, dst, NULL));
        mirror_planes(planes, 0, count, dst, op->sign);
        arena_verify("across planes");
    }
}

static void batches(void **state)
{
    (void)state;
    enum { IMAGES = 3, COUNTED = 5, ROWS = 3, COLS = 50 };
    arena_reset();
    const kiln_batch pixels = scattered_batch(IMAGES, ROWS, COLS, COUNTED, KILN_FLOAT),
                     planes = scattered_batch((int64_t)IMAGES * COUNTED, ROWS, COLS, 1, KILN_FLOAT),
                     first = scattered_batch(IMAGES, ROWS, COLS, 1, KILN_UCHAR),
                     second = scattered_batch(IMAGES, ROWS, COLS, 1, KILN_UCHAR);
    arena_upload();
    assert_ok(kiln_arg_max_batched_float_uchar(pixels, first, NULL));
    assert_ok(kiln_arg_max_planes_batched_float_uchar(planes, second, NULL));
    assert_refused(
        kiln_arg_max_planes_batched_float_uchar(kiln_batch_of(planes.first, 14, planes.stride), second, NULL),
        KILN_ARG_SRC, KILN_SIZE_MISMATCH);
    for (int i = 0; i < IMAGES; i++) {
        mirror_channels(kiln_batch_at(pixels, i), kiln_batch_at(first, i), 1);
        mirror_planes(planes, i * COUNTED, COUNTED, kiln_batch_at(second, i), 1);
    }
    arena_verify("batches");
}

static void refusals(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat deep = scattered_view(2, 3, 257, KILN_UCHAR), dst = scattered_view(2, 3, 1, KILN_UCHAR),
                   two = scattered_view(2, 3, 2, KILN_UCHAR);
    const kiln_batch planes = scattered_batch(257, 2, 3, 1, KILN_UCHAR),
                     few = kiln_batch_of(planes.first, 3, planes.stride);
    arena_upload();
    assert_refused(kiln_arg_max_uchar_uchar(deep, dst, NULL), KILN_ARG_SRC, KILN_TOO_LARGE);
    assert_refused(kiln_arg_max_uchar_uchar(two, two, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_arg_max_uchar_uchar(dst, dst, NULL), KILN_ARG_SRC, KILN_OVERLAP);
    assert_refused(kiln_arg_max_float_uchar(two, dst, NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
    assert_refused(kiln_arg_max_planes_uchar_uchar(planes, dst, NULL), KILN_ARG_SRC, KILN_TOO_LARGE);
    assert_refused(kiln_arg_max_planes_uchar_uchar(kiln_batch_of(dst, 0, 0), dst, NULL), KILN_ARG_SRC,
                   KILN_SIZE_MISMATCH);
    assert_refused(kiln_arg_max_planes_uchar_uchar(few, kiln_batch_at(few, 2), NULL), KILN_ARG_SRC, KILN_OVERLAP);
    assert_refused(kiln_arg_max_planes_uchar_uchar(few, kiln_mat_roi(dst, 0, 0, 2, 2), NULL), KILN_ARG_DST,
                   KILN_SIZE_MISMATCH);
    assert_ok(kiln_arg_max_uchar_uchar(kiln_mat_roi(two, 0, 0, 0, 2), kiln_mat_roi(dst, 0, 0, 0, 2), NULL));
    arena_verify("refusals");
}

TEST_GROUP(cmocka_unit_test(across_channels), cmocka_unit_test(across_planes), cmocka_unit_test(batches),
           cmocka_unit_test(refusals))
