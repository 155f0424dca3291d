/* The matcher's planning, which is the same for both backends. */
#include "arena.h"

static void expect_cut_to_fit(const kiln_impl_scan_plan *plan, int64_t rows, int64_t room)
{
    const kiln_impl_cut cut = kiln_impl_cut_rows(plan, rows, room);
    assert_in_range(cut.cells, 1, room);
    assert_in_range(cut.cell_rows, 1, plan->most_cell_rows);
    assert_in_range(cut.spans, 1, 65535);
    assert_in_range(rows, (int64_t)(cut.spans - 1) * cut.span_rows + 1, (int64_t)cut.spans * cut.span_rows);
    assert_true(cut.span_rows % plan->span_unit == 0 && cut.cell_rows % plan->cell_unit == 0);
}

/* Sizes and cards that no test could run. */
static void every_plan_fits_its_workspace(void **state)
{
    (void)state;
#define SHAPE(name, ...) {__VA_ARGS__, KILN_FLOAT},
    static const kiln_impl_tensor_shape shapes[] = {KILN_IMPL_BIT_SCANS(SHAPE, KILN_IMPL_NOTHING, ~)
                                                        KILN_IMPL_BYTE_SCANS(SHAPE, KILN_IMPL_NOTHING, ~)
                                                            KILN_IMPL_HALF_SCANS(SHAPE, KILN_IMPL_NOTHING, ~)};
    for (int trial = 0; trial < 100000; trial++) {
        const kiln_impl_tensor_shape *shape = &shapes[random_below((int)COUNT(shapes))];
        const bool wide = random_below(4) == 0;
        const kiln_impl_metric_traits is = {random_below(2) ? KILN_FLOAT : KILN_INT,
                                            4 << random_below(3),
                                            wide,
                                            false,
                                            false,
                                            false,
                                            KILN_IMPL_AS_PRODUCT};
        const int64_t queries = 1 + any_size(34), longest = 1 + any_size(30), k = any_size(16),
                      card = 1 + random_below(300);
        const int64_t wanted = kiln_impl_wanted_cells(k, random_below(2));
        const kiln_impl_match_budget bytes =
            kiln_impl_budget(queries, longest, 1 + random_below(2), k, any_size(15), &is);
        const bool streamed = !wide && bytes.prepared > 0;
        kiln_impl_scan_plan plan =
            wide       ? kiln_impl_plan_scan(&is, queries, card, wanted)
            : streamed ? kiln_impl_plan_streamed_scan(queries, card, kiln_impl_streamed_cells(k, queries))
                       : kiln_impl_plan_tensor_scan(shape, queries, card, wanted);
        const int64_t batch = kiln_impl_batch_size(&plan, queries, longest, &bytes),
                      room = (bytes.pool - batch * bytes.own) / bytes.cell;
        const int64_t count = random_below(2) ? batch : 1 + random_below((int)batch);
        const int64_t most = kiln_impl_min(longest, KILN_IMPL_SLICE_ROWS),
                      rows = random_below(2) ? most : 1 + random_below((int)most);
        plan = kiln_impl_plan_scan(&is, random_below(2) ? count : 1, card, wanted);
        expect_cut_to_fit(&plan, rows, room / count);
        if (wide)
            continue;
        plan = streamed ? kiln_impl_plan_streamed_scan(count, card, kiln_impl_streamed_cells(k, count))
                        : kiln_impl_plan_tensor_scan(shape, count, card, wanted);
        expect_cut_to_fit(&plan, rows, room / count);
        const int stage_rows =
            kiln_impl_stage_rows(shape, KILN_IMPL_WARP_SIZE * (int)kiln_impl_tensor_warps(shape, count));
        assert_true(stage_rows > 0 && stage_rows % kiln_impl_iteration_rows(shape) == 0);
        assert_true(2 * kiln_impl_stage_bytes(shape, stage_rows) <= KILN_IMPL_MOST_SHARED);
    }
}

TEST_GROUP(cmocka_unit_test(every_plan_fits_its_workspace))
