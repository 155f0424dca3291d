/* Reductions of a user's functions, against plain loops over the same functions. Their stamps have small slices, so the
 * larger shapes here take several launches. */
#include "reduce_cases.h"
#include "user_reductions.h"

enum { TURNS = ON_GPU ? 60 : 16 };

typedef struct {
    int64_t rows, cols;
} extent;

static extent next_extent(int turn)
{
    static const extent fixed[] = {{0, 5}, {1, 1}, {2, 40000}, {300, 333}, {40000, 2}};
    arena_reset();
    return turn < (int)COUNT(fixed) ? fixed[turn] : (extent){1 + any_size(6), 1 + any_size(9)};
}

static const void *at(kiln_mat view, int64_t y, int64_t x, int channel)
{
    const kiln_mat host = mirror_of(view);
    return element_address(&host, y, x, channel);
}
#define AT(type, ...) (*(const type *)at(__VA_ARGS__))

#define EACH_ELEMENT(view)                        \
    for (int64_t y = 0; y < (view).rows; y++)     \
        for (int64_t x = 0; x < (view).cols; x++) \
            for (int c = 0; c < (view).channels; c++)

static void put_double(kiln_mat result, int64_t y, int channel, double value)
{
    mirror_put(result, y, 0, channel, nearest_element(value, KILN_DOUBLE));
}

static void a_masked_count(void **state)
{
    (void)state;
    for (int turn = 0; turn < TURNS; turn++) {
        const extent e = next_extent(turn);
        const motion m = {random_below(200)};
        const kiln_mat a = scattered_view(e.rows, e.cols, 1 + turn % 6, KILN_UCHAR),
                       b = scattered_view(e.rows, e.cols, a.channels, KILN_UCHAR);
        const kiln_mat mask = scattered_view(e.rows, e.cols, 1, KILN_UCHAR),
                       result = scattered_view(1, 1, 1, KILN_DOUBLE);
        mirror_draw_mask(mask, turn % 2 ? MASK_RANDOM : MASK_BLOBS);
        arena_upload();
        assert_ok(count_moved(a, b, m, result, mask, dirty_workspace(count_moved_workspace_size(a)), NULL));
        double count = 0;
        EACH_ELEMENT(a)
        count += AT(uint8_t, mask, y, x, 0) && moved(AT(uint8_t, a, y, x, c), AT(uint8_t, b, y, x, c), &m);
        put_double(result, 0, 0, count);
        arena_verify("count_moved");
    }
}

static void sums_minima_maxima_and_a_product(void **state)
{
    (void)state;
    for (int turn = 0; turn < TURNS; turn++) {
        const extent e = next_extent(turn);
        kiln_mat in[STORAGE_TYPES];
        for (int type = 0; type < STORAGE_TYPES; type++)
            in[type] = scattered_view(e.rows, e.cols, 1 + turn % 3, (kiln_type)type);
        const kiln_mat sum = scattered_view(1, 1, 1, KILN_DOUBLE), least = scattered_view(1, 1, 2, KILN_DOUBLE);
        const kiln_mat greatest = scattered_view(1, 1, 1, KILN_DOUBLE), product = scattered_view(1, 1, 1, KILN_UCHAR);
        const kiln_workspace shared = dirty_workspace(sum_four_workspace_size(in[0]));
        arena_upload();
        assert_ok(sum_four(in[KILN_UCHAR], in[KILN_SHORT], in[KILN_INT], in[KILN_USHORT], sum, shared, NULL));
        assert_ok(least_pair(in[KILN_SCHAR], least, shared, NULL));
        assert_ok(greatest_half(in[KILN_HALF], greatest, shared, NULL));
        assert_ok(odd_product(in[KILN_UCHAR], product, shared, NULL));

        double total = 0, lows[2] = {INT16_MAX, INT16_MAX}, high = -INFINITY;
        uint8_t all = byte_one();
        EACH_ELEMENT(in[0])
        {
            const kiln_short2 pair = byte_and_channel(AT(int8_t, in[KILN_SCHAR], y, x, c), (kiln_place){x, y, 0, c});
            const double half = value_of_half(AT(uint16_t, in[KILN_HALF], y, x, c));
            total += four_terms(AT(uint8_t, in[KILN_UCHAR], y, x, c), AT(int16_t, in[KILN_SHORT], y, x, c),
                                AT(int32_t, in[KILN_INT], y, x, c), AT(uint16_t, in[KILN_USHORT], y, x, c));
            lows[0] = fmin(lows[0], pair.v[0]);
            lows[1] = fmin(lows[1], pair.v[1]);
            high = half > high || (half == high && !signbit(half)) ? half : high;
            all = byte_product(all, AT(uint8_t, in[KILN_UCHAR], y, x, c));
        }
        put_double(sum, 0, 0, total);
        put_double(least, 0, 0, lows[0]);
        put_double(least, 0, 1, lows[1]);
        put_double(greatest, 0, 0, high);
        mirror_set(product, 0, 0, all);
        arena_verify("four reductions in one workspace");
    }
}

static void mirror_batch_results(kiln_batch a, kiln_batch b, kiln_batch mask, motion m, kiln_mat sums, kiln_mat boxes)
{
    for (int64_t n = 0; n < a.images; n++) {
        const kiln_mat first = kiln_batch_at(a, n), second = kiln_batch_at(b, n), selected = kiln_batch_at(mask, n);
        double totals[3] = {0};
        kiln_int4 box = no_box();
        EACH_ELEMENT(first)
        {
            const kiln_int3 gaps = colour_gaps(AT(kiln_uchar3, first, y, x, 0), AT(kiln_uchar3, second, y, x, 0));
            totals[c] += AT(uint8_t, selected, y, x, 0) ? gaps.v[c] : 0;
            box = box_around(box, box_if_bright(AT(uint8_t, first, y, x, c), (kiln_place){x, y, n, c}, &m));
        }
        for (int c = 0; c < 4; c++) {
            mirror_put(boxes, n, 0, c, nearest_element(box.v[c], KILN_INT));
            put_double(sums, n, c % 3, totals[c % 3]);
        }
    }
}

static void a_result_for_each_image(void **state)
{
    (void)state;
    for (int turn = 0; turn < TURNS; turn++) {
        const extent e = next_extent(turn);
        const int64_t images = turn == 1 ? 70000 : turn == 5 ? 0 : 1 + any_size(turn < 5 ? 1 : 5);
        const kiln_batch a = scattered_batch(images, e.rows, e.cols, 3, KILN_UCHAR),
                         b = scattered_batch(images, e.rows, e.cols, 3, KILN_UCHAR);
        const kiln_batch mask = kiln_batch_of(scattered_view(e.rows, e.cols, 1, KILN_UCHAR), images, 0);
        const kiln_mat sums = scattered_view(images, 1, 3, KILN_DOUBLE), boxes = scattered_view(images, 1, 4, KILN_INT);
        const motion m = {253};
        mirror_draw_mask(mask.first, MASK_RANDOM);
        arena_upload();
        assert_ok(sum_gaps(a, b, sums, mask, dirty_workspace(sum_gaps_workspace_size(a)), NULL));
        assert_ok(bright_box(a, m, boxes, dirty_workspace(bright_box_workspace_size(a)), NULL));
        mirror_batch_results(a, b, mask, m, sums, boxes);
        arena_verify("a batch");
    }
}

static void wrong_views_are_refused(void **state)
{
    (void)state;
    const extent e = next_extent(TURNS);
    const kiln_batch a = scattered_batch(4, e.rows, e.cols, 3, KILN_UCHAR),
                     grey = scattered_batch(4, e.rows, e.cols, 1, KILN_UCHAR);
    const kiln_mat sums = scattered_view(4, 1, 3, KILN_DOUBLE);
    const kiln_workspace workspace = dirty_workspace(sum_gaps_workspace_size(a));
    arena_upload();
    assert_refused(sum_gaps(a, grey, sums, grey, workspace, NULL), KILN_ARG_SRC2, KILN_CHANNEL_MISMATCH);
    assert_refused(sum_gaps(a, a, kiln_mat_roi(sums, 0, 0, 1, 3), grey, workspace, NULL), KILN_ARG_DST,
                   KILN_SIZE_MISMATCH);
    assert_refused(sum_gaps(a, a, sums, kiln_batch_of(grey.first, 3, 0), workspace, NULL), KILN_ARG_MASK,
                   KILN_SIZE_MISMATCH);
    assert_refused(sum_gaps(a, a, sums, grey, (kiln_workspace){workspace.data, 16}, NULL), KILN_ARG_WORKSPACE,
                   KILN_TOO_SMALL);
    assert_refused(bright_box(a, (motion){0}, sums, workspace, NULL), KILN_ARG_DST, KILN_BAD_TYPE);
    arena_verify("refusals");
}

/* Histogram, Otsu's level, and a map and a count that read it, with nothing between them. */
static void a_later_kernel_reads_a_result(void **state)
{
    (void)state;
    const reduce_op *histogram = find_reduction("histogram", KILN_UCHAR, KILN_UCHAR),
                    *otsu = find_reduction("otsu", KILN_DOUBLE, KILN_DOUBLE);
    for (int turn = 0; turn < TURNS; turn++) {
        const reduce_args counting = arena_reduction(histogram, 40, 300, 1, true, turn % 2);
        const reduce_args splitting = {.src[0] = counting.dst[0], .dst[0] = scattered_view(1, 1, 1, KILN_DOUBLE)};
        const kiln_mat image = counting.src[0], marks = scattered_view(40, 300, 1, KILN_UCHAR),
                       count = scattered_view(1, 1, 1, KILN_DOUBLE);
        const earlier level = {splitting.dst[0].data};
        const kiln_workspace workspace = dirty_workspace(count_above_workspace_size(image));
        arena_upload();
        assert_ok(histogram->run(&counting));
        assert_ok(otsu->run(&splitting));
        assert_ok(mark_above(image, level, marks, NULL));
        assert_ok(count_above(image, level, count, workspace, NULL));
        mirror_reduce(histogram, &counting);
        mirror_reduce(otsu, &splitting);
        double above = 0;
        EACH_ELEMENT(image)
        {
            const bool is_above = mirror_value(image, y, x) > mirror_value(splitting.dst[0], 0, 0);
            mirror_set(marks, y, x, 255 * is_above);
            above += is_above;
        }
        put_double(count, 0, 0, above);
        arena_verify("a chain");
    }
}

static kiln_status run_sliced(const reduce_args *a)
{
    if (a->dst[2].channels)
        return kiln_min_max_loc_masked_short(a->src[0], a->dst[0], a->dst[1], a->dst[2], a->dst[3], a->mask,
                                             a->workspace, NULL);
    if (a->dst[1].channels)
        return kiln_mean_std_dev_short(a->src[0], a->dst[0], a->dst[1], a->workspace, NULL);
    if (a->src[0].type == KILN_UCHAR)
        return kiln_histogram_uchar(a->src[0], a->dst[0], NULL);
    return (a->dst[0].cols == 1 ? kiln_row_sum_short : kiln_col_max_short)(a->src[0], a->dst[0], a->workspace, NULL);
}

static void built_in_reductions_in_slices(void **state)
{
    (void)state;
    static const char *const names[] = {"min_max_loc_masked", "mean_std_dev", "row_sum", "col_max", "histogram"};
    for (int turn = 0; turn < 6 * (int)COUNT(names); turn++) {
        const kiln_type type = turn / 6 == 4 ? KILN_UCHAR : KILN_SHORT;
        const extent e = next_extent(2 + turn % 3);
        reduce_op op = *find_reduction(names[turn / 6], type, type);
        reduce_args args = arena_reduction(&op, e.rows, e.cols, turn < 6 ? 1 : 1 + turn % 4, turn % 2, turn % 2);
        op.run = run_sliced;
        expect_reduction(&op, &args);
    }
}

TEST_GROUP(cmocka_unit_test(a_masked_count), cmocka_unit_test(sums_minima_maxima_and_a_product),
           cmocka_unit_test(a_result_for_each_image), cmocka_unit_test(wrong_views_are_refused),
           cmocka_unit_test(a_later_kernel_reads_a_result), cmocka_unit_test(built_in_reductions_in_slices))
