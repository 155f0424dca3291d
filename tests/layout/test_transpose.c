/* Transposes and quarter turns against the reference, for many pixel sizes. */
#include <math.h>

#include "arena.h"

static const char *const names[] = {"transpose", "rotate_cw", "rotate_ccw"};
static const kiln_type sizes_of_element[] = {KILN_UCHAR, KILN_SHORT, KILN_FLOAT, KILN_DOUBLE};
static const int channel_counts[] = {1, 2, 3, 4, 5, 7, 33, 511, 512};

static void check(kiln_type type, int64_t rows, int64_t cols, int channels, bool scattered)
{
    for (size_t i = 0; i < COUNT(names); i++) {
        const op_entry *op = find_op(names[i], type);
        const op_args args = arena_operands(&op->traits, rows, cols, channels, scattered);
        expect_reference(op, &args);
    }
}

/* No tile of this pixel size has a longer side, unless the matrix is narrow. */
static int longest_side(kiln_type type, int channels)
{
    int side = 128;
    while (side > 1 && (size_t)(side * side * channels) * size_of(type) > 32768)
        side /= 2;
    return side;
}

static void sizes_around_each_tile_edge(void **state)
{
    (void)state;
    for (size_t t = 0; t < COUNT(sizes_of_element); t++) {
        const kiln_type type = sizes_of_element[t];
        for (size_t c = 0; c < COUNT(channel_counts); c++) {
            const int side = longest_side(type, channel_counts[c]);
            for (int rows = side - 1; rows <= side + 1; rows++)
                for (int cols = side - 1; cols <= side + 1; cols++)
                    check(type, rows, cols, channel_counts[c], rows != side || cols != side);
            check(type, side + side / 2, 2 * side + 1, channel_counts[c], true);
        }
    }
}

/* A matrix that would leave multiprocessors idle gets smaller tiles. These sizes reach each on any card. */
static void tiles_of_every_size(void **state)
{
    (void)state;
    static const kiln_type types[] = {KILN_UCHAR, KILN_SHORT, KILN_FLOAT};
    for (size_t bytes = 4096; bytes <= (size_t)8 << 20; bytes *= 2) {
        for (size_t i = 0; i < COUNT(types); i++) {
            const op_entry *op = find_op(names[random_below(3)], types[i]);
            const int channels = random_below(2) ? 1 : 2 + random_below(4);
            const int64_t pixels = (int64_t)(bytes / size_of(types[i])) / channels;
            const int64_t rows = (int64_t)sqrt((double)pixels) + random_below(9);
            const op_args args = arena_operands(&op->traits, rows, pixels / rows + 1, channels, true);
            expect_reference(op, &args);
        }
    }
}

static void small_and_narrow(void **state)
{
    (void)state;
    static const int sides[] = {1, 2, 3, 15, 17};
    for (size_t t = 0; t < COUNT(sizes_of_element); t++) {
        const kiln_type type = sizes_of_element[t];
        for (int channels = 1; channels <= 5; channels++) {
            for (size_t i = 0; i < COUNT(sides); i++) {
                check(type, sides[i], 1 + random_below(5), channels, true);
                check(type, sides[i], 1100, channels, i % 2);
                check(type, 1100, sides[i], channels, i % 2);
            }
        }
    }
}

/* Padded rows go by tiles, however thin. */
static void few_columns_of_pitched_rows(void **state)
{
    (void)state;
    for (int n = 0; n < 20 * 8; n++) {
        const kiln_type type = n % 2 ? KILN_UCHAR : KILN_SHORT;
        const int cols = 1 + n / 8, padding = n / 2 % 4; /* every phase between the destination's rows */
        arena_reset();
        const op_args args = {.src[0] = arena_view(1100, cols, 1, type, n % 3 ? 0 : random_below(16), 32 - cols),
                              .dst[0] = arena_view(cols, 1100, 1, type, random_below(35), padding)};
        expect_reference(find_op(names[random_below(3)], type), &args);
    }
}

static void each_operand_at_each_offset(void **state)
{
    (void)state;
    static const kiln_type types[] = {KILN_UCHAR, KILN_SHORT, KILN_FLOAT};
    for (size_t i = 0; i < COUNT(types); i++) {
        for (int offset = 0; offset < 32; offset++) {
            arena_reset();
            const op_args args = {.src[0] = arena_view(260, 40, 1, types[i], offset, 8),
                                  .dst[0] = arena_view(40, 260, 1, types[i], offset * 7 % 32, 28)};
            expect_reference(find_op("transpose", types[i]), &args);
        }
    }
}

static void square_in_place(void **state)
{
    (void)state;
    for (size_t t = 0; t < COUNT(sizes_of_element); t++) {
        const kiln_type type = sizes_of_element[t];
        const op_entry *op = find_op("transpose", type);
        for (size_t c = 0; c < COUNT(channel_counts); c++) {
            const int side = longest_side(type, channel_counts[c]);
            const int sizes[] = {1, side, side + 1, 2 * side + 3, channel_counts[c] == 3 ? 113 : 3};
            for (size_t i = 0; i < COUNT(sizes); i++) {
                op_args args = arena_operands(&op->traits, sizes[i], sizes[i], channel_counts[c], i != 1);
                args.dst[0] = args.src[0];
                expect_reference(op, &args);
                assert_refused(find_op(i % 2 ? "rotate_cw" : "rotate_ccw", type)->run(&args), KILN_ARG_SRC,
                               KILN_OVERLAP);
            }
        }
    }
}

static void random_cases(void **state)
{
    (void)state;
    for (int i = 0; i < 200; i++) {
        const int channels = random_below(4) ? 1 + random_below(5) : 1 + random_below(512);
        const int rows = 1 + random_below(channels > 5 ? 20 : 300);
        check((kiln_type)random_below(STORAGE_TYPES), rows, 1 + random_below(1 + 40000 / (rows * channels)), channels,
              true);
    }
}

TEST_GROUP(cmocka_unit_test(sizes_around_each_tile_edge), cmocka_unit_test(tiles_of_every_size),
           cmocka_unit_test(small_and_narrow), cmocka_unit_test(few_columns_of_pitched_rows),
           cmocka_unit_test(each_operand_at_each_offset), cmocka_unit_test(square_in_place),
           cmocka_unit_test(random_cases))
