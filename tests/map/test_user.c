/* A user's functions: many operands, pixels, masks, places, batches and launches in slices. */
#include "arena.h"
#include "user_maps.h"

enum { TRIALS = 60 };

/* A trial's views have one size, and are all dense or all scattered. Its mask is full unless it is given. */
static struct {
    int64_t rows, cols;
    bool scattered, masked;
    kiln_mat mask;
} trial;

static kiln_mat view(int channels, kiln_type type)
{
    return trial.scattered ? scattered_view(trial.rows, trial.cols, channels, type)
                           : arena_view(trial.rows, trial.cols, channels, type, 0, 0);
}

static void start_trial(int number)
{
    arena_reset();
    const bool packed = random_below(4) == 0; /* many short rows */
    trial.rows = packed ? 64 + random_below(40) : 3;
    trial.cols = 1 + random_below(4 << random_below(packed ? 5 : 11));
    trial.scattered = number % 3 != 0;
    trial.masked = number % 2;
    trial.mask = view(1, KILN_UCHAR);
    mirror_draw_mask(trial.mask, trial.masked ? (mask_pattern)random_below(MASK_PATTERNS) : MASK_FULL);
}

static element mirror_get(kiln_mat m, int64_t n, int channel)
{
    const kiln_mat host = mirror_of(m);
    return read_element(&host, n / m.cols, n % m.cols, channel);
}

/* Expects a value at pixel n, if the mask selects it. */
static void expect(kiln_mat m, int64_t n, int channel, element value)
{
    if (mirror_get(trial.mask, n, 0).bits)
        mirror_put(m, n / m.cols, n % m.cols, channel, value);
}

static void expect_channel(kiln_mat dst, int to, kiln_mat src, int from)
{
    for (int64_t n = 0; n < trial.rows * trial.cols; n++) {
        const element e = mirror_get(src, n, from);
        expect(dst, n, to, src.type == dst.type ? e : nearest_element(value_of(e, src.type), dst.type));
    }
}

static void elements_with_parameters(void **state)
{
    (void)state;
    for (int number = 0; number < TRIALS; number++) {
        start_trial(number);
        const int channels = 1 + random_below(5);
        const kiln_mat a = view(channels, KILN_UCHAR), b = view(channels, KILN_UCHAR);
        const kiln_mat dst = number % 5 ? view(channels, KILN_UCHAR) : b;
        const motion m = {random_below(200)};
        arena_upload();
        assert_ok(trial.masked ? motion_mask_masked(a, b, m, dst, trial.mask, NULL) : motion_mask(a, b, m, dst, NULL));
        for (int64_t n = 0; n < trial.rows * trial.cols; n++)
            for (int i = 0; i < channels; i++)
                expect(dst, n, i, (element){moved(mirror_get(a, n, i).u8, mirror_get(b, n, i).u8, &m)});
        arena_verify("a motion mask");
    }
}

static void pixels_to_planes(void **state)
{
    (void)state;
    for (int number = 0; number < TRIALS; number++) {
        start_trial(number);
        const kiln_mat src = view(3, KILN_UCHAR), p[] = {view(1, KILN_FLOAT), view(1, KILN_FLOAT), view(1, KILN_FLOAT)};
        const kiln_mat wide = view(3, KILN_FLOAT);
        arena_upload();
        assert_refused(split_to_floats(src, p[0], p[1], p[0], NULL), KILN_ARG_DST3, KILN_OVERLAP);
        assert_refused(split_to_floats(trial.mask, p[0], p[1], p[2], NULL), KILN_ARG_SRC, KILN_CHANNEL_MISMATCH);
        assert_refused(split_to_floats(src, p[0], wide, p[2], NULL), KILN_ARG_DST2, KILN_CHANNEL_MISMATCH);
        assert_refused(split_to_floats(src, p[0], p[1], trial.mask, NULL), KILN_ARG_DST3, KILN_BAD_TYPE);
        assert_refused(split_to_floats_masked(src, p[0], p[1], p[2], src, NULL), KILN_ARG_MASK, KILN_CHANNEL_MISMATCH);
        assert_ok(trial.masked ? split_to_floats_masked(src, p[0], p[1], p[2], trial.mask, NULL)
                               : split_to_floats(src, p[0], p[1], p[2], NULL));
        for (int i = 0; i < 3; i++)
            expect_channel(p[i], 0, src, i);
        arena_verify("pixels to planes");
    }
}

static void four_sources_and_four_destinations(void **state)
{
    (void)state;
    static const kiln_type types[] = {KILN_UCHAR, KILN_HALF, KILN_INT, KILN_DOUBLE};
    for (int number = 0; number < TRIALS; number++) {
        start_trial(number);
        const int channels = 1 + random_below(3);
        kiln_mat s[4], d[4];
        for (int i = 0; i < 4; i++) {
            s[i] = view(channels, types[i]);
            d[3 - i] = view(channels, types[i]);
        }
        arena_upload();
        assert_ok(trial.masked ? reverse_four_masked(s[0], s[1], s[2], s[3], d[0], d[1], d[2], d[3], trial.mask, NULL)
                               : reverse_four(s[0], s[1], s[2], s[3], d[0], d[1], d[2], d[3], NULL));
        for (int n = 0; n < 4 * channels; n++)
            expect_channel(d[3 - n % 4], n / 4, s[n % 4], n / 4);
        arena_verify("four sources");
    }
}

static void mixed_channel_counts(void **state)
{
    (void)state;
    for (int number = 0; number < TRIALS; number++) {
        start_trial(2 * number);
        const kiln_mat colour = view(3, KILN_UCHAR), alpha = view(1, KILN_UCHAR), both = view(4, KILN_UCHAR);
        const kiln_mat again = view(3, KILN_UCHAR), wide_alpha = view(2, KILN_DOUBLE);
        arena_upload();
        assert_ok(with_alpha(colour, alpha, both, NULL));
        assert_ok(without_alpha(both, again, wide_alpha, NULL));
        for (int i = 0; i < 3; i++) {
            expect_channel(both, i, colour, 2 - i);
            expect_channel(again, i, colour, i);
        }
        expect_channel(both, 3, alpha, 0);
        expect_channel(wide_alpha, 0, alpha, 0);
        expect_channel(wide_alpha, 1, alpha, 0);
        arena_verify("mixed channel counts");

        start_trial(2 * number + 1);
        const kiln_mat src = view(3, KILN_SCHAR), dst = view(3, KILN_SHORT);
        arena_upload();
        assert_ok(widen_masked(src, dst, trial.mask, NULL));
        for (int i = 0; i < 3; i++)
            expect_channel(dst, i, src, i);
        arena_verify("pixels under a mask");
    }
}

static void gathering_from_a_view(void **state)
{
    (void)state;
    for (int number = 0; number < TRIALS; number++) {
        start_trial(number);
        const int channels = 1 + random_below(5);
        const op_args args = {.src[0] = view(channels, KILN_UCHAR), .dst[0] = view(channels, KILN_UCHAR)};
        arena_upload();
        assert_ok(gather_mirrored(args.src[0], args.dst[0], NULL));
        mirror_apply(&(op_traits){.kind = FLIP_HORIZONTAL, .sources = 1, .destinations = 1}, &args);
        arena_verify("a gather");
    }
}

static void check_saturated(kiln_mat dst, int channel, kiln_type type, kiln_mat src)
{
    const kiln_mat actual = device_copy_of(dst);
    for (int64_t n = 0; n < trial.rows * trial.cols; n++) {
        const outcome o = {nearest_element(value_of(mirror_get(src, n, 0), src.type), type), true, 0, 0, false, 0};
        assert_true(is_accepted(&o, read_element(&actual, n / dst.cols, n % dst.cols, channel), type));
    }
}

static void saturation_in_a_kernel(void **state)
{
    (void)state;
    for (int number = 0; number < TRIALS; number++) {
        start_trial(0);
        const kiln_type type = (kiln_type)(KILN_INT + number % 3);
        const kiln_mat src = view(1, type),
                       d[] = {view(2, KILN_UCHAR), view(2, KILN_USHORT), view(1, KILN_INT), view(1, KILN_HALF)};
        for (int64_t x = 0; x < trial.cols; x++)
            mirror_put(src, 0, x, 0, nearest_element(x % 2 ? special_value() : (double)(any_size(19) - 600) / 2, type));
        arena_upload();
        assert_ok((type == KILN_INT     ? saturate_ints
                   : type == KILN_FLOAT ? saturate_floats
                                        : saturate_doubles)(src, d[0], d[1], d[2], d[3], NULL));
        for (kiln_type to = KILN_UCHAR; to <= KILN_INT; to++)
            check_saturated(d[to / 2], (int)to % 2, to, src);
        check_saturated(d[3], 0, KILN_HALF, src);
    }
}

static void saturation_on_the_host(void **state)
{
    (void)state;
    int evaluated = 0;
    assert_int_equal(KILN_SATURATE(uchar, ++evaluated + 300), 255);
    assert_int_equal(evaluated, 1);
    assert_int_equal(KILN_SATURATE(uchar, 0.5 + 1e-12), 1);
    assert_int_equal(KILN_SATURATE(short, -2.5F), -2);
    assert_int_equal(KILN_SATURATE(int, INT64_MIN), INT32_MIN);
    const uint32_t large = UINT32_MAX, beyond_float = 16777217;
    assert_int_equal(KILN_SATURATE(int, large), INT32_MAX);
    assert_int_equal(KILN_SATURATE(int, beyond_float), 16777217);
    assert_true(KILN_SATURATE(float, 0.1) == 0.1F && KILN_SATURATE(double, 3) == 3);
    assert_int_equal(KILN_SATURATE(half, 1 + 1.0 / 2048 + 1e-12).bits,
                     0x3C01); /* a float would round to the tie first */
    for (unsigned bits = 0; bits < 65536; bits++) {
        const double value = kiln_half_value((kiln_half){(uint16_t)bits}),
                     next = value_of_half(bits + 1 - (bits == 65535));
        assert_true(isnan(value) ? isnan(value_of_half(bits))
                                 : value == value_of_half(bits) && KILN_SATURATE(half, value).bits == bits);
        if (isfinite(next) && isfinite(value))
            assert_int_equal(KILN_SATURATE(half, (value + next) / 2).bits, bits + bits % 2);
    }
}

static void check_places(int64_t images, int64_t rows, int64_t cols, int padding)
{
    enum { BIAS = 1000 };
    arena_reset();
    const kiln_mat all = arena_view(images * (rows + 1), cols, 3, KILN_INT, random_below(4), padding);
    const kiln_mat first = kiln_mat_roi(all, 0, 0, cols, rows);
    const size_t stride = all.step * (size_t)(rows + 1);
    arena_upload();
    assert_refused(write_places(BIAS, kiln_batch_of(first, 2, 4), NULL), KILN_ARG_DST, KILN_OVERLAP);
    assert_refused(write_places(BIAS, kiln_batch_of(first, 2, 0), NULL), KILN_ARG_DST, KILN_OVERLAP);
    assert_refused(write_places(BIAS, kiln_batch_of(first, 2, stride + 1), NULL), KILN_ARG_DST, KILN_MISALIGNED);
    assert_refused(write_places(BIAS, kiln_batch_of(first, INT64_MAX, stride), NULL), KILN_ARG_DST, KILN_TOO_LARGE);
    const kiln_batch wrapping = kiln_batch_of(first, 5, (size_t)1 << 62); /* the last image lands on the first */
    assert_refused(write_places(BIAS, wrapping, NULL), KILN_ARG_DST, KILN_TOO_LARGE);
    assert_refused(write_places(BIAS, kiln_batch_of(first, -1, stride), NULL), KILN_ARG_DST, KILN_BAD_SHAPE);
    assert_ok(write_places(0, kiln_batch_of(first, 0, stride), NULL));
    arena_verify("refused batches");
    assert_ok(write_places(BIAS, kiln_batch_of(first, images, stride), NULL));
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

/* Each row of the trial is an image. One source serves them all. */
static void a_masked_batch_with_a_repeated_source(void **state)
{
    (void)state;
    for (int number = 0; number < TRIALS; number++) {
        start_trial(number);
        const int channels = 1 + random_below(3);
        const kiln_mat views[] = {view(channels, KILN_SHORT), view(channels, KILN_SHORT), trial.mask};
        kiln_batch b[3];
        for (int i = 0; i < 3; i++)
            b[i] = kiln_batch_of(kiln_mat_roi(views[i], 0, 0, trial.cols, 1), trial.rows, i ? views[i].step : 0);
        arena_upload();
        assert_refused(add_places(b[0], b[1], kiln_batch_of(b[2].first, 1, 0), NULL), KILN_ARG_MASK,
                       KILN_SIZE_MISMATCH);
        assert_ok(add_places(b[0], b[1], b[2], NULL));
        for (int64_t n = 0; n < trial.rows * trial.cols; n++) {
            for (int i = 0; i < channels; i++) {
                const kiln_place at = {n % trial.cols, 0, n / trial.cols, i};
                expect(views[1], n, i, (element){(uint16_t)add_place(mirror_get(views[0], at.x, i).s16, at)});
            }
        }
        arena_verify("a masked batch");
    }
}

/* The planes of an NCHW tensor lie between each other. Moved by any number of elements, they meet. */
static void planes_of_a_batch_tensor(void **state)
{
    (void)state;
    enum { IMAGES = 4, HEIGHT = 5, WIDTH = 77 };
    arena_reset();
    const kiln_mat images = arena_view((int64_t)IMAGES * HEIGHT, WIDTH, 3, KILN_UCHAR, 1, 2);
    const kiln_mat tensor = arena_view((int64_t)IMAGES * 3 * HEIGHT, WIDTH, 1, KILN_FLOAT, 0, 0);
    const kiln_batch src = kiln_batch_of(kiln_mat_roi(images, 0, 0, WIDTH, HEIGHT), IMAGES, HEIGHT * images.step);
    kiln_batch p[3];
    for (int64_t i = 0; i < 3; i++)
        p[i] = kiln_batch_of(kiln_mat_roi(tensor, 0, i * HEIGHT, WIDTH, HEIGHT), IMAGES, tensor.step * 3 * HEIGHT);
    arena_upload();
    kiln_batch stray = p[2];
    stray.first.data = (float *)stray.first.data + 1;
    assert_refused(split_batch(src, p[0], p[1], stray, NULL), KILN_ARG_DST3, KILN_OVERLAP);
    assert_ok(split_batch(src, p[0], p[1], p[2], NULL));
    for (int64_t n = 0; n < images.rows * WIDTH; n++)
        for (int64_t i = 0, y = n / WIDTH; i < 3; i++)
            mirror_put(tensor, (y / HEIGHT * 3 + i) * HEIGHT + y % HEIGHT, n % WIDTH, 0,
                       nearest_element(mirror_get(images, n, (int)i).u8, KILN_FLOAT));
    arena_verify("a batch tensor");
}

static void bfloat16_on_the_host(void **state)
{
    (void)state;
    assert_int_equal(KILN_SATURATE(bfloat16, 1 + 1.0 / 256 + 1e-12).bits, 0x3F81); /* a float would round to the tie */
    assert_int_equal(KILN_SATURATE(bfloat16, (1 << 30) + (1 << 22) + 1).bits, 0x4E81);
    for (unsigned bits = 0; bits < 65535; bits++) {
        const double value = kiln_bfloat16_value((kiln_bfloat16){(uint16_t)bits}), next = value_of_bfloat16(bits + 1);
        if (isnan(value_of_bfloat16(bits))) {
            assert_true(isnan(kiln_bfloat16_value(KILN_SATURATE(bfloat16, value))));
            continue;
        }
        assert_true(value == value_of_bfloat16(bits) && KILN_SATURATE(bfloat16, value).bits == bits);
        if (isfinite(next))
            assert_int_equal(KILN_SATURATE(bfloat16, (float)((value + next) / 2)).bits, bits + bits % 2);
    }
}

TEST_GROUP(cmocka_unit_test(elements_with_parameters), cmocka_unit_test(pixels_to_planes),
           cmocka_unit_test(four_sources_and_four_destinations), cmocka_unit_test(mixed_channel_counts),
           cmocka_unit_test(gathering_from_a_view), cmocka_unit_test(saturation_in_a_kernel),
           cmocka_unit_test(saturation_on_the_host), cmocka_unit_test(batches_with_places_and_parameters),
           cmocka_unit_test(a_masked_batch_with_a_repeated_source), cmocka_unit_test(planes_of_a_batch_tensor),
           cmocka_unit_test(bfloat16_on_the_host))
