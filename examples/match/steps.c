#include "steps.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <kiln/memory.h>

#include "kernels.h"

const char program[] = "match";

static const char usage[] =
    "usage: match [--hamming | --l2] [--half] [--ratio R] [QUERY TRAIN]\n"
    "Matches two .bvecs or two .fvecs files, or built-in descriptors. Rows of up to 64 bytes in a .bvecs file are\n"
    "taken as bits, for Hamming distance, and all others are matched by L2. The ratio is 0.75 unless it is given.\n"
    "--half keeps the floats of .fvecs files in half precision on the GPU, where they then take half the memory.\n";

void check(kiln_status status)
{
    if (status == KILN_OK)
        return;
    (void)fprintf(stderr, "match: %s (status %d)\n", kiln_status_string(status), status);
    exit(EXIT_FAILURE);
}

kiln_mat on_device(int64_t rows, int64_t cols, kiln_type type)
{
    kiln_mat m = {0};
    check(kiln_mat_alloc(&m, rows, cols, 1, type));
    return m;
}

kiln_mat on_host(kiln_mat device)
{
    const kiln_mat m =
        kiln_mat_wrap(malloc((size_t)device.rows * device.step + 1), device.rows, device.cols, 1, device.type, 0);
    check(kiln_download(device, m, NULL));
    check(kiln_synchronize(NULL));
    return m;
}

neighbours make_neighbours(int64_t queries)
{
    return (neighbours){on_device(queries, 2, KILN_INT), on_device(queries, 2, KILN_FLOAT)};
}

void free_neighbours(neighbours *n)
{
    check(kiln_mat_free(&n->index));
    check(kiln_mat_free(&n->distance));
}

/* Floats go through a small buffer, so that the device never holds them all. */
static kiln_mat upload(kiln_mat host, bool as_half)
{
    enum { PIECE_BYTES = 1 << 22 };
    const kiln_mat device = on_device(host.rows, host.cols, as_half ? KILN_HALF : host.type);
    if (host.rows == 0)
        return device;
    if (!as_half) {
        check(kiln_upload(host, device, NULL));
        return device;
    }
    kiln_mat floats = on_device(1 + PIECE_BYTES / (int64_t)host.step, host.cols, KILN_FLOAT);
    for (int64_t first = 0; first < host.rows; first += floats.rows) {
        const int64_t rows = host.rows - first < floats.rows ? host.rows - first : floats.rows;
        const kiln_mat piece = kiln_mat_roi(floats, 0, 0, host.cols, rows);
        check(kiln_upload(kiln_mat_roi(host, 0, first, host.cols, rows), piece, NULL));
        check(kiln_convert_float_half(piece, kiln_mat_roi(device, 0, first, host.cols, rows), NULL));
    }
    check(kiln_synchronize(NULL));
    check(kiln_mat_free(&floats));
    return device;
}

neighbours search(const task *t, search_fn *knn, search_size_fn *workspace_size)
{
    enum { QUERY, TRAIN, SCRATCH, MATRICES };
    kiln_mat m[MATRICES] = {upload(t->query.rows, t->as_half), upload(t->train.rows, t->as_half)};
    const size_t size = workspace_size(m[QUERY], m[TRAIN], 2);
    const neighbours found = make_neighbours(m[QUERY].rows);
    m[SCRATCH] = on_device(1, (int64_t)size, KILN_UCHAR);
    check(knn(m[QUERY], m[TRAIN], found.index, found.distance, (kiln_workspace){m[SCRATCH].data, size}, NULL));
    check(kiln_synchronize(NULL));
    for (int i = 0; i < MATRICES; i++)
        check(kiln_mat_free(&m[i]));
    return found;
}

bool report(const task *t, neighbours found, int64_t train_rows)
{
    const int64_t queries = found.index.rows;
    const size_t size = kiln_match_filter_float_workspace_size(found.index, found.distance);
    enum { MATCHES, DISTANCE, COUNT, SCRATCH, MATRICES };
    kiln_mat m[MATRICES] = {on_device(queries, 3, KILN_INT), on_device(queries, 1, KILN_FLOAT),
                            on_device(1, 1, KILN_INT), on_device(1, (int64_t)size, KILN_UCHAR)};
    check(kiln_match_filter_float(found.index, found.distance, kiln_match_rules_of(t->ratio, INFINITY), m[MATCHES],
                                  m[DISTANCE], m[COUNT], (kiln_workspace){m[SCRATCH].data, size}, NULL));

    int count = 0;
    check(kiln_download(m[COUNT], kiln_mat_wrap(&count, 1, 1, 1, KILN_INT, 0), NULL));
    check(kiln_synchronize(NULL));
    int(*matches)[3] = on_host(kiln_mat_roi(m[MATCHES], 0, 0, 3, count)).data;
    float *distances = on_host(kiln_mat_roi(m[DISTANCE], 0, 0, 1, count)).data;
    puts("query train distance");
    for (int i = 0; i < count; i++)
        printf("%d %d %.9g\n", matches[i][0], matches[i][1], (double)distances[i]);
    (void)fflush(stdout);
    (void)fprintf(stderr, "%d of %lld queries pass a ratio of %g, by %s distance to %lld train rows (%s backend)\n",
                  count, (long long)queries, t->ratio, t->by == HAMMING ? "Hamming" : "L2", (long long)train_rows,
                  kiln_backend_name());
    free(matches);
    free(distances);
    for (int i = 0; i < MATRICES; i++)
        check(kiln_mat_free(&m[i]));
    if (ferror(stdout))
        (void)fprintf(stderr, "match: can't write the matches\n");
    return !ferror(stdout);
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

/* A float that became infinite would silently lose its row. */
static bool fits_half(kiln_mat rows, const char *path)
{
    if (rows.type != KILN_FLOAT) {
        (void)fprintf(stderr, "match: --half needs .fvecs files\n");
        return false;
    }
    for (int64_t y = 0; y < rows.rows; y++) {
        const float *row = (const float *)((const char *)rows.data + (size_t)y * rows.step);
        for (int64_t x = 0; x < rows.cols; x++) {
            if (isfinite(row[x]) && fabsf(row[x]) > 65504) {
                (void)fprintf(stderr, "match: %s holds %g, which is too large for --half\n", path, (double)row[x]);
                return false;
            }
        }
    }
    return true;
}

bool load_task(task *t, shard part)
{
    const shard whole = {0, 1};
    const bool ready = t->paths[0] ? read_vecs(t->paths[0], whole, &t->query) && read_vecs(t->paths[1], part, &t->train)
                                   : make_descriptors(0, whole, &t->query) && make_descriptors(1, part, &t->train);
    if (t->by == BY_LENGTH)
        t->by = t->query.rows.type == KILN_UCHAR && t->query.rows.cols <= 64 ? HAMMING : L2;
    return ready && can_match(t->query.rows, t->train.rows, t->paths, t->by) &&
           (!t->as_half || (fits_half(t->query.rows, t->paths[0]) && fits_half(t->train.rows, t->paths[1])));
}

void free_task(task *t)
{
    free(t->query.memory);
    free(t->train.memory);
}

int choose_device(int number)
{
    (void)number;
#ifndef KILN_HOST
    int devices = 0;
    cudaError_t error = cudaGetDeviceCount(&devices);
    if (error == cudaSuccess)
        error = cudaSetDevice(number % devices);
    if (error != cudaSuccess) {
        (void)fprintf(stderr, "match: no usable GPU: %s\n", cudaGetErrorString(error));
        return EXIT_NO_GPU;
    }
#endif
    return GO_ON;
}

int parse_arguments(int argc, char **argv, task *t)
{
    static const struct option options[] = {
        {"hamming", no_argument, NULL, HAMMING}, {"l2", no_argument, NULL, L2},    {"half", no_argument, NULL, 'f'},
        {"ratio", required_argument, NULL, 'r'}, {"help", no_argument, NULL, 'h'}, {0}};
    metric by = BY_LENGTH;
    double ratio = 0.75;
    bool misused = false, as_half = false;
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
        as_half |= option == 'f';
        misused |= option == '?';
    }
    if (misused || (argc - optind != 0 && argc - optind != 2)) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    *t = (task){.paths = argv + optind, .by = by, .ratio = ratio, .as_half = as_half};
    return GO_ON;
}
