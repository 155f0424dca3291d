/* Integrals on the shapes that reach each kind of tile, and each way to hand totals on. */
#include "reduce_cases.h"

/* A usual tile is 48 rows by 240 ints or 128 doubles, and narrow or short images have others. */
static void around_every_tile_edge(void **state)
{
    (void)state;
    static const int rows[] = {1, 4, 47, 48, 49, 97, 400, 3200},
                     cols[] = {1, 15, 16, 95, 127, 128, 239, 240, 241, 480, 2000, 16000};
    for (size_t n = 0; n < 2 * COUNT(rows) * COUNT(cols); n++) {
        const int64_t height = rows[n / 2 % COUNT(rows)], width = cols[n / 2 / COUNT(rows)];
        if (height * width <= (ON_GPU ? 700000 : 170000))
            expect_shape_of(find_reduction("integral", KILN_UCHAR, n % 2 ? KILN_INT : KILN_DOUBLE), height, width, 1,
                            random_below(2));
    }
}

/* Over 64 bands or strips, so a tile's number has three digits. */
static void of_many_tiles(void **state)
{
    (void)state;
    expect_shape_of(find_reduction("integral", KILN_SHORT, KILN_DOUBLE), 1700, 33, 7, true);
    expect_shape_of(find_reduction("integral", KILN_UCHAR, KILN_INT), 53, 1700, 8, true);
    expect_shape_of(find_reduction("integral", KILN_USHORT, KILN_INT), 2, 50000, 8, false);
}

/* With 16 tiles or more on the other axis, totals go along a chain. Here both axes have two links of it. */
static void along_chains(void **state)
{
    (void)state;
    expect_shape_of(find_reduction("integral", KILN_SCHAR, KILN_DOUBLE), 440, 280, 15, true);
    expect_shape_of(find_reduction("integral_sqr", KILN_UCHAR, KILN_INT), 830, 270, 15, false);
}

/* Blocks hand on totals in words that are INT32_MAX until written. Here the totals are that, or next to it. */
static void whose_totals_look_unwritten(void **state)
{
    (void)state;
    const reduce_op *op = find_reduction("integral", KILN_INT, KILN_INT);
    for (int below = -1; below <= 2; below++) {
        reduce_args args = arena_reduction(op, 90, 500, 1, false, false);
        mirror_fill(args.src[0], 0);
        mirror_fill(kiln_mat_roi(args.src[0], 0, 0, 1, 1), below < 0 ? INT32_MIN : INT32_MAX - below);
        mirror_fill(kiln_mat_roi(args.src[0], 200, 50, 1, 1), INT32_MAX - 1);
        expect_reduction(op, &args);
    }
    op = find_reduction("integral", KILN_DOUBLE, KILN_DOUBLE);
    reduce_args args = arena_reduction(op, 90, 300, 1, false, false);
    const uint64_t fullest_nan = INT64_MAX;
    memcpy(mirror_of(args.src[0]).data, &fullest_nan, sizeof fullest_nan);
    expect_reduction(op, &args);
}

/* Over 32 channels are cut into slabs. The first width is narrow, up to 128 channels. */
static void of_many_channels(void **state)
{
    (void)state;
    static const int channels[] = {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 33, 64, 100, 512};
    static const kiln_type pairs[][2] = {{KILN_UCHAR, KILN_INT}, {KILN_SHORT, KILN_DOUBLE}, {KILN_FLOAT, KILN_DOUBLE}};
    for (size_t n = 0; n < 3 * COUNT(pairs) * COUNT(channels); n++) {
        const kiln_type *pair = pairs[n / 3 % COUNT(pairs)];
        const int each = channels[n / 3 / COUNT(pairs)];
        const int cols = 1 + (n % 3 == 0 ? random_below(128) : n % 3 == 1 ? 300 + random_below(400) : 2500) / each;
        const int rows = 1 + (n % 3 == 2 ? 17 : 9000 + random_below(30000)) / (n % 3 == 2 ? 1 : cols * each);
        expect_shape_of(find_reduction("integral", pair[0], pair[1]), rows, cols, each, random_below(2));
    }
}

TEST_GROUP(cmocka_unit_test(around_every_tile_edge), cmocka_unit_test(of_many_tiles), cmocka_unit_test(along_chains),
           cmocka_unit_test(whose_totals_look_unwritten), cmocka_unit_test(of_many_channels))
