/* What filters refuse. Nothing is written. */
#include "filters.h"

static const filter_entry *f;
static filter_args valid, a;

static void start(const filter_entry *entry, int side, int channels)
{
    f = entry;
    valid = random_window(f, side, side, channels);
    add_images(f, &valid, 2, 6, 8, channels);
    arena_upload();
}

#define assert_bent(change, argument, cause) (a = valid, change, assert_refused(f->launch(&a), argument, cause))

static void views(void **state)
{
    (void)state;
    for (size_t n = 0; n < filter_count; n++) {
        start(&filters[n], 3, 2);
        assert_bent(a.src.first.type = f->from == KILN_INT ? KILN_FLOAT : KILN_INT, KILN_ARG_SRC, KILN_BAD_TYPE);
        assert_bent(a.src.first.data = NULL, KILN_ARG_SRC, KILN_NULL_DATA);
        assert_bent(a.dst.first.rows -= 2, KILN_ARG_DST, KILN_SIZE_MISMATCH);
        assert_bent(a.dst.images--, KILN_ARG_DST, KILN_SIZE_MISMATCH);
        assert_bent(a.dst.first.channels = 1, KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
        if (f->from == f->to && !is_named(f, "pyr_"))
            assert_bent(a.dst = a.src, KILN_ARG_SRC, KILN_OVERLAP);
        if (is_named(f, "_xy"))
            assert_bent(a.dst_y = a.dst_x, KILN_ARG_DST2, KILN_OVERLAP);
        if (ON_GPU)
            assert_bent(a.src.first = mirror_of(a.src.first), KILN_ARG_SRC, KILN_UNREACHABLE);
        assert_bent(a.src.images = a.dst.images = a.dst_y.images = 0, KILN_ARG_NONE, KILN_NO_CAUSE);
        assert_bent(a.src.first.cols = a.dst.first.cols = a.dst_y.first.cols = 0, KILN_ARG_NONE, KILN_NO_CAUSE);
        arena_verify(f->name);
    }
}

static void sides(void **state)
{
    static const struct {
        const char *name;
        kiln_type type;
        int longest;
        bool odd;
    } limits[] = {{"gaussian", KILN_UCHAR, 127, true},
                  {"box", KILN_UCHAR, 127, false},
                  {"box_std_dev", KILN_INT, 127, false},
                  {"filter", KILN_FLOAT, 31, false},
                  {"filter_separable", KILN_FLOAT, 127, false},
                  {"sobel", KILN_UCHAR, 7, true},
                  {"sobel_xy", KILN_UCHAR, 7, true},
                  {"laplacian", KILN_UCHAR, 7, true},
                  {"erode", KILN_UCHAR, 255, false},
                  {"erode_element", KILN_UCHAR, 63, false},
                  {"median", KILN_UCHAR, 31, true},
                  {"median", KILN_FLOAT, 7, true},
                  {"bilateral", KILN_UCHAR, 31, true},
                  {"adaptive_threshold_mean", KILN_UCHAR, 127, true}};
    (void)state;
    for (size_t n = 0; n < COUNT(limits); n++) {
        start(find_filter(limits[n].name, limits[n].type), 5, 1);
        assert_bent(a.width = limits[n].longest + 1 + limits[n].odd, KILN_ARG_WINDOW, KILN_BAD_SIDE);
        assert_bent(a.width = INT32_MAX, KILN_ARG_WINDOW, KILN_BAD_SIDE);
        assert_bent(a.width = -1, KILN_ARG_WINDOW, KILN_BAD_SIDE);
        if (limits[n].odd)
            assert_bent(a.width = 6, KILN_ARG_WINDOW, KILN_EVEN_SIDE);
        else
            assert_bent(a.height = 0, KILN_ARG_WINDOW, KILN_BAD_SIDE);
        arena_verify(f->name);
    }
}

static void numbers(void **state)
{
    static const double not_finite[9] = {1, 1, NAN}, too_large[9] = {1e39};
    static const uint8_t nothing[9] = {0};
    (void)state;
    start(find_filter("gaussian", KILN_FLOAT), 3, 5);
    assert_bent(a.sigma_x = NAN, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_bent(a.sigma_y = INFINITY, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_bent((a.width = 0, a.sigma_x = 0), KILN_ARG_WINDOW, KILN_BAD_SIDE);
    assert_bent((a.width = 0, a.sigma_x = 1e300), KILN_ARG_WINDOW, KILN_BAD_SIDE);
    assert_bent(a.border.mode = (kiln_border_mode)5, KILN_ARG_BORDER, KILN_BAD_VALUE);
    assert_bent(a.border = kiln_border_value(kiln_scalar_of(1, 2, 3, 4)), KILN_ARG_SCALAR, KILN_NOT_UNIFORM);
    arena_verify(f->name);
    for (int n = 0; n < 2; n++) {
        start(find_filter(n ? "filter" : "filter_separable", KILN_FLOAT), 3, 1);
        assert_bent(a.weights = NULL, KILN_ARG_WINDOW, KILN_NULL_DATA);
        assert_bent(a.weights = not_finite, KILN_ARG_WINDOW, KILN_BAD_VALUE);
        assert_bent(a.weights = too_large, KILN_ARG_WINDOW, KILN_BAD_VALUE);
        arena_verify(f->name);
        start(find_filter(n ? "sobel" : "scharr", KILN_UCHAR), 3, 1);
        assert_bent(a.dx = a.dy = 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
        assert_bent(a.dx = 2 + n, KILN_ARG_SCALAR, KILN_BAD_VALUE);
        assert_bent(a.dy = -1, KILN_ARG_SCALAR, KILN_BAD_VALUE);
        arena_verify(f->name);
    }
    start(find_filter("bilateral", KILN_FLOAT), 3, 5);
    assert_bent(a.sigma_color = 0, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_bent(a.sigma_space = NAN, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_bent(a.size = 3, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    arena_verify(f->name);
    start(find_filter("adaptive_threshold_mean", KILN_UCHAR), 3, 1);
    assert_bent(a.offset = NAN, KILN_ARG_SCALAR, KILN_BAD_VALUE);
    assert_bent(a.size = 1, KILN_ARG_WINDOW, KILN_BAD_SIDE);
    arena_verify(f->name);
    start(find_filter("erode_element", KILN_UCHAR), 3, 1);
    assert_bent(a.element = NULL, KILN_ARG_WINDOW, KILN_NULL_DATA);
    assert_bent(a.element = nothing, KILN_ARG_WINDOW, KILN_EMPTY);
    arena_verify(f->name);
}

static void workspaces(void **state)
{
    (void)state;
    for (size_t n = 0; n < filter_count; n++) {
        if (!filters[n].workspace_size)
            continue;
        start(&filters[n], 11, 1);
        assert_bent(a.workspace.size--, KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
        assert_bent(a.workspace.data = (char *)a.src.first.data - (uintptr_t)a.src.first.data % 16, KILN_ARG_WORKSPACE,
                    KILN_OVERLAP);
        arena_verify(f->name);
    }
}

TEST_GROUP(cmocka_unit_test(views), cmocka_unit_test(sides), cmocka_unit_test(numbers), cmocka_unit_test(workspaces))
