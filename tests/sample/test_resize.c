/* Resizes, against values worked out on paper and a reference in double. peers.py compares bytes with OpenCV and
 * Pillow. */
#include "images.h"
#include "sample_stamps.h"

typedef kiln_status resize_fn(kiln_mat src, kiln_mat dst, kiln_stream stream);
typedef enum { NEAREST, CENTERED, LINEAR, CUBIC, AREA, SMOOTH_LINEAR, SMOOTH_CUBIC, METHODS } method;

#define NAME(op, type) kiln_##op##_##type,
#define TYPES_OF(X, op)     \
    {                       \
        EACH_STORAGE(X, op) \
    }                       \
    ,
static resize_fn *const resizes[METHODS][STORAGE_TYPES] = {EACH_RESIZE(TYPES_OF, NAME)};

/* That of source pixel j, before the weights are scaled to add up to 1. */
static double raw_weight(method way, double j, double center, double ratio)
{
    const double distance = fabs(j + 0.5 - center) / (way > AREA ? fmax(ratio, 1) : 1);
    if (way == AREA)
        return fmax(fmin(j + 1, center + ratio / 2) - fmax(j, center - ratio / 2), 0);
    return way == LINEAR || way == SMOOTH_LINEAR ? fmax(1 - distance, 0)
                                                 : keys_kernel(distance, way == CUBIC ? -0.75 : -0.5);
}

/* The weights of all n source pixels for destination pixel x of m. */
static void weigh(double *weights, method way, int64_t n, int64_t m, int64_t x)
{
    const double ratio = (double)n / (double)m, center = ((double)x + 0.5) * ratio, stretch = fmax(ratio, 1);
    double total = 0;
    memset(weights, 0, (size_t)n * sizeof *weights);
    if (way <= CENTERED) {
        weights[way == NEAREST ? (int64_t)((double)x * (1 / ((double)m / (double)n))) : (2 * x + 1) * n / (2 * m)] = 1;
        return;
    }
    for (int64_t j = (int64_t)(center - 2 * stretch) - 2; j <= (int64_t)(center + 2 * stretch) + 2; j++) {
        const double weight = way < AREA || (j >= 0 && j < n) ? raw_weight(way, (double)j, center, ratio) : 0;
        weights[j < 0 ? 0 : j >= n ? n - 1 : j] += weight;
        total += weight;
    }
    for (int64_t j = 0; j < n; j++)
        weights[j] /= total;
}

/* Every source row at the destination's width. Antialiased bytes are clamped between the passes. */
static double *pass_across(method way, const kiln_mat *src, int64_t cols)
{
    const int channels = src->channels;
    double *weights = malloc((size_t)src->cols * sizeof *weights);
    double *rows = calloc((size_t)(src->rows * cols * channels), sizeof *rows);
    assert_true(weights && rows);
    for (int64_t x = 0; x < cols; x++) {
        weigh(weights, way, src->cols, cols, x);
        for (int64_t j = 0; j < src->cols; j++)
            for (int64_t n = 0; weights[j] != 0 && n < src->rows * channels; n++)
                rows[(n / channels * cols + x) * channels + n % channels] +=
                    weights[j] * element_value(src, n / channels, j, (int)(n % channels));
    }
    for (int64_t n = 0; way > AREA && src->type == KILN_UCHAR && n < src->rows * cols * channels; n++)
        rows[n] = fmin(fmax(rows[n], 0), 255);
    free(weights);
    return rows;
}

/* Both views are the mirror's. */
static void expect_resized(method way, kiln_mat src, kiln_mat dst)
{
    const int64_t width = dst.cols * dst.channels;
    const int64_t ratios = src.cols / dst.cols + src.rows / dst.rows;
    const double taps = way < AREA ? 8 : 4.0 * (double)(ratios + 2);
    const bool fixed_point = src.type == KILN_UCHAR && (way == LINEAR || way > AREA);
    const double slack = way <= CENTERED ? 0
                         : fixed_point   ? 0.7
                                         : fmax(working_error(src.type, taps), src.type == KILN_UCHAR ? 0.02 : 0);
    double *rows = pass_across(way, &src, dst.cols), *weights = malloc((size_t)src.rows * sizeof *weights);
    assert_non_null(weights);
    for (int64_t y = 0; y < dst.rows; y++) {
        weigh(weights, way, src.rows, dst.rows, y);
        for (int64_t e = 0; e < width; e++) {
            double exact = 0;
            for (int64_t j = 0; j < src.rows; j++)
                exact += weights[j] * rows[j * width + e];
            expect_near(&dst, y, e / dst.channels, (int)(e % dst.channels), exact, slack);
        }
    }
    free(rows);
    free(weights);
}

static void try_resize(method way, kiln_type type, int channels, int64_t rows, int64_t cols, int64_t new_rows,
                       int64_t new_cols)
{
    arena_reset();
    const kiln_mat src = random_image(rows, cols, channels, type),
                   dst = scattered_view(new_rows, new_cols, channels, type);
    arena_upload();
    assert_ok(resizes[way][type](src, dst, NULL));
    adopt_and_verify(dst);
    expect_resized(way, mirror_of(src), mirror_of(dst));
}

static void expect_row(method way, const double *given, size_t count, const double *wanted, size_t new_count)
{
    arena_reset();
    const kiln_mat src = arena_values(KILN_UCHAR, 1, given, count);
    const kiln_mat dst = arena_view(1, (int64_t)new_count, 1, KILN_UCHAR, 0, 0);
    arena_upload();
    assert_ok(resizes[way][KILN_UCHAR](src, dst, NULL));
    adopt_and_verify(dst);
    assert_values(dst, wanted, new_count);
}

static void known_rows(void **state)
{
    double ramp[20];
    (void)state;
    for (int i = 0; i < 20; i++)
        ramp[i] = 10 * i;
    expect_row(LINEAR, VALUES(0, 100), VALUES(0, 25, 75, 100));
    expect_row(LINEAR, VALUES(0, 40, 80, 120), VALUES(20, 100));
    expect_row(NEAREST, VALUES(0, 1, 2, 3), VALUES(0, 0, 1, 2, 2, 3));
    expect_row(CENTERED, VALUES(0, 1, 2, 3), VALUES(0, 1, 1, 2, 3, 3));
    expect_row(NEAREST, ramp, 20, VALUES(0, 50, 100, 150));
    expect_row(NEAREST, ramp, 14, VALUES(0, 0, 10, 20, 30, 30, 40, 50, 60, 60, 70, 80, 90, 100, 100, 110, 120, 130));
    for (method way = LINEAR; way <= AREA; way++)
        expect_row(way, ramp, 20, VALUES(20, 70, 120, 170));
    expect_row(CUBIC, VALUES(0, 0, 255, 255), VALUES(0, 0, 0, 58, 197, 255, 255, 255));
    expect_row(LINEAR, VALUES(255, 0, 0, 0, 0, 0, 0, 255), VALUES(0, 0));
    expect_row(AREA, VALUES(255, 0, 0, 0, 0, 0, 0, 255), VALUES(64, 64));
    expect_row(AREA, VALUES(0, 90, 180), VALUES(30, 150));
    expect_row(AREA, VALUES(0, 1, 1, 2), VALUES(0, 2));
    expect_row(SMOOTH_LINEAR, VALUES(0, 70, 140, 210), VALUES(50, 160));
}

static void every_method_and_type(void **state)
{
    (void)state;
    for (int n = 0; n < METHODS * STORAGE_TYPES * 5; n++) {
        const int channels = n % 5 < 4 ? n % 5 + 1 : 5 + random_below(6);
        try_resize((method)(n / 5 % METHODS), (kiln_type)(n / 5 / METHODS), channels, 1 + any_size(5), 1 + any_size(6),
                   1 + any_size(5), 1 + any_size(6));
    }
}

static void several_tiles(void **state)
{
    static const kiln_type types[] = {KILN_UCHAR, KILN_UCHAR, KILN_USHORT, KILN_FLOAT, KILN_DOUBLE};
    (void)state;
    for (int n = 0; n < METHODS * 10; n++) {
        const int channels = 1 + random_below(4);
        const int64_t rows = 1 + random_below(140), cols = (20 + random_below(1200)) / channels;
        const double shrink = n % 2 ? 1 + 3 * random_unit() : 0.4 + 0.6 * random_unit();
        try_resize((method)(n / 10), types[n / 2 % 5], channels, 1 + (int64_t)((double)rows * shrink / 2),
                   1 + (int64_t)((double)cols * shrink), 1 + rows / 2, cols);
    }
}

/* Rows whose ends are at, before and after the end of a warp's run and of a tile. */
static void rows_around_a_tile(void **state)
{
    static const int64_t ends[] = {124, 128, 496, 512};
    (void)state;
    for (int n = 0; n < 4 * 40; n++)
        try_resize(LINEAR, n % 4 ? KILN_UCHAR : KILN_SHORT, 1, 2, 100 + random_below(600), 5,
                   ends[n / 40] - 35 + n % 40);
}

/* Shrinking bytes reads words, none of which may stick out of a row in any phase. */
static void shrinking_at_the_ends_of_rows(void **state)
{
    (void)state;
    for (int n = 0; n < 4 * 4 * 4 * 2; n++) {
        const int channels = 1 + n % 4, cols = 8 + n / 64;
        arena_reset();
        const kiln_mat src = arena_view(5, cols, channels, KILN_UCHAR, n / 4 % 4, 8 * (n / 16 % 2) + n / 32 % 2);
        const kiln_mat dst = scattered_view(4, cols - 1, channels, KILN_UCHAR);
        arena_upload();
        assert_ok(resizes[LINEAR][KILN_UCHAR](src, dst, NULL));
        adopt_and_verify(dst);
        expect_resized(LINEAR, mirror_of(src), mirror_of(dst));
    }
}

static void extreme_ratios(void **state)
{
    static const int64_t sizes[][4] = {{2, 20000, 3, 3},   {2500, 3, 2, 5},   {1, 1, 70, 600},     {150, 700, 1, 1},
                                       {3, 9000, 40, 130}, {900, 2, 41, 300}, {2, 40000, 1, 33000}};
    (void)state;
    for (size_t n = 0; n < COUNT(sizes) * METHODS; n++) {
        const int64_t *size = sizes[n / METHODS];
        const kiln_type type = n % 3 == 0 ? KILN_FLOAT : KILN_UCHAR;
        if (size[3] < 30000 || n % METHODS == CUBIC)
            try_resize((method)(n % METHODS), type, size[1] > 5000 ? 1 : 3, size[0], size[1], size[2], size[3]);
    }
    try_resize(LINEAR, KILN_DOUBLE, 512, 3, 9, 4, 2);
    try_resize(AREA, KILN_UCHAR, 512, 3, 9, 2, 4);
}

static void flat_stays_flat(void **state)
{
    static const double values[] = {255, 0.1, -77.7, 65535, 3e38, INFINITY};
    (void)state;
    for (int n = 0; n < METHODS * STORAGE_TYPES * 2; n++) {
        const kiln_type type = (kiln_type)(n / METHODS % STORAGE_TYPES);
        const double value = values[random_below(is_storage_only(type) ? 3 : (int)COUNT(values))];
        arena_reset();
        const kiln_mat src = scattered_view(1 + any_size(7), 1 + any_size(8), 2, type);
        const kiln_mat dst = scattered_view(1 + any_size(4), 1 + any_size(5), 2, type);
        mirror_fill(src, value);
        arena_upload();
        assert_ok(resizes[n % METHODS][type](src, dst, NULL));
        mirror_fill(dst, value);
        arena_verify("a flat image");
    }
}

/* Neighbours have weight 0 there, so a NaN or an infinity stays where it is. */
static void the_same_size_is_a_copy(void **state)
{
    (void)state;
    for (method way = NEAREST; way < METHODS; way++) {
        arena_reset();
        const kiln_mat src = ARENA_ROW(KILN_FLOAT, 1, 1, NAN, 2, INFINITY, 3, -3e38, 3e38, 4);
        const kiln_mat dst = scattered_view(1, src.cols, 1, KILN_FLOAT);
        arena_upload();
        assert_ok(resizes[way][KILN_FLOAT](src, dst, NULL));
        adopt_and_verify(dst);
        for (int x = 0; x < src.cols; x++)
            assert_true(x == 1 ? isnan(mirror_value(dst, 0, x)) : mirror_value(dst, 0, x) == mirror_value(src, 0, x));
    }
}

static void batches(void **state)
{
    (void)state;
    for (int n = 0; n < 8; n++) {
        const kiln_type type = n % 2 ? KILN_FLOAT : KILN_UCHAR;
        const int64_t images = n == 0 ? 300 : 1 + random_below(4), rows = n == 0 ? 2 : 1 + random_below(40);
        arena_reset();
        kiln_batch src = scattered_batch(images, 1 + random_below(50), 1 + random_below(50), 3, type);
        const kiln_batch dst = scattered_batch(images, rows, 1 + random_below(n == 0 ? 9 : 200), 3, type);
        src.stride *= n < 6;
        for (int64_t i = 0; i < images; i++)
            mirror_scramble(kiln_batch_at(src, i));
        arena_upload();
        assert_ok((n % 2 ? kiln_resize_area_batched_float : kiln_resize_linear_batched_uchar)(src, dst, NULL));
        for (int64_t i = 0; i < images; i++) {
            mirror_adopt(kiln_batch_at(dst, i));
            expect_resized(n % 2 ? AREA : LINEAR, mirror_of(kiln_batch_at(src, i)), mirror_of(kiln_batch_at(dst, i)));
        }
        arena_verify("the bytes around a batch");
    }
}

TEST_GROUP(cmocka_unit_test(known_rows), cmocka_unit_test(every_method_and_type), cmocka_unit_test(several_tiles),
           cmocka_unit_test(rows_around_a_tile), cmocka_unit_test(shrinking_at_the_ends_of_rows),
           cmocka_unit_test(extreme_ratios), cmocka_unit_test(flat_stays_flat),
           cmocka_unit_test(the_same_size_is_a_copy), cmocka_unit_test(batches))
