/* Users' stencil functions, against the same sums written on whole images. */
#include "images.h"
#include "user_stencils.h"

enum { CASES = 16 };

/* Case n's size: from 1x1 up, and then enough to fill the card. */
static kiln_rect size_for(int n, int cols)
{
    const int scale = ON_GPU ? 8 : 1;
    arena_reset();
    if (n % 8 == 7)
        return kiln_rect_of(0, 0, scale * cols + random_below(9) - 4, scale * 96 + random_below(9) - 4);
    return kiln_rect_of(0, 0, n ? 1 + random_below(cols + 9) : 1, n ? 1 + (int)any_size(5) : 1);
}

/* Odd cases are ROIs of aligned parents. */
static kiln_mat image_for(int n, kiln_rect size, int channels, kiln_type type)
{
    const kiln_mat view = n % 2 ? kiln_mat_roi(arena_view(size.height, size.width / 16 * 16 + 32, channels, type, 0, 0),
                                               n % 3, 0, size.width, size.height)
                                : scattered_view(size.height, size.width, channels, type);
    mirror_scramble(view);
    return view;
}

static void peaks_and_hashes(void **state)
{
    (void)state;
    for (int n = 0; n < CASES; n++) {
        const kiln_rect size = size_for(n, 300);
        const kiln_mat reals = image_for(n, size, 1, KILN_FLOAT), bytes = image_for(n, size, 1, KILN_UCHAR);
        const kiln_mat peaks = image_for(n, size, 1, KILN_UCHAR), hashes = image_for(n, size, 1, KILN_UCHAR);
        const kiln_mat host_reals = mirror_of(reals), host_bytes = mirror_of(bytes);
        const kiln_border border = random_border(KILN_UCHAR, 1);
        arena_upload();
        assert_ok(find_peaks(reals, 100, border, peaks, NULL));
        assert_ok(hash_bytes(bytes, border, hashes, NULL));
        for (int k = 0; k < size.width * size.height; k++) {
            const int x = k % size.width, y = k / size.width;
            double highest = -HUGE_VAL, hash = 0;
            for (int t = 0; t < 9; t++) {
                highest = fmax(highest, bordered_value(&host_reals, y + t / 3 - 1, x + t % 3 - 1, 0, &border));
                hash += (2 * t + 1) * bordered_value(&host_bytes, y + t / 3 - 1, x + t % 3 - 1, 0, &border);
            }
            mirror_set(peaks, y, x, highest > 100 && highest == mirror_value(reals, y, x) ? 255 : 0);
            mirror_set(hashes, y, x, fmod(hash, 256));
        }
        arena_verify("peaks and hashes");
    }
}

/* The background is updated in place. */
static void a_window_and_a_pixel(void **state)
{
    const motion m = {0.25F, 3000};
    (void)state;
    for (int n = 0; n < CASES; n++) {
        const kiln_rect size = size_for(n, 130);
        const kiln_mat frame = image_for(n, size, 1, KILN_UCHAR), background = image_for(n / 2, size, 1, KILN_FLOAT);
        const kiln_mat moved = image_for(n, size, 1, KILN_UCHAR), host = mirror_of(frame);
        const kiln_border border = random_border(KILN_UCHAR, 1);
        arena_upload();
        assert_ok(detect_motion(frame, background, m, border, moved, background, NULL));
        for (int k = 0; k < size.width * size.height; k++) {
            const int x = k % size.width, y = k / size.width;
            const float before = (float)mirror_value(background, y, x);
            float sum = 0;
            for (int t = 0; t < 25; t++)
                sum += (float)bordered_value(&host, y + t / 5 - 2, x + t % 5 - 2, 0, &border);
            mirror_set(moved, y, x, fabsf(sum - before) > m.limit ? 255 : 0);
            mirror_set(background, y, x, (double)fmaf(m.rate, sum - before, before));
        }
        arena_verify("motion");
    }
}

static void expect_shifted(kiln_mat src, offset by, const kiln_border *border, const kiln_mat *dst, kiln_mat mask,
                           int image)
{
    const kiln_mat host = mirror_of(src);
    for (int64_t k = 0; k < 3 * src.rows * src.cols; k++) {
        const int c = (int)(k % 3);
        const int64_t x = k / 3 % src.cols, y = k / 3 / src.cols, place[] = {x, y, image};
        if (mirror_value(mask, y, x) == 0)
            continue;
        mirror_put(dst[0], y, x, c,
                   nearest_element(bordered_value(&host, y + by.dy, x + by.dx, c, border), KILN_UCHAR));
        mirror_put(dst[1], y, x, c, nearest_element((double)place[c], KILN_INT));
    }
}

static void masked_placed_and_batched(void **state)
{
    (void)state;
    for (int n = 0; n < CASES; n++) {
        const kiln_rect size = size_for(n, 40);
        const int images = 1 + n % 3;
        const kiln_batch src = scattered_batch(images, size.height, size.width, 3, KILN_UCHAR);
        const kiln_batch pixels = scattered_batch(images, size.height, size.width, 3, KILN_UCHAR);
        const kiln_batch places = scattered_batch(images, size.height, size.width, 3, KILN_INT);
        const kiln_batch mask = scattered_batch(images, size.height, size.width, 1, KILN_UCHAR);
        const kiln_border border = random_border(KILN_UCHAR, 3);
        const offset by = {n % 4 - 2, n % 15 - 7};
        for (int image = 0; image < images; image++)
            mirror_draw_mask(kiln_batch_at(mask, image), n % 2 ? MASK_RANDOM : MASK_BLOBS);
        arena_upload();
        assert_ok(shift_pixels(src, by, border, pixels, places, mask, NULL));
        for (int image = 0; image < images; image++) {
            const kiln_mat dst[] = {kiln_batch_at(pixels, image), kiln_batch_at(places, image)};
            expect_shifted(kiln_batch_at(src, image), by, &border, dst, kiln_batch_at(mask, image), image);
        }
        arena_verify("shifted pixels");
    }
}

static void the_widest_pixels(void **state)
{
    (void)state;
    for (int n = 0; n < CASES / 2; n++) {
        const kiln_rect size = size_for(n, 24);
        const kiln_mat a = image_for(n, size, 4, KILN_DOUBLE), b = image_for(n, size, 2, KILN_SHORT);
        const kiln_mat c = image_for(n / 2, size, 4, KILN_DOUBLE), dst = image_for(n, size, 4, KILN_DOUBLE);
        const kiln_mat host[] = {mirror_of(a), mirror_of(b), mirror_of(c)};
        const kiln_border border = random_border(KILN_DOUBLE, 4);
        arena_upload();
        assert_ok(sum_corners(a, b, c, a, border, dst, NULL));
        for (int k = 0; k < 4 * size.width * size.height; k++) {
            const int x = k / 4 % size.width, y = k / 4 / size.width;
            const double sum = bordered_value(host, y - 7, x - 7, k % 4, &border) +
                               element_value(host + 1, y, x, k % 2) +
                               bordered_value(host + 2, y + 7, x + 7, k % 4, &border) +
                               bordered_value(host, y - 7, x + 7, k % 4, &border);
            mirror_put(dst, y, x, k % 4, nearest_element(sum, KILN_DOUBLE));
        }
        arena_verify("corners");
    }
}

static void refusals(void **state)
{
    const kiln_border border = kiln_border_of(KILN_BORDER_WRAP), unknown = kiln_border_of((kiln_border_mode)7);
    const motion m = {0, 0};
    (void)state;
    arena_reset();
    const kiln_mat a = scattered_view(5, 7, 1, KILN_UCHAR), b = scattered_view(5, 7, 1, KILN_UCHAR);
    const kiln_mat reals = scattered_view(5, 8, 1, KILN_FLOAT), left = kiln_mat_roi(reals, 0, 0, 7, 5);
    arena_upload();
    assert_refused(hash_bytes(a, border, a, NULL), KILN_ARG_SRC, KILN_OVERLAP);
    assert_refused(hash_bytes(left, border, b, NULL), KILN_ARG_SRC, KILN_BAD_TYPE);
    assert_refused(hash_bytes(a, unknown, b, NULL), KILN_ARG_BORDER, KILN_BAD_VALUE);
    assert_refused(hash_bytes(a, border, kiln_mat_wrap(b.data, 5, 7, 2, KILN_UCHAR, 0), NULL), KILN_ARG_DST,
                   KILN_CHANNEL_MISMATCH);
    assert_refused(detect_motion(a, reals, m, border, b, left, NULL), KILN_ARG_SRC2, KILN_SIZE_MISMATCH);
    assert_refused(detect_motion(a, left, m, border, b, kiln_mat_roi(reals, 1, 0, 7, 5), NULL), KILN_ARG_SRC2,
                   KILN_OVERLAP);
    assert_ok(hash_bytes(kiln_mat_roi(a, 0, 0, 0, 5), border, kiln_mat_roi(b, 0, 0, 0, 5), NULL));
    arena_verify("refusals");
}

TEST_GROUP(cmocka_unit_test(peaks_and_hashes), cmocka_unit_test(a_window_and_a_pixel),
           cmocka_unit_test(masked_placed_and_batched), cmocka_unit_test(the_widest_pixels), cmocka_unit_test(refusals))
