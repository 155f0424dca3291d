/* Every launcher but the transposes against the reference, over shapes, layouts and masks. The layout engine's program
 * has these tests too. */
#include "arena.h"

static void for_each_op(void (*check)(const op_entry *op))
{
    for (size_t i = 0; i < op_count; i++)
        if (!is_in(all_ops[i].traits.kind, TRANSPOSES))
            check(&all_ops[i]);
}

/* Whether two launchers walk memory alike, and differ only in their arithmetic. */
static bool walk_alike(const op_traits *a, const op_traits *b)
{
    const int formulas = COMPUTED & ~COMPLEX;
    const bool one_binder = a->kind == b->kind || (is_in(a->kind, formulas) && is_in(b->kind, formulas)) ||
                            (is_in(a->kind, COMPARISONS) && is_in(b->kind, COMPARISONS)) ||
                            (is_in(a->kind, BITWISE) && is_in(b->kind, BITWISE));
    return one_binder && size_of(a->type) == size_of(b->type) && size_of(a->to) == size_of(b->to) &&
           a->sources == b->sources && a->scalars == b->scalars && a->has_mask == b->has_mask;
}

/* Checks the first launcher of each walk. */
static void for_each_walk(void (*check)(const op_entry *op))
{
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        const op_entry *first = all_ops;
        while (!walk_alike(&first->traits, &op->traits))
            first++;
        if (first == op && !is_in(op->traits.kind, TRANSPOSES))
            check(op);
    }
}

static void check_size(const op_entry *op, int64_t rows, int64_t cols, int channels, bool scattered)
{
    const op_args args = arena_operands(&op->traits, rows, cols, channels, scattered);
    expect_reference(op, &args);
}

/* Whole numbers of packets at which a row gains its first packet, a wider lane group or another block. */
static void check_edges(const op_entry *op)
{
    static const int edges[] = {1, 2, 3, 4, 5, 8, 16, 32, 36, 64, 68, 256, 512};
    const int packet =
        (int)(16 / size_of(size_of(op->traits.type) > size_of(op->traits.to) ? op->traits.type : op->traits.to));
    for (size_t i = 0; i < COUNT(edges); i++) {
        for (int cols = edges[i] * packet - 1; cols <= edges[i] * packet + 1; cols++) {
            check_size(op, 1, cols, 1, false);
            check_size(op, edges[i] < 256 ? 3 : 1, cols, 1, true);
        }
    }
}

static void sizes_around_each_edge(void **state)
{
    (void)state;
    for_each_walk(check_edges);
}

static void check_channels(const op_entry *op)
{
    static const int channels[] = {1, 2, 3, 4, 5, 17, 512};
    for (size_t i = 0; i < COUNT(channels); i++) {
        const int cols = channels[i] < 512 ? 700 / channels[i] : 3;
        check_size(op, 2, cols, channels[i], false);
        check_size(op, 3, cols, channels[i], true);
        check_size(op, 5, 1, channels[i], true);
    }
}

static void channel_counts(void **state)
{
    (void)state;
    for_each_walk(check_channels);
}

/* Moves one operand through every phase while the others stay aligned. */
static void check_offsets(const op_entry *op)
{
    enum { ROWS = 2, COLS = 80 };
    const op_traits *t = &op->traits;
    for (int moved = 0; moved < VIEWS; moved++) {
        const kiln_mat shape = shape_of_view(t, moved, ROWS, COLS, channels_for(t, 1));
        for (int offset = 0; shape.channels && offset < (int)(16 / size_of(shape.type)); offset++) {
            op_args args = arena_operands(t, ROWS, COLS, 1, false);
            kiln_mat *view = view_at(&args, moved);
            *view = arena_view(view->rows, view->cols, view->channels, view->type, offset, 16);
            expect_reference(op, &args);
        }
    }
}

static void each_operand_at_each_offset(void **state)
{
    (void)state;
    for_each_walk(check_offsets);
}

static void check_masks(const op_entry *op)
{
    for (int channels = 1; op->traits.has_mask && channels <= 5; channels++) {
        for (int pattern = 0; pattern < MASK_PATTERNS; pattern++) {
            for (int per_channel = 0; per_channel <= (channels > 1); per_channel++) {
                const int64_t cols = 1300 / channels / (int)size_of(op->traits.type);
                op_args args = arena_operands(&op->traits, 2, cols, channels, random_below(2));
                if (per_channel)
                    args.mask = arena_view(2, cols, channels, KILN_UCHAR, random_below(16), random_below(2));
                mirror_draw_mask(args.mask, (mask_pattern)pattern);
                expect_reference(op, &args);
            }
        }
    }
}

static void mask_patterns(void **state)
{
    (void)state;
    for_each_walk(check_masks);
}

/* Each destination takes the place of each source, and of the mask, that has its pixel size. */
static void check_in_place(const op_entry *op)
{
    const op_traits *t = &op->traits;
    if (is_in(t->kind, BORDERS) || t->kind == SPLIT || t->kind == MERGE)
        return;
    for (int n = 0; n < 2 * VIEWS; n++) {
        const int shared = n / 2, channels = channels_for(t, shared == MASK_VIEW || t->kind == IN_RANGE ? 1 : 3);
        const kiln_mat shape = shape_of_view(t, shared, 3, 601, channels),
                       dst = shape_of_view(t, FIRST_DST, 3, 601, channels);
        if ((shared >= FIRST_DST && shared != MASK_VIEW) || shape.rows != dst.rows || shape.step != dst.step)
            continue;
        op_args args = arena_operands(t, 3, 601, channels, n % 2);
        for (int plane = 0; plane < t->destinations; plane++) {
            args.dst[plane] = *view_at(&args, plane ? shared ^ 1 : shared);
            args.dst[plane].type = dst.type;
        }
        expect_reference(op, &args);
    }
}

static void in_place(void **state)
{
    (void)state;
    for_each_walk(check_in_place);
}

static void check_random(const op_entry *op)
{
    for (int i = 0; i < 12; i++) {
        const int channels = random_below(8) ? 1 + random_below(5) : 1 + random_below(512);
        const int cols = 1 + random_below(1 + (8 << random_below(9)) / channels);
        const int rows = 1 + random_below(1 + 3000 / (cols * channels));
        const op_args args = arena_operands(&op->traits, rows, cols, channels, true);
        if (op->traits.has_mask)
            mirror_draw_mask(args.mask, (mask_pattern)random_below(2));
        expect_reference(op, &args);
    }
}

static void random_cases(void **state)
{
    (void)state;
    for_each_op(check_random);
}

/* Up to 15 items of edge, and then one packet or a few. */
static void check_short_rows(const op_entry *op)
{
    const int cols[] = {1 + random_below(5), 6 + random_below(20), 32};
    for (size_t i = 0; i < COUNT(cols); i++)
        check_size(op, 64 + random_below(40), cols[i], i ? 1 + random_below(2) : 3, true);
}

static void many_short_rows(void **state)
{
    (void)state;
    for_each_walk(check_short_rows);
}

/* Long rows take a longer head. */
static void check_long_rows(const op_entry *op)
{
    const op_traits *t = &op->traits;
    if (t->type == t->to && (t->kind == XOR || t->kind == GE || t->kind == MULTIPLY || is_in(t->kind, REARRANGEMENTS)))
        check_size(op, 2, 23001 / (int)size_of(t->type), 3, true);
}

static void long_rows(void **state)
{
    (void)state;
    for_each_op(check_long_rows);
}

static void floats_move_bit_for_bit(void **state)
{
    (void)state;
    /* A signalling NaN, a quiet one with a payload, -0.0 and a subnormal. */
    static const uint64_t bits[2][4] = {{0x7F800001, 0xFFC12345, 0x80000000, 1},
                                        {0x7FF0000000000001, 0xFFF8000012345678, 0x8000000000000000, 1}};
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        const op_traits *t = &op->traits;
        if (!is_in(t->kind, COPIES | BITWISE | REARRANGEMENTS) || is_integer(t->type) || is_storage_only(t->type))
            continue;
        const op_args args = arena_operands(t, 9, 9, 4, true);
        const kiln_mat src = args.src[0];
        for (int n = 0; n < src.rows * src.cols * src.channels; n++)
            mirror_put(src, n / src.channels / src.cols, n / src.channels % src.cols, n % src.channels,
                       (element){bits[t->type == KILN_DOUBLE][n % 4]});
        expect_reference(op, &args);
    }
}

TEST_GROUP(cmocka_unit_test(sizes_around_each_edge), cmocka_unit_test(channel_counts),
           cmocka_unit_test(each_operand_at_each_offset), cmocka_unit_test(mask_patterns), cmocka_unit_test(in_place),
           cmocka_unit_test(random_cases), cmocka_unit_test(many_short_rows), cmocka_unit_test(long_rows),
           cmocka_unit_test(floats_move_bit_for_bit))
