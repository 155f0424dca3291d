/* The element-wise engine beyond the built-in operations: many operands, mixed pixels, batches and sliced launches. */
#include "support/arena.h"
#include "support/engine_stamps.h"

enum { TRIALS = 40, ROWS = 3 };

static kiln_mat scattered(int64_t cols, int channels, kiln_type type)
{
    return arena_view(ROWS, cols, channels, type, random_below(2) * random_below(16),
                      random_below(2) * random_below(9));
}

static int64_t start_trial(void)
{
    arena_reset();
    return 1 + random_below(4 << random_below(11));
}

static element mirror_get(kiln_mat view, int64_t y, int64_t x, int channel)
{
    const kiln_mat host = mirror_of(view);
    return read_element(&host, y, x, channel);
}

static void pixels_to_planes(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int64_t cols = start_trial();
        const kiln_mat src = scattered(cols, 3, KILN_UCHAR), mask = scattered(cols, 1, KILN_UCHAR);
        kiln_mat planes[3];
        for (int i = 0; i < 3; i++)
            planes[i] = scattered(cols, 1, KILN_FLOAT);
        mirror_draw_mask(mask, trial % 2 ? (mask_pattern)random_below(2) : MASK_FULL);
        arena_upload();
        assert_ok(split_to_floats(src, planes, trial % 2 ? &mask : NULL));
        for (int64_t y = 0; y < ROWS; y++)
            for (int64_t x = 0; x < cols; x++)
                for (int i = 0; i < 3 && mirror_get(mask, y, x, 0).bits; i++)
                    mirror_put(planes[i], y, x, 0, nearest_element(mirror_get(src, y, x, i).u8, KILN_FLOAT));
        arena_verify("pixels to planes");

        planes[2] = planes[0];
        assert_refused(split_to_floats(src, planes, NULL), KILN_ARG_DST3, KILN_OVERLAP);
        assert_refused(split_to_floats(mask, planes, NULL), KILN_ARG_SRC, KILN_CHANNEL_MISMATCH);
    }
}

static void four_sources_and_four_destinations(void **state)
{
    (void)state;
    static const kiln_type types[] = {KILN_UCHAR, KILN_SHORT, KILN_INT, KILN_DOUBLE};
    for (int trial = 0; trial < TRIALS; trial++) {
        const int64_t cols = start_trial();
        const int channels = 1 + random_below(3);
        op_args pairs[4] = {0};
        kiln_mat src[4], dst[4];
        for (int i = 0; i < 4; i++) {
            pairs[i].a = src[i] = scattered(cols, channels, types[i]);
            pairs[i].dst = dst[3 - i] = scattered(cols, channels, types[i]);
        }
        arena_upload();
        assert_ok(reverse_four(src, dst));
        for (int i = 0; i < 4; i++)
            mirror_apply(&find_op("copy", types[i])->traits, &pairs[i]);
        arena_verify("four sources");
    }
}

static void mixed_channel_counts(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        const int64_t cols = start_trial();
        const int from = 3 + trial % 2, to = 7 - from;
        const kiln_mat src = scattered(cols, from, KILN_UCHAR), dst = scattered(cols, to, KILN_UCHAR);
        arena_upload();
        assert_ok(from == 3 ? widen_pixels(src, dst) : narrow_pixels(src, dst));
        for (int64_t n = 0; n < ROWS * cols; n++)
            for (int i = 0; i < to; i++)
                mirror_put(dst, n / cols, n % cols, i,
                           i < 3 ? mirror_get(src, n / cols, n % cols, 2 - i) : (element){255});
        arena_verify("mixed channel counts");
    }
}

static void check_places(int64_t images, int64_t rows, int64_t cols, int padding)
{
    enum { BIAS = 1000 };
    arena_reset();
    const kiln_mat all = arena_view(images * (rows + 1), cols, 3, KILN_INT, random_below(4), padding);
    const kiln_mat first = kiln_mat_roi(all, 0, 0, cols, rows);
    arena_upload();
    assert_refused(write_places(BIAS, first, 2, 4), KILN_ARG_DST, KILN_OVERLAP);
    assert_refused(write_places(BIAS, first, 2, all.step * (size_t)rows + 1), KILN_ARG_DST, KILN_MISALIGNED);
    assert_refused(write_places(BIAS, first, SIZE_MAX, all.step * (size_t)rows), KILN_ARG_DST, KILN_TOO_LARGE);
    assert_ok(write_places(BIAS, first, (size_t)images, all.step * (size_t)(rows + 1)));
    for (int64_t n = 0; n < images * rows * cols; n++) {
        const int64_t place[3] = {n % cols + BIAS, n / cols % rows, n / cols / rows};
        for (int i = 0; i < 3; i++)
            mirror_put(all, place[2] * (rows + 1) + place[1], n % cols, i, (element){(uint64_t)place[i]});
    }
    arena_verify("places");
}

static void batches_with_places_and_parameters(void **state)
{
    (void)state;
    check_places(3, 70, 50, 0);
    check_places(2, 2, 4500, 1);
    check_places(65537, 1, 1, 0);
}

static void calls_that_take_several_launches(void **state)
{
    (void)state;
    const op_traits *op = &find_op("bit_xor_scalar_masked", KILN_SHORT)->traits;
    static const int shapes[][3] = {{1, 5000, 3}, {9, 700, 5}, {300, 40, 1}, {3, 9, 511}};
    for (size_t i = 0; i < 2 * COUNT(shapes); i++) {
        const int *shape = shapes[i / 2];
        const op_args args = arena_operands(op, shape[0], shape[1], shape[2], i % 2);
        arena_upload();
        assert_ok(sliced_xor(args.a, args.scalar, args.dst, args.mask));
        mirror_apply(op, &args);
        arena_verify("a sliced call");
    }
}

TEST_GROUP(engine, cmocka_unit_test(pixels_to_planes), cmocka_unit_test(four_sources_and_four_destinations),
           cmocka_unit_test(mixed_channel_counts), cmocka_unit_test(batches_with_places_and_parameters),
           cmocka_unit_test(calls_that_take_several_launches))
