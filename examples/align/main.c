/* Aligns picture B with picture A: matches their features, fits a transform, warps B, and blends the two. */
#include <stdio.h>
#include <stdlib.h>

#include "../match/kernels.h"
#include "../match/vecs.h"
#include "corners.h"
#include "device.h"
#include "fit.h"

enum { MOST_CORNERS = 4096, LEAST_AGREEING = 6 };

const char program[] = "align";

static const char usage[] = "usage: %s OUTPUT.png [A B [--features A.fvecs B.fvecs | --transform M]]\n"
                            "A feature's row is its x, its y and its descriptor.\n"
                            "M takes B's pixels to A's: nine numbers, row by row, with commas between them.\n";

/* Uploads host memory, which it frees. */
static kiln_mat moved_to_device(kiln_mat host, void *memory)
{
    const kiln_mat device = on_device(host.rows, host.cols, host.channels, host.type);
    check(kiln_upload(host, device, NULL));
    check(kiln_synchronize(NULL));
    free(memory);
    return device;
}

static kiln_mat load_rgb(const char *path)
{
    kiln_mat host;
    if (!read_picture(&host, path, 8)) {
        free(host.data);
        exit(EXIT_FAILURE);
    }
    const kiln_mat picture = moved_to_device(host, host.data);
    if (picture.channels == 3)
        return picture;
    const kiln_mat opaque = on_device(picture.rows, picture.cols, 3, KILN_UCHAR);
    check(kiln_drop_alpha_uchar(picture, opaque, NULL));
    return opaque;
}

/* Coloured cards on a table, and the same from a camera that has turned by 6 degrees and moved. */
static void draw_pictures(kiln_mat *pictures)
{
    pictures[0] = on_device(360, 480, 3, KILN_UCHAR);
    pictures[1] = on_device(360, 480, 3, KILN_UCHAR);
    check(kiln_set_uchar(kiln_scalar_all(90), pictures[0], NULL));
    for (uint32_t card = 0, n = 1; card < 150; card++) {
        n = n * 1664525 + 1013904223;
        const kiln_mat place = kiln_mat_roi(pictures[0], n % 421, n % 307, 12 + n % 47, 12 + n % 41);
        check(kiln_set_uchar(kiln_scalar_of(n % 251, n % 241, n % 239, 0), place, NULL));
    }
    check(kiln_warp_perspective_linear_uchar(pictures[0], kiln_transform_rotation(100, 300, 6, 1.05),
                                             kiln_border_value(kiln_scalar_all(90)), pictures[1], NULL));
}

static kiln_mat find_features(kiln_mat picture)
{
    const kiln_border border = kiln_border_of(KILN_BORDER_REPLICATE);
    const kiln_mat gray = on_device(picture.rows, picture.cols, 1, KILN_UCHAR), peaks = gray,
                   smooth = on_device(picture.rows, picture.cols, 1, KILN_UCHAR),
                   strength = on_device(picture.rows, picture.cols, 1, KILN_FLOAT),
                   places = on_device(MOST_CORNERS, 2, 1, KILN_INT), count = on_device(1, 1, 1, KILN_INT);
    const kiln_workspace workspace = new_workspace(kiln_find_nonzero_uchar_workspace_size(peaks));
    check(kiln_rgb_to_gray_uchar(picture, gray, NULL));
    check(kiln_gaussian_uchar(gray, 7, 7, 0, 0, border, smooth, NULL));
    check(corner_strength(smooth, border, strength, NULL));
    int32_t corners = INT32_MAX;
    for (int bits = 18; corners > MOST_CORNERS; bits++) { /* the bar rises until all that pass it fit */
        check(find_peaks(strength, ldexpf(1, bits), border, peaks, NULL));
        check(kiln_find_nonzero_uchar(peaks, places, count, workspace, NULL));
        fetch(count, &corners, NULL);
    }
    const kiln_mat features = on_device(corners, FEATURE_LENGTH, 1, KILN_FLOAT);
    check(describe(smooth, places, border, features, NULL));
    return features;
}

static kiln_mat read_features(const char *path)
{
    descriptors set = {0};
    if (!read_vecs(path, (shard){0, 1}, &set))
        exit(EXIT_FAILURE);
    if (set.rows.type == KILN_FLOAT && set.rows.cols > 2)
        return moved_to_device(set.rows, set.memory);
    (void)fprintf(stderr, "%s: %s must have rows of floats: x, y and a descriptor\n", program, path);
    exit(EXIT_FAILURE);
}

/* Each feature's x and y, which C lays out as a complex number. Free them with free(). */
static float complex *fetch_points(kiln_mat features)
{
    float complex *points = new_picture(features.rows + 1, 2, 1, KILN_FLOAT).data;
    if (!points)
        exit(EXIT_FAILURE);
    fetch(kiln_mat_roi(features, 0, 0, 2, features.rows), points, NULL);
    return points;
}

static kiln_transform match_and_fit(kiln_mat a, kiln_mat b)
{
    static int32_t matched[MOST_CORNERS][3];
    static point_pair pairs[MOST_CORNERS];
    const kiln_mat query = kiln_mat_roi(b, 2, 0, b.cols - 2, b.rows), train = kiln_mat_roi(a, 2, 0, a.cols - 2, a.rows),
                   index = on_device(b.rows, 2, 1, KILN_INT), distance = on_device(b.rows, 2, 1, KILN_FLOAT),
                   matches = on_device(MOST_CORNERS, 3, 1, KILN_INT), count = on_device(1, 1, 1, KILN_INT);
    int32_t found = 0;
    check(kiln_knn_l2_float(query, train, index, distance,
                            new_workspace(kiln_knn_l2_float_workspace_size(query, train, 2)), NULL));
    check(kiln_match_filter_float(index, distance, kiln_match_rules_of(0.8, INFINITY), matches,
                                  on_device(MOST_CORNERS, 1, 1, KILN_FLOAT), count,
                                  new_workspace(kiln_match_filter_float_workspace_size(index, distance)), NULL));
    fetch(count, &found, NULL);
    found = found < MOST_CORNERS ? found : MOST_CORNERS;
    fetch(kiln_mat_roi(matches, 0, 0, 3, found), matched, NULL);

    float complex *from = fetch_points(b), *to = fetch_points(a);
    for (int i = 0; i < found; i++)
        pairs[i] = (point_pair){from[matched[i][0]], to[matched[i][1]]};
    free(from);
    free(to);
    kiln_transform transform;
    const int agreeing = fit_similarity(pairs, found, &transform);
    printf("features: %lld and %lld\nmatches: %d, of which %d agree\n", (long long)a.rows, (long long)b.rows, found,
           agreeing);
    if (agreeing >= LEAST_AGREEING)
        return transform;
    (void)fprintf(stderr, "%s: too few matches agree on a transform\n", program);
    exit(EXIT_FAILURE);
}

/* B gets half the weight, where it reaches. */
static void blend_and_save(const kiln_mat *pictures, kiln_transform transform, const char *path)
{
    const kiln_mat a = pictures[0], b = pictures[1], half = on_device(b.rows, b.cols, 1, KILN_UCHAR),
                   weight = on_device(a.rows, a.cols, 1, KILN_UCHAR), warped = on_device(a.rows, a.cols, 3, KILN_UCHAR);
    check(kiln_set_uchar(kiln_scalar_all(128), half, NULL));
    check(kiln_warp_perspective_linear_uchar(half, transform, kiln_border_value(kiln_scalar_all(0)), weight, NULL));
    check(kiln_warp_perspective_linear_uchar(b, transform, kiln_border_of(KILN_BORDER_REPLICATE), warped, NULL));
    check(kiln_blend_uchar(warped, a, weight, warped, NULL));
    save(warped, path, NULL);
}

static bool parse_transform(const char *text, kiln_transform *transform)
{
    for (int n = 0; n < 9; n++) {
        char *end = NULL;
        transform->m[n / 3][n % 3] = strtod(text, &end);
        if (end == text || *end != (n < 8 ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

int main(int argc, char **argv)
{
    kiln_transform transform;
    kiln_mat pictures[2], features[2];
    const bool given_features = argc == 7 && strcmp(argv[4], "--features") == 0;
    const bool given_transform =
        argc == 6 && strcmp(argv[4], "--transform") == 0 && parse_transform(argv[5], &transform);
    if (argc != 2 && argc != 4 && !given_features && !given_transform) {
        (void)fprintf(stderr, usage, argv[0]);
        return EXIT_USAGE;
    }
    require_gpu();
    printf("backend: %s\n", kiln_backend_name());
    if (argc == 2)
        draw_pictures(pictures);
    for (int i = 0; argc > 2 && i < 2; i++)
        pictures[i] = load_rgb(argv[2 + i]);
    for (int i = 0; !given_transform && i < 2; i++)
        features[i] = given_features ? read_features(argv[5 + i]) : find_features(pictures[i]);
    if (!given_transform)
        transform = match_and_fit(features[0], features[1]);
    printf("transform:");
    for (int n = 0; n < 9; n++)
        printf("%c%.4g", n ? ',' : ' ', transform.m[n / 3][n % 3]);
    printf("\n");
    blend_and_save(pictures, transform, argv[1]);
    return EXIT_SUCCESS;
}
