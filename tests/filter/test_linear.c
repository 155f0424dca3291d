/* Filters that weigh their taps, against the reference. */
#include "filters.h"

enum { CASES = ON_GPU ? 24 : 12 };

static void sweep_named(const char *word, int longest)
{
    for (size_t n = 0; n < filter_count; n++)
        if (strncmp(filters[n].name, word, strlen(word)) == 0)
            sweep_filter(&filters[n], CASES, strcmp(filters[n].name, "filter") == 0 ? KILN_MAX_WINDOW_SIDE : longest);
}

#define SWEEP(test, word, longest)  \
    static void test(void **state)  \
    {                               \
        (void)state;                \
        sweep_named(word, longest); \
    }
SWEEP(gaussians, "gaussian", KILN_MAX_SEPARABLE_SIDE)
SWEEP(boxes, "box", KILN_MAX_SEPARABLE_SIDE)
SWEEP(weights, "filter", KILN_MAX_SEPARABLE_SIDE)
SWEEP(sobels, "sobel", 7)
SWEEP(scharrs, "scharr", 3)
SWEEP(laplacians, "laplacian", 7)
SWEEP(pyramids, "pyr_", 5)
SWEEP(bilaterals, "bilateral", KILN_MAX_WINDOW_SIDE)
SWEEP(adaptive_thresholds, "adaptive", KILN_MAX_SEPARABLE_SIDE)

/* The tensor cores' products change in number at every 16 rows, and at every 32 bytes across. */
static void blurs_of_bytes_of_every_height(void **state)
{
    (void)state;
    for (int side = 1; side <= KILN_MAX_SEPARABLE_SIDE; side += side % 16 < 2 || ON_GPU ? 1 : 14) {
        const filter_entry *f = find_filter(side % 2 && side % 3 ? "gaussian" : "box", KILN_UCHAR);
        const int channels = 1 + side % 4;
        filter_args a = random_window(f, 1 + random_below(side), side, channels);
        add_images(f, &a, 1, 20 + random_below(20), 5 + random_below(30), channels);
        expect_filtered(f, &a);
    }
}

/* These images' tiles would be just over what the card holds, so they grow. The host's card holds 8, and an H100 528.
 */
static void tiles_that_grow(void **state)
{
    static const char *const names[] = {"gaussian", "erode", "open"};
    (void)state;
    for (size_t n = 0; n < 2 * COUNT(names); n++) {
        const filter_entry *f = find_filter(names[n / 2], KILN_UCHAR);
        filter_args a = random_window(f, 3 + random_below(4), 3 + random_below(4), 1);
        add_images(f, &a, 1, ON_GPU ? 2160 : 270, ON_GPU ? 3900 : 300, 1);
        expect_filtered(f, &a);
    }
}

/* Two neighbouring levels alternate, so that most windows of an even area hold a tie. */
static void ties_of_a_box_go_to_even(void **state)
{
    (void)state;
    for (int n = 0; n < 12; n++) {
        const filter_entry *f = find_filter("box", n % 3 == 0 ? KILN_SCHAR : KILN_UCHAR);
        filter_args a = random_window(f, 2 + 2 * random_below(n < 6 ? 6 : 63), 1 + random_below(n < 6 ? 12 : 100), 1);
        a.border.mode = KILN_BORDER_WRAP;
        add_images(f, &a, 1, 3, 20, 1);
        for (int level = random_below(254) - 128 * (f->from == KILN_SCHAR), k = 0; k < 60; k++)
            mirror_set(a.src.first, k / 20, k % 20, level + k % 2);
        expect_filtered(f, &a);
    }
}

TEST_GROUP(cmocka_unit_test(gaussians), cmocka_unit_test(boxes), cmocka_unit_test(weights), cmocka_unit_test(sobels),
           cmocka_unit_test(scharrs), cmocka_unit_test(laplacians), cmocka_unit_test(pyramids),
           cmocka_unit_test(bilaterals), cmocka_unit_test(adaptive_thresholds),
           cmocka_unit_test(blurs_of_bytes_of_every_height), cmocka_unit_test(tiles_that_grow),
           cmocka_unit_test(ties_of_a_box_go_to_even))
