/* Runs one group of tests on the backend that this program was built for. */
#include <stdio.h>

#include "support/arena.h"

#ifdef KILN_HOST
#define BACKEND_GROUPS(X) \
    X(faults)             \
    X(match_plans)
#else
#define BACKEND_GROUPS(X) \
    X(streams)            \
    X(chains)             \
    X(pointers)           \
    X(pitched)
#endif
#define GROUPS(X)      \
    X(map)             \
    X(transpose)       \
    X(values)          \
    X(views)           \
    X(refusals)        \
    X(arithmetic)      \
    X(layout)          \
    X(own_map)         \
    X(reduce)          \
    X(reduce_values)   \
    X(reduce_refusals) \
    X(own_reduce)      \
    X(memory)          \
    X(limits)          \
    X(properties)      \
    X(threads)         \
    X(match)           \
    X(match_values)    \
    X(match_results)   \
    X(match_refusals)  \
    X(match_limits)    \
    X(distance)        \
    X(opencv)          \
    X(dlpack)          \
    BACKEND_GROUPS(X)

#define DECLARE(name) int name##_group(void);
GROUPS(DECLARE)

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

static KILN_IMPL_UNUSED int skip_because(const char *reason)
{
    printf("skipped: %s\n", reason);
    return EXIT_SKIPPED;
}

#ifndef HAVE_OPENCV
int opencv_group(void)
{
    exit(skip_because("OpenCV is not installed"));
}
#endif

#ifndef HAVE_DLPACK
int dlpack_group(void)
{
    exit(skip_because("DLPack's header is not installed"));
}
#endif

static int run_group(int (*group)(void))
{
#ifndef KILN_HOST
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return skip_because("there is no usable GPU");
#endif
    return group() != 0;
}

int main(int argc, char **argv)
{
#define ROW(name) {#name, name##_group},
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {GROUPS(ROW)};
    const size_t count = sizeof groups / sizeof *groups;

    if (argc == 3)
        cmocka_set_test_filter(argv[2]);
    for (size_t i = 0; (argc == 2 || argc == 3) && i < count; i++)
        if (strcmp(argv[1], groups[i].name) == 0)
            return run_group(groups[i].run);
    (void)fprintf(stderr, "usage: %s GROUP [TEST]\ngroups:", argv[0]);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(stderr, " %s", groups[i].name);
    (void)fprintf(stderr, "\n");
    return EXIT_USAGE;
}
