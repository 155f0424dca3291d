/* Morphology and medians, against the reference. */
#include "filters.h"

enum { CASES = ON_GPU ? 24 : 12 };

static bool is_morphology(const filter_entry *f)
{
    return is_named(f, "erode") || is_named(f, "dilate") || f->workspace_size;
}

static void rectangles(void **state)
{
    (void)state;
    for (size_t n = 0; n < filter_count; n++)
        if (is_morphology(&filters[n]) && !is_named(&filters[n], "element"))
            sweep_filter(&filters[n], filters[n].workspace_size ? 11 : CASES, KILN_MAX_RECTANGLE_SIDE);
}

static void elements(void **state)
{
    (void)state;
    for (size_t n = 0; n < filter_count; n++)
        if (is_named(&filters[n], "element"))
            sweep_filter(&filters[n], filters[n].workspace_size ? 7 : CASES, KILN_MAX_ELEMENT_SIDE);
}

static void medians(void **state)
{
    (void)state;
    for (size_t n = 0; n < filter_count; n++)
        if (is_named(&filters[n], "median"))
            sweep_filter(&filters[n], 2 * CASES, size_of(filters[n].from) == 1 ? KILN_MAX_WINDOW_SIDE : 7);
}

/* A large window of noise nearly always holds an extreme, which would hide a wrong reach. One low pixel shows it. */
static void a_lone_pixel_spreads_to_the_window(void **state)
{
    (void)state;
    for (int n = 0; n < 60; n++) {
        const filter_entry *f = find_filter(n % 5 == 4   ? "erode_element"
                                            : n % 5 == 3 ? "close"
                                                         : "erode",
                                            n % 5 == 3 || n % 7 == 0 ? KILN_FLOAT : KILN_UCHAR);
        const int longest = n % 5 == 4 ? KILN_MAX_ELEMENT_SIDE
                            : n < 50   ? 2 + n
                                       : KILN_MAX_RECTANGLE_SIDE,
                  channels = 1 + n % 4;
        filter_args a = random_window(f, 1 + random_below(longest), 1 + random_below(longest), channels);
        const bool across = random_below(2);
        add_images(f, &a, 1, across ? 3 : 2 * a.height + 2, across ? 2 * a.width + 2 : 3, channels);
        mirror_fill(a.src.first, 200);
        mirror_put(a.src.first, a.src.first.rows / 2, a.src.first.cols / 2, n % channels,
                   nearest_element(n % 5 == 3 ? 250 : 7, f->from));
        expect_filtered(f, &a);
    }
}

/* Each of them is one kernel. */
static void small_openings_of_every_side(void **state)
{
    (void)state;
    for (int n = 0; n < 81; n++) {
        const filter_entry *f = n % 4 ? find_filter("open", KILN_UCHAR) : find_filter("close", KILN_SHORT);
        const int channels = 1 + random_below(4);
        filter_args a = random_window(f, 1 + n % 9, 1 + n / 9, channels);
        add_images(f, &a, 1, 9 + random_below(12), 1 + random_below(300 / channels), channels);
        assert_int_equal(a.workspace.size, 0);
        expect_filtered(f, &a);
    }
}

TEST_GROUP(cmocka_unit_test(rectangles), cmocka_unit_test(elements), cmocka_unit_test(medians),
           cmocka_unit_test(a_lone_pixel_spreads_to_the_window), cmocka_unit_test(small_openings_of_every_side))
