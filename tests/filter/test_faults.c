/* The host backend stops a user's function that reads outside its window. */
#include "arena.h"
#include "child.h"
#include "user_stencils.h"

static int shift_by(const void *by)
{
    arena_reset();
    const kiln_batch src = scattered_batch(1, 40, 40, 3, KILN_UCHAR),
                     pixels = scattered_batch(1, 40, 40, 3, KILN_UCHAR);
    const kiln_batch places = scattered_batch(1, 40, 40, 3, KILN_INT), mask = scattered_batch(1, 40, 40, 1, KILN_UCHAR);
    return shift_pixels(src, *(const offset *)by, kiln_border_of(KILN_BORDER_WRAP), pixels, places, mask, NULL);
}

/* The window is 4 x 15. */
static void a_read_outside_the_window_aborts(void **state)
{
    static const offset inside[] = {{-2, -7}, {1, 7}}, outside[] = {{-3, 0}, {2, 0}, {0, -8}, {0, 8}};
    (void)state;
    for (size_t n = 0; n < COUNT(inside); n++)
        expect_child(shift_by, &inside[n], NULL);
    for (size_t n = 0; n < COUNT(outside); n++)
        expect_child(shift_by, &outside[n], "KILN_AT reads outside the window");
}

TEST_GROUP(cmocka_unit_test(a_read_outside_the_window_aborts))
