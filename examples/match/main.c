/* Matches two sets of descriptors, and prints the matches that pass the ratio test. */
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <kiln/memory.h>

#include "kernels.h"
#include "vecs.h"

enum { EXIT_USAGE = 2, EXIT_NO_GPU = 77 };

static const char usage[] =
    "usage: match [--hamming | --l2] [--ratio R] [QUERY TRAIN]\n"
    "Matches two .bvecs or two .fvecs files, or built-in descriptors. Rows of up to 64 bytes in a .bvecs file are\n"
    "taken as bits, for Hamming distance, and all others are matched by L2. The ratio is 0.75 unless it is given.\n";

typedef enum { BY_LENGTH, HAMMING, L2 } metric;

KILN_DISPATCH(knn_l2, uchar, float)

static void check(kiln_status status)
{
    if (status == KILN_OK)
        return;
    (void)fprintf(stderr, "match: %s (status %d)\n", kiln_status_string(status), status);
    exit(EXIT_FAILURE);
}

static kiln_mat on_device(int64_t rows, int64_t cols, kiln_type type)
{
    kiln_mat m;
    check(kiln_mat_alloc(&m, rows, cols, 1, type));
    return m;
}

/* The caller frees the copy's data. */
static kiln_mat on_host(kiln_mat device)
{
    const kiln_mat m =
        kiln_mat_wrap(malloc((size_t)device.rows * device.step + 1), device.rows, device.cols, 1, device.type, 0);
    check(kiln_download(device, m, NULL));
    check(kiln_synchronize(NULL));
    return m;
}

static void match(kiln_mat query, kiln_mat train, metric by, double ratio)
{
    enum { QUERY, TRAIN, INDEX, DISTANCE, MATCHES, MATCH_DISTANCE, COUNT, SCRATCH, MATRICES };
    kiln_mat m[MATRICES] = {on_device(query.rows, query.cols, query.type),
                            on_device(train.rows, train.cols, train.type),
                            on_device(query.rows, 2, KILN_INT),
                            on_device(query.rows, 2, KILN_FLOAT),
                            on_device(query.rows, 3, KILN_INT),
                            on_device(query.rows, 1, KILN_FLOAT),
                            on_device(1, 1, KILN_INT)};
    const size_t to_search =
        (by == HAMMING ? kiln_knn_hamming_uchar_workspace_size : kiln_knn_l2_workspace_size)(query, train, 2);
    const size_t to_filter = kiln_match_filter_float_workspace_size(m[INDEX], m[DISTANCE]);
    m[SCRATCH] = on_device(1, (int64_t)(to_search > to_filter ? to_search : to_filter), KILN_UCHAR);
    const kiln_workspace workspace = {m[SCRATCH].data, (size_t)m[SCRATCH].cols};

    check(kiln_upload(query, m[QUERY], NULL));
    check(kiln_upload(train, m[TRAIN], NULL));
    check((by == HAMMING ? kiln_knn_hamming_uchar : kiln_knn_l2)(m[QUERY], m[TRAIN], m[INDEX], m[DISTANCE], workspace,
                                                                 NULL));
    check(kiln_match_filter_float(m[INDEX], m[DISTANCE], kiln_match_rules_of(ratio, INFINITY), m[MATCHES],
                                  m[MATCH_DISTANCE], m[COUNT], workspace, NULL));

    int count = 0;
    check(kiln_download(m[COUNT], kiln_mat_wrap(&count, 1, 1, 1, KILN_INT, 0), NULL));
    check(kiln_synchronize(NULL));
    int(*matches)[3] = on_host(kiln_mat_roi(m[MATCHES], 0, 0, 3, count)).data;
    float *distances = on_host(kiln_mat_roi(m[MATCH_DISTANCE], 0, 0, 1, count)).data;
    puts("query train distance");
    for (int i = 0; i < count; i++)
        printf("%d %d %.9g\n", matches[i][0], matches[i][1], (double)distances[i]);
    (void)fflush(stdout);
    (void)fprintf(stderr, "%d of %lld queries pass a ratio of %g, by %s distance to %lld train rows (%s backend)\n",
                  count, (long long)query.rows, ratio, by == HAMMING ? "Hamming" : "L2", (long long)train.rows,
                  kiln_backend_name());
    free(matches);
    free(distances);
    for (int i = 0; i < MATRICES; i++)
        check(kiln_mat_free(&m[i]));
}

static bool can_match(kiln_mat query, kiln_mat train, char **paths, metric by)
{
    const char *kinds[] = {query.type == KILN_UCHAR ? "bytes" : "floats",
                           train.type == KILN_UCHAR ? "bytes" : "floats"};
    if (query.type != train.type || (query.rows > 0 && train.rows > 0 && query.cols != train.cols))
        (void)fprintf(stderr, "match: the descriptors differ: %s has rows of %lld %s, and %s of %lld %s\n", paths[0],
                      (long long)query.cols, kinds[0], paths[1], (long long)train.cols, kinds[1]);
    else if (by == HAMMING && query.type != KILN_UCHAR)
        (void)fprintf(stderr, "match: Hamming distance needs .bvecs files\n");
    else
        return true;
    return false;
}

static bool has_device(void)
{
#ifndef KILN_HOST
    int devices = 0;
    const cudaError_t error = cudaGetDeviceCount(&devices);
    if (error != cudaSuccess) {
        (void)fprintf(stderr, "match: no usable GPU: %s\n", cudaGetErrorString(error));
        return false;
    }
#endif
    return true;
}

static int run(char **paths, metric by, double ratio)
{
    descriptors query = {0}, train = {0};
    const bool ready = paths[0] ? read_vecs(paths[0], &query) && read_vecs(paths[1], &train)
                                : make_descriptors(0, &query) && make_descriptors(1, &train);
    if (by == BY_LENGTH)
        by = query.rows.type == KILN_UCHAR && query.rows.cols <= 64 ? HAMMING : L2;
    const bool matching = ready && can_match(query.rows, train.rows, paths, by);
    if (matching)
        match(query.rows, train.rows, by, ratio);
    free(query.memory);
    free(train.memory);
    if (ferror(stdout))
        (void)fprintf(stderr, "match: can't write the matches\n");
    return matching && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"hamming", no_argument, NULL, HAMMING},
                                            {"l2", no_argument, NULL, L2},
                                            {"ratio", required_argument, NULL, 'r'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    metric by = BY_LENGTH;
    double ratio = 0.75;
    bool misused = false;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        char *end = NULL;
        if (option == 'h')
            return fputs(usage, stdout) < 0;
        by = option == HAMMING || option == L2 ? (metric)option : by;
        ratio = option == 'r' ? strtod(optarg, &end) : ratio;
        if (end && (*end || !(ratio > 0))) {
            (void)fprintf(stderr, "match: the ratio must be a number above 0, not '%s'\n", optarg);
            return EXIT_USAGE;
        }
        misused |= option == '?';
    }
    if (misused || (argc - optind != 0 && argc - optind != 2)) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    return has_device() ? run(argv + optind, by, ratio) : EXIT_NO_GPU;
}
