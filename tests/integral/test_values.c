/* Integrals whose results are written out here, so that they check the reference too. */
#include "reduce_cases.h"

#define MAX 2147483647.0

static kiln_mat integral_of(const char *name, kiln_mat src, kiln_type to)
{
    return run_with(name, to, (reduce_args){.src[0] = src}).dst[0];
}

static void integrals(void **state)
{
    (void)state;
    assert_elements(integral_of("integral", in_rows(ARENA_ROW(KILN_UCHAR, 1, 1, 2, 3, 4), 2), KILN_INT),
                    VALUES(0, 0, 0, 0, 1, 3, 0, 4, 10));
    for (int64_t width = 16; width <= 64; width += 16) {
        const kiln_mat ones = arena_view(5, width, 1, KILN_UCHAR, 0, 0);
        mirror_fill(ones, 1);
        const kiln_mat sums = integral_of("integral", ones, KILN_INT);
        for (int64_t n = 0; n < sums.rows * sums.cols; n++)
            assert_int_equal(mirror_value(sums, n / sums.cols, n % sums.cols), n / sums.cols * (n % sums.cols));
    }

    assert_elements(kiln_mat_roi(integral_of("integral", ARENA_ROW(KILN_INT, 1, MAX, 3), KILN_INT), 0, 1, 3, 1),
                    VALUES(0, MAX, -MAX + 1));
}

/* The integral of squares wraps, and the differences over the largest rectangle don't. */
static void deviations_up_to_the_largest_rectangle(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat image = arena_view(300, 300, 1, KILN_UCHAR, 0, 0);
    for (int n = 0; n < 300 * 300; n++)
        mirror_set(image, n / 300, n % 300, n % 2 ? 255 : 235);
    reduce_args args = {.src = {integral_of("integral", image, KILN_INT), integral_of("integral_sqr", image, KILN_INT)},
                        .width = 256,
                        .height = 258};
    const kiln_mat deviations = run_with("rect_std_dev", KILN_INT, args).dst[0];
    assert_elements(kiln_mat_roi(deviations, 43, 42, 2, 1), VALUES(10, 10));

    args.width = args.height = 300;
    args.dst[0] = kiln_mat_roi(deviations, 0, 0, 1, 1);
    assert_refused(find_reduction("rect_std_dev", KILN_INT, KILN_INT)->run(&args), KILN_ARG_SCALAR, KILN_BAD_VALUE);
    arena_verify("a rectangle whose squares may wrap");
}

TEST_GROUP(cmocka_unit_test(integrals), cmocka_unit_test(deviations_up_to_the_largest_rectangle))
