/* Splits, merges, reorderings, flips and borders, where the sweep of every operation doesn't reach. */
#include "arena.h"

#define BYTES(channels, ...) ARENA_ROW(KILN_UCHAR, channels, __VA_ARGS__)

static void copy_channel(kiln_mat dst, int to, kiln_mat src, int from)
{
    const kiln_mat host = mirror_of(src);
    for (int64_t y = 0; y < src.rows; y++)
        for (int64_t x = 0; x < src.cols; x++)
            mirror_put(dst, y, x, to, read_element(&host, y, x, from));
}

static kiln_status split_and_merge(kiln_mat src, const kiln_mat *planes, int count, kiln_mat dst)
{
    const bool bytes = src.type == KILN_UCHAR;
    const kiln_status status = (bytes ? kiln_split_uchar : kiln_split_double)(src, planes, count, NULL);
    return status ? status : (bytes ? kiln_merge_uchar : kiln_merge_double)(planes, count, dst, NULL);
}

/* Planes may have several channels, and many planes take several launches. */
static void any_number_of_planes(void **state)
{
    (void)state;
    static const int channel_counts[] = {2, 4, 8, 9, 17, 100, 512};
    static kiln_mat planes[KILN_MAX_CHANNELS];
    for (size_t n = 0; n < 4 * COUNT(channel_counts); n++) {
        const kiln_type type = n % 2 ? KILN_UCHAR : KILN_DOUBLE;
        const int channels = channel_counts[n / 4], widest = n / 2 % 2 ? 7 : 1;
        const int64_t cols = 1 + random_below(6000 / channels);
        arena_reset();
        const kiln_mat src = scattered_view(2, cols, channels, type), dst = scattered_view(2, cols, channels, type);
        int count = 0;
        for (int left = channels; left > 0; left -= planes[count++].channels)
            planes[count] = scattered_view(2, cols, 1 + random_below(left < widest ? left : widest), type);
        arena_upload();
        assert_ok(split_and_merge(src, planes, count, dst));
        for (int i = 0, channel = 0; i < count; i++) {
            for (int own = 0; own < planes[i].channels; own++, channel++) {
                copy_channel(planes[i], own, src, channel);
                copy_channel(dst, channel, src, channel);
            }
        }
        arena_verify("many planes");
    }
}

/* Evenly spaced planes are transposed, with dense rows or without. The last round spaces them downwards. */
static void planes_of_a_tensor(void **state)
{
    (void)state;
    static const int counts[] = {9, 16, 21, 200, 256};
    static kiln_mat planes[KILN_MAX_CHANNELS];
    for (size_t n = 0; n < 5 * COUNT(counts); n++) {
        const kiln_type type = n % 3 ? KILN_UCHAR : KILN_DOUBLE;
        const int count = counts[n / 5], each = 1 + (n % 4 == 0), channels = count * each, gap = (int)n % 2;
        const int64_t rows = 1 + random_below(3), cols = 1 + random_below(9000 / channels);
        arena_reset();
        const kiln_mat src = arena_view(rows, cols, channels, type, gap, gap),
                       dst = arena_view(rows, cols, channels, type, 0, gap),
                       all = arena_view(rows * count, cols, each, type, random_below(9), n % 5 == 3);
        for (int i = 0; i < count; i++)
            planes[i] = kiln_mat_roi(all, 0, (n % 5 == 4 ? count - 1 - i : i) * rows, cols, rows);
        arena_upload();
        assert_ok(split_and_merge(src, planes, count, dst));
        for (int channel = 0; channel < channels; channel++) {
            copy_channel(planes[channel / each], channel % each, src, channel);
            copy_channel(dst, channel, src, channel);
        }
        for (int i = 0; i < count; i++)
            planes[i] = planes[0];
        assert_refused(split_and_merge(src, planes, count, dst), KILN_ARG_DST, KILN_OVERLAP);
        arena_verify("a tensor's planes");
    }
}

static void planes_of_one_buffer(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat src = BYTES(3, 1, 2, 3, 4, 5, 6), buffer = BYTES(1, 9, 9, 9, 9, 9, 9);
    kiln_mat planes[3];
    for (int64_t i = 0; i < 3; i++)
        planes[i] = kiln_mat_wrap((char *)buffer.data + 2 * i, 1, 2, 1, KILN_UCHAR, 0);
    arena_upload();
    assert_refused(kiln_split_uchar(src, planes, 2, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_split_uchar(src, planes, -1, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_split_uchar(src, NULL, 3, NULL), KILN_ARG_DST, KILN_NULL_DATA);
    assert_refused(kiln_merge_uchar(planes, 2, src, NULL), KILN_ARG_SRC, KILN_CHANNEL_MISMATCH);
    assert_refused(kiln_merge_uchar(NULL, 3, src, NULL), KILN_ARG_SRC, KILN_NULL_DATA);
    assert_ok(kiln_split_uchar(src, planes, 3, NULL));
    expect_bytes(buffer, (const uint8_t[]){1, 4, 2, 5, 3, 6});
    planes[2] = planes[0];
    assert_ok(kiln_merge_uchar(planes, 3, src, NULL));
    expect_bytes(src, (const uint8_t[]){1, 2, 1, 4, 5, 4});
}

static void reordering_changes_the_channel_count(void **state)
{
    (void)state;
    static const int counts[][2] = {{4, 3}, {1, 3}, {3, 1}, {3, 4}, {512, 1}, {1, 512}, {33, 40}, {512, 512}};
    int order[KILN_MAX_CHANNELS];
    for (size_t n = 0; n < 2 * COUNT(counts); n++) {
        const int from = counts[n / 2][0], to = counts[n / 2][1];
        const int64_t cols = 1 + random_below(20000 / (from + to));
        arena_reset();
        const kiln_mat src = scattered_view(2, cols, from, n % 2 ? KILN_UCHAR : KILN_DOUBLE),
                       dst = scattered_view(2, cols, to, src.type);
        kiln_status (*reorder)(kiln_mat, const int *, int, kiln_mat, kiln_stream) =
            n % 2 ? kiln_reorder_uchar : kiln_reorder_double;
        for (int i = 0; i < to; i++)
            order[i] = random_below(from);
        arena_upload();
        assert_refused(reorder(src, order, to - 1, dst, NULL), KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
        assert_refused(reorder(src, NULL, to, dst, NULL), KILN_ARG_SCALAR, KILN_NULL_DATA);
        assert_ok(reorder(src, order, to, dst, NULL));
        for (int i = 0; i < to; i++)
            copy_channel(dst, i, src, order[i]);
        arena_verify("a reordering");
    }
}

static void flips_in_place(void **state)
{
    (void)state;
    static const char *const names[] = {"flip_horizontal", "flip_vertical", "flip_both"};
    static const int shapes[][3] = {{1, 3, 1},   {113, 113, 3}, {1, 1, 2}, {2, 2, 512},
                                    {5, 9, 511}, {4, 3001, 1},  {7, 1, 4}};
    for (size_t n = 0; n < COUNT(shapes) * COUNT(names) * STORAGE_TYPES; n++) {
        const op_entry *op = find_op(names[n % 3], (kiln_type)(n / 3 % STORAGE_TYPES));
        const int *shape = shapes[n / 3 / STORAGE_TYPES];
        op_args args = arena_operands(&op->traits, shape[0], shape[1], shape[2], random_below(2));
        args.dst[0] = args.src[0];
        expect_reference(op, &args);
    }
}

/* Dense ones are moved with a row as a pixel. */
static void narrow_views_of_many_rows(void **state)
{
    (void)state;
    static const char *const names[] = {"flip_horizontal", "flip_vertical",   "flip_both",          "split",
                                        "merge",           "reorder",         "transpose",          "rotate_cw",
                                        "rotate_ccw",      "border_constant", "border_reflect_101", "border_wrap"};
    static const kiln_type types[] = {KILN_UCHAR, KILN_SHORT, KILN_FLOAT, KILN_DOUBLE};
    for (size_t n = 0; n < 4 * COUNT(names) * COUNT(types); n++) {
        const op_entry *op = find_op(names[n / 4 / COUNT(types)], types[n / 4 % COUNT(types)]);
        const int channels = channels_for(&op->traits, 1 + random_below(5)), cols = 1 + (int)any_size(5);
        const int elements = ON_GPU && n % 48 == 0 ? 1200000 : 5000 + random_below(8000);
        const int rows = 1 + elements / (cols * channels);
        const bool lying = is_in(op->traits.kind, TRANSPOSES) && n & 2;
        const op_args args = arena_operands(&op->traits, lying ? cols : rows, lying ? rows : cols, channels, n & 1);
        expect_reference(op, &args);
    }
}

static void flips_and_turns_written_out(void **state)
{
    (void)state;
    static const struct {
        const char *op;
        uint8_t result[6];
    } examples[] = {{"flip_horizontal", {3, 2, 1, 6, 5, 4}},
                    {"flip_vertical", {4, 5, 6, 1, 2, 3}},
                    {"flip_both", {6, 5, 4, 3, 2, 1}},
                    {"rotate_cw", {4, 1, 5, 2, 6, 3}},
                    {"rotate_ccw", {3, 6, 2, 5, 1, 4}}};
    for (size_t i = 0; i < COUNT(examples); i++) {
        const op_entry *op = find_op(examples[i].op, KILN_UCHAR);
        const int rows = is_in(op->traits.kind, TRANSPOSES) ? 3 : 2;
        arena_reset();
        const kiln_mat src = BYTES(1, 1, 2, 3, 4, 5, 6), dst = BYTES(1, 0, 0, 0, 0, 0, 0);
        const op_args args = {.src[0] = kiln_mat_wrap(src.data, 2, 3, 1, KILN_UCHAR, 0),
                              .dst[0] = kiln_mat_wrap(dst.data, rows, 6 / rows, 1, KILN_UCHAR, 0)};
        arena_upload();
        assert_ok(op->run(&args));
        expect_bytes(dst, examples[i].result);
    }
}

static void borders_wider_than_the_source(void **state)
{
    (void)state;
    static const struct {
        const char *op;
        uint8_t of_three[10], of_one[3];
    } examples[] = {{"border_constant", {8, 8, 8, 8, 8, 8, 8, 1, 2, 3}, {8, 1, 8}},
                    {"border_replicate", {1, 1, 1, 1, 1, 1, 1, 1, 2, 3}, {1, 1, 1}},
                    {"border_reflect", {1, 1, 2, 3, 3, 2, 1, 1, 2, 3}, {1, 1, 1}},
                    {"border_reflect_101", {2, 3, 2, 1, 2, 3, 2, 1, 2, 3}, {1, 1, 1}},
                    {"border_wrap", {3, 1, 2, 3, 1, 2, 3, 1, 2, 3}, {1, 1, 1}}};
    for (size_t i = 0; i < COUNT(examples); i++) {
        const op_entry *op = find_op(examples[i].op, KILN_UCHAR);
        arena_reset();
        op_args args = {.src[0] = BYTES(1, 1, 2, 3),
                        .dst[0] = arena_view(1, 10, 1, KILN_UCHAR, 0, 0),
                        .scalar = kiln_scalar_all(8),
                        .left = 7};
        arena_upload();
        assert_ok(op->run(&args));
        expect_bytes(args.dst[0], examples[i].of_three);

        args.src[0].cols = args.left = 1;
        args.dst[0].cols = 3;
        assert_ok(op->run(&args));
        expect_bytes(args.dst[0], examples[i].of_one);

        args.left = 3;
        assert_refused(op->run(&args), KILN_ARG_DST, KILN_SIZE_MISMATCH);
        args.left = 0;
        args.top = 1;
        assert_refused(op->run(&args), KILN_ARG_DST, KILN_SIZE_MISMATCH);
        args.top = 0;
        args.src[0] = args.dst[0];
        assert_refused(op->run(&args), KILN_ARG_SRC, KILN_OVERLAP);

        args.src[0] = kiln_mat_wrap(NULL, 1, 0, 1, KILN_UCHAR, 0);
        if (op->traits.scalars)
            expect_reference(op, &args);
        else
            assert_refused(op->run(&args), KILN_ARG_DST, KILN_SIZE_MISMATCH);
        arena_verify(op->name);
    }
}

TEST_GROUP(cmocka_unit_test(any_number_of_planes), cmocka_unit_test(planes_of_a_tensor),
           cmocka_unit_test(planes_of_one_buffer), cmocka_unit_test(reordering_changes_the_channel_count),
           cmocka_unit_test(flips_in_place), cmocka_unit_test(narrow_views_of_many_rows),
           cmocka_unit_test(flips_and_turns_written_out), cmocka_unit_test(borders_wider_than_the_source))
