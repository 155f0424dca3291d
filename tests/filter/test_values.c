/* Values that are worked out by hand, and what filters do with flat images and with pixels that aren't finite. */
#include <float.h>

#include "filters.h"

/* Runs a filter of bytes on these rows, and checks its results. */
static void expect_values(const char *name, filter_args a, int rows, const double *values, size_t count,
                          const double *results, size_t result_count)
{
    const filter_entry *f = find_filter(name, KILN_UCHAR);
    const int cols = (int)count / rows;
    add_images(f, &a, 1, rows, cols, 1);
    for (int n = 0; n < (int)count; n++)
        mirror_set(a.src.first, n / cols, n % cols, values[n]);
    expect_filtered(f, &a);
    assert_values(a.dst.first, results, result_count);
}

static void worked_examples(void **state)
{
    const kiln_border mirrored = kiln_border_of(KILN_BORDER_REFLECT_101), wrapped = kiln_border_of(KILN_BORDER_WRAP);
    const kiln_border replicated = kiln_border_of(KILN_BORDER_REPLICATE);
    static const uint8_t left[] = {1, 0, 0};
    (void)state;
    expect_values("gaussian", (filter_args){.width = 3, .height = 3, .border = mirrored}, 1, VALUES(255), VALUES(255));
    expect_values("gaussian", (filter_args){.width = 5, .height = 1, .sigma_x = 1.2, .border = wrapped}, 1,
                  VALUES(0, 0, 255, 0, 0), VALUES(22, 62, 88, 62, 22));
    expect_values("box", (filter_args){.width = 5, .height = 1, .border = mirrored}, 1, VALUES(0, 90), VALUES(36, 54));
    expect_values("box", (filter_args){.width = 5, .height = 1, .border = wrapped}, 1, VALUES(0, 90), VALUES(36, 54));
    expect_values("box", (filter_args){.width = 2, .height = 1, .border = replicated}, 1, VALUES(0, 1, 2, 9),
                  VALUES(0, 0, 2, 6));
    expect_values("sobel", (filter_args){.size = 3, .height = 3, .dx = 1, .border = mirrored}, 3,
                  VALUES(0, 10, 40, 0, 10, 40, 0, 10, 40), VALUES(0, 160, 0, 0, 160, 0, 0, 160, 0));
    expect_values("sobel", (filter_args){.size = 3, .height = 3, .dx = 1, .border = replicated}, 1, VALUES(0, 10, 40),
                  VALUES(40, 160, 120));
    expect_values("median", (filter_args){.size = 3, .height = 3}, 3, VALUES(9, 1, 8, 2, 7, 3, 6, 4, 5),
                  VALUES(7, 7, 7, 6, 5, 5, 6, 5, 5));
    expect_values("dilate_element", (filter_args){.width = 3, .height = 1, .element = left}, 1, VALUES(0, 9, 0, 0),
                  VALUES(0, 0, 9, 0));
    expect_values("erode_element", (filter_args){.width = 3, .height = 1, .element = left}, 1, VALUES(5, 9, 7, 8),
                  VALUES(255, 5, 9, 7));
}

static void a_long_gaussian(void **state)
{
    const filter_entry *f = find_filter("gaussian", KILN_UCHAR);
    filter_args a = {.width = 33, .height = 1, .sigma_x = 5};
    (void)state;
    add_images(f, &a, 1, 1, 65, 1);
    mirror_fill(a.src.first, 0);
    mirror_set(a.src.first, 0, 32, 255);
    expect_filtered(f, &a);
    assert_values(kiln_mat_roi(a.dst.first, 30, 0, 5, 1), VALUES(19, 20, 20, 20, 19));
}

/* A side of 0 gives the bytes that the side from sigma gives. */
static void sides_come_from_sigma(void **state)
{
    static const struct {
        const char *name;
        kiln_type type;
        int side;
    } cases[] = {{"gaussian", KILN_UCHAR, 15}, {"gaussian", KILN_FLOAT, 19}, {"bilateral", KILN_UCHAR, 7}};
    (void)state;
    for (size_t n = 0; n < COUNT(cases); n++) {
        const filter_entry *f = find_filter(cases[n].name, cases[n].type);
        filter_args a = {.width = cases[n].side, .height = cases[n].side, .sigma_x = n < 2 ? 2.2 : 90, .sigma_y = 2.2};
        add_images(f, &a, 1, 20, 20, 1);
        expect_filtered(f, &a);
        a.width = a.height = 0;
        assert_ok(f->launch(&a));
        arena_verify("a side of 0");
    }
}

static void expect_flat(const filter_entry *f, double level, int longest)
{
    const bool derivative = is_named(f, "sobel") || is_named(f, "scharr") || is_named(f, "laplacian");
    filter_args a = random_window(f, 1 + random_below(longest), 1 + random_below(longest), 1);
    a.border.value = kiln_scalar_all(level);
    add_images(f, &a, 1, 3, 5, 1);
    mirror_fill(a.src.first, level);
    arena_upload();
    assert_ok(f->launch(&a));
    mirror_fill(a.dst.first, derivative || is_named(f, "std_dev") ? 0 : level);
    if (is_named(f, "_xy"))
        mirror_fill(a.dst_y.first, 0);
    arena_verify(f->name);
}

static void flat_stays_flat(void **state)
{
    (void)state;
    for (size_t n = 0; n < filter_count; n++) {
        const filter_entry *f = &filters[n];
        if (is_named(f, "filter") || is_named(f, "adaptive") || is_named(f, "element"))
            continue;
        const int longest = is_named(f, "median") ? 7 : is_named(f, "bilateral") ? 9 : KILN_MAX_SEPARABLE_SIDE;
        expect_flat(f, f->from == KILN_DOUBLE ? DBL_MAX : (double)FLT_MAX, longest);
        for (int k = 0; k < (is_integer(f->from) ? 2 : 12); k++)
            expect_flat(f, (random_unit() - 0.3) * image_scale(f->from), k % 2 ? longest : 7);
    }
}

/* The reference gives NaN just where a window holds one that counts, and the other results must be as exact as ever. */
static void what_is_not_finite_stays_in_its_windows(void **state)
{
    static const double odd[] = {NAN, -NAN, INFINITY, -INFINITY};
    (void)state;
    for (size_t n = 0; n < filter_count; n++) {
        const filter_entry *f = &filters[n];
        const bool ranks = is_named(f, "median") || is_named(f, "erode") || is_named(f, "dilate") || f->workspace_size;
        for (int k = 0; k < 4 && !is_integer(f->from); k++) {
            filter_args a = random_window(f, 1 + 2 * k, 1 + random_below(7), 1);
            a.sigma_x = a.sigma_y = 3;
            add_images(f, &a, 1, 24, 40, 1);
            for (int spot = 0; spot < (ranks ? 700 : 4); spot++)
                mirror_set(a.src.first, random_below(24), random_below(40), odd[random_below(k % 2 ? 4 : 2)]);
            expect_filtered(f, &a);
        }
    }
}

/* The reference's bound is a share of the deviation, not of the pixels. */
static void a_deviation_does_not_cancel(void **state)
{
    const filter_entry *f = find_filter("box_std_dev", KILN_FLOAT);
    filter_args a = {.width = 9, .height = 7, .border = kiln_border_of(KILN_BORDER_REFLECT)};
    (void)state;
    add_images(f, &a, 1, 30, 40, 1);
    for (int n = 0; n < 30 * 40; n++)
        mirror_set(a.src.first, n / 40, n % 40, n == 420 ? 1e15 : 1e6 + random_below(3) / 16.0);
    expect_filtered(f, &a);
}

static void shapes_of_elements(void **state)
{
    uint8_t set[25];
    (void)state;
    assert_memory_equal(kiln_element_cross(set, 4, 3), "\0\0\1\0\1\1\1\1\0\0\1\0", 12);
    assert_memory_equal(kiln_element_ellipse(set, 5, 5), "\0\0\1\0\0\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\0\0\1\0\0", 25);
}

TEST_GROUP(cmocka_unit_test(worked_examples), cmocka_unit_test(a_long_gaussian),
           cmocka_unit_test(sides_come_from_sigma), cmocka_unit_test(flat_stays_flat),
           cmocka_unit_test(what_is_not_finite_stays_in_its_windows), cmocka_unit_test(a_deviation_does_not_cancel),
           cmocka_unit_test(shapes_of_elements))
