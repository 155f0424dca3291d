/* Otsu's threshold and equalisation in one call. peers.py compares them with OpenCV. */
#include "images.h"
#include "locating_stamps.h"

enum { BINS = 256 };

/* Fills a channel with bytes from a random range, which may hold only one, and counts them. */
static void draw_channel(kiln_mat view, int channel, int *bins)
{
    const int low = random_below(BINS), span = 1 + (int)any_size(8) % (BINS - low);
    for (int64_t n = 0; n < view.rows * view.cols; n++) {
        const int value = low + random_below(span);
        mirror_put(view, n / view.cols, n % view.cols, channel, nearest_element(value, KILN_UCHAR));
        bins[value]++;
    }
}

/* The lowest level with the greatest variance between its classes. The counts are small enough for exact products. */
static int otsu_level(const int *bins)
{
    int64_t all = 0, all_sum = 0, count = 0, sum = 0;
    int level = 0;
    double best = 0;
    for (int64_t i = 0; i < BINS; i++)
        all += bins[i], all_sum += i * bins[i];
    for (int i = 0; i < BINS; i++) {
        count += bins[i], sum += (int64_t)i * bins[i];
        const double gap = (double)(all * sum - count * all_sum);
        const double variance = count > 0 && count < all ? gap * gap / (double)(count * (all - count)) : 0;
        level = variance > best ? i : level;
        best = fmax(best, variance);
    }
    return level;
}

static double equalized(const int *bins, int value)
{
    int least = 0, brighter = 0, up_to = 0;
    while (!bins[least])
        least++;
    for (int i = least + 1; i < BINS; i++)
        brighter += bins[i], up_to += i <= value ? bins[i] : 0;
    return brighter ? (double)((float)up_to * (255 / (float)brighter)) : value;
}

typedef enum { ABOVE, UP_TO, EQUALIZED, WAYS } mapping;

static void mirror_channel(kiln_mat src, kiln_mat dst, int channel, const int *bins, mapping way)
{
    const kiln_mat host = mirror_of(src);
    const int level = otsu_level(bins);
    for (int64_t n = 0; n < dst.rows * dst.cols; n++) {
        const int value = (int)element_value(&host, n / dst.cols, n % dst.cols, channel);
        const double mapped = way == EQUALIZED ? equalized(bins, value) : (value > level) == (way == ABOVE) ? 200 : 0;
        mirror_put(dst, n / dst.cols, n % dst.cols, channel, nearest_element(mapped, KILN_UCHAR));
    }
}

static void each_channel_by_its_own_histogram(void **state)
{
    (void)state;
    for (int n = 0; n < 72; n++) {
        const mapping way = (mapping)(n % WAYS);
        const int64_t rows = any_size(6), cols = any_size(8);
        const int channels = 1 + n % 4;
        int bins[4][BINS] = {{0}};
        arena_reset();
        const kiln_mat src = scattered_view(rows, cols, channels, KILN_UCHAR),
                       dst = n % 5 ? scattered_view(rows, cols, channels, KILN_UCHAR) : src,
                       level = scattered_view(1, 1, channels, KILN_DOUBLE);
        const kiln_workspace workspace = dirty_workspace(kiln_threshold_otsu_uchar_workspace_size(src));
        for (int c = 0; c < channels; c++)
            draw_channel(src, c, bins[c]);
        arena_upload();
        assert_ok(way == ABOVE   ? kiln_threshold_otsu_uchar(src, 200, dst, level, workspace, NULL)
                  : way == UP_TO ? kiln_threshold_otsu_inv_uchar(src, 200, dst, level, workspace, NULL)
                                 : kiln_equalize_histogram_uchar(src, dst, workspace, NULL));
        for (int c = 0; c < channels; c++) {
            mirror_channel(src, dst, c, bins[c], way);
            if (way != EQUALIZED)
                mirror_put(level, 0, 0, c, nearest_element(otsu_level(bins[c]), KILN_DOUBLE));
        }
        arena_verify("by histogram");
    }
}

static void refusals(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat gray = scattered_view(4, 9, 1, KILN_UCHAR), five = scattered_view(4, 9, 5, KILN_UCHAR),
                   level = scattered_view(1, 1, 2, KILN_DOUBLE), left = kiln_mat_roi(gray, 0, 0, 8, 4);
    const kiln_workspace ample = dirty_workspace(kiln_equalize_histogram_uchar_workspace_size(gray)),
                         small = {ample.data, ample.size - 1};
    arena_upload();
    assert_refused(kiln_equalize_histogram_uchar(five, five, ample, NULL), KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    assert_refused(kiln_equalize_histogram_uchar(gray, left, ample, NULL), KILN_ARG_DST, KILN_SIZE_MISMATCH);
    assert_refused(kiln_equalize_histogram_uchar(kiln_mat_roi(gray, 1, 0, 8, 4), left, ample, NULL), KILN_ARG_SRC,
                   KILN_OVERLAP);
    assert_refused(kiln_equalize_histogram_uchar(gray, gray, small, NULL), KILN_ARG_WORKSPACE, KILN_TOO_SMALL);
    assert_refused(kiln_threshold_otsu_uchar(gray, 255, gray, level, ample, NULL), KILN_ARG_DST2,
                   KILN_CHANNEL_MISMATCH);
    arena_verify("refusals");
}

TEST_GROUP(cmocka_unit_test(each_channel_by_its_own_histogram), cmocka_unit_test(refusals))
