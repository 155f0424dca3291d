/* Compares two images on the GPU, paints their differences, and writes the result transposed. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "device.h"
#include "kernels.h"

enum { FULL = 65535 }; /* which saturates to 255 in a byte */

const char program[] = "compare";

/* The matrices on the device. Masks have a byte for each element, like the comparisons that make them. */
enum { A, B, LESS, DIFFERENT, BRIGHT, GLOW, CANVAS, TURNED, MATRICES };

#define STEPS(X)                                                                                                     \
    X("less = A < B", kiln_cmp_lt(m[A], m[B], m[LESS], NULL))                                                        \
    X("different = A != B", kiln_cmp_ne(m[A], m[B], m[DIFFERENT], NULL))                                             \
    X("bright = B >= level", kiln_cmp_ge_scalar(m[B], kiln_scalar_all(level), m[BRIGHT], NULL))                      \
    X("glow = different & bright", kiln_bit_and_uchar(m[DIFFERENT], m[BRIGHT], m[GLOW], NULL))                       \
    X("canvas = A", kiln_copy(m[A], m[CANVAS], NULL))                                                                \
    X("canvas = B where less", kiln_copy_masked(m[B], m[CANVAS], m[LESS], NULL))                                     \
    X("canvas = magenta where glow", kiln_set_masked(kiln_scalar_of(FULL, 0, FULL, FULL), m[CANVAS], m[GLOW], NULL)) \
    X("turned = transposed canvas", kiln_transpose(m[CANVAS], m[TURNED], NULL))

/* Waits for the device, and returns the microseconds since the last time. */
static double lap(void)
{
    static struct timespec last;
    const struct timespec before = last;
    check(kiln_synchronize(NULL));
    (void)timespec_get(&last, TIME_UTC);
    return (double)(last.tv_sec - before.tv_sec) * 1e6 + (double)(last.tv_nsec - before.tv_nsec) / 1e3;
}

/* Each step gives the same result again, so it is timed over repeats, after a first call that loads its kernel. */
static void run_steps(const kiln_mat *m, int level)
{
    const int repeats = strcmp(kiln_backend_name(), "host") == 0 ? 1 : 100;
    puts("microseconds for each call:");
#define RUN(text, call)               \
    check(call);                      \
    lap();                            \
    for (int i = 0; i < repeats; i++) \
        check(call);                  \
    printf("  %-30s %10.1f\n", text, lap() / repeats);
    STEPS(RUN)
}

static size_t count_selected(kiln_mat mask, kiln_mat scratch)
{
    size_t count = 0;
    check(kiln_download(mask, scratch, NULL));
    check(kiln_synchronize(NULL));
    for (size_t i = 0; i < (size_t)scratch.rows * scratch.step; i++)
        count += ((const uint8_t *)scratch.data)[i] != 0;
    return count;
}

static bool compare(kiln_mat a, kiln_mat b, const char *output)
{
    const kiln_mat result = new_picture(a.cols, a.rows, a.channels, a.type);
    const kiln_mat scratch = kiln_mat_wrap(result.data, a.rows, a.cols, a.channels, KILN_UCHAR, 0);
    const int level = a.type == KILN_UCHAR ? 192 : 192 * 257;
    if (!result.data)
        return false;
    kiln_mat m[MATRICES];
    for (int i = 0; i < MATRICES; i++)
        check(kiln_mat_alloc(&m[i], i == TURNED ? a.cols : a.rows, i == TURNED ? a.rows : a.cols, a.channels,
                             i >= LESS && i <= GLOW ? KILN_UCHAR : a.type));
    check(kiln_upload(a, m[A], NULL));
    check(kiln_upload(b, m[B], NULL));

    printf("backend: %s\n", kiln_backend_name());
    printf("images: %lld x %lld, %d channels of %zu bits\n", (long long)a.cols, (long long)a.rows, a.channels,
           8 * kiln_type_size(a.type));
    run_steps(m, level);
    printf("elements with A < B: %zu\n", count_selected(m[LESS], scratch));
    printf("elements with A != B: %zu\n", count_selected(m[DIFFERENT], scratch));
    printf("elements with A != B and B >= %d: %zu\n", level, count_selected(m[GLOW], scratch));

    check(kiln_download(m[TURNED], result, NULL));
    check(kiln_synchronize(NULL));
    const bool written = write_png(output, result);
    if (written)
        printf("wrote %s\n", output);
    for (int i = 0; i < MATRICES; i++)
        check(kiln_mat_free(&m[i]));
    free(result.data);
    return written;
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 4) {
        (void)fprintf(stderr, "usage: %s OUTPUT.png [A B]\n", argv[0]);
        return EXIT_USAGE;
    }
    require_gpu();
    kiln_mat pair[2];
    const bool ready = argc == 4 ? read_pair(pair, argv + 2, 16) : draw_pair(pair);
    const bool done = ready && compare(pair[0], pair[1], argv[1]);
    free(pair[0].data);
    free(pair[1].data);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
