/* Runs one group of tests on the backend that this program was built for. */
#include <fnmatch.h>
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
    X(bool_views)      \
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
    return skip_because("OpenCV is not installed");
}
#endif

#ifndef HAVE_DLPACK
int dlpack_group(void)
{
    return skip_because("DLPack's header is not installed");
}
#endif

static const char *test_filter;

int run_named_tests(const char *group, const struct CMUnitTest *tests, size_t count)
{
    size_t matched = 0;
    for (size_t i = 0; i < count; i++)
        matched +=
            fnmatch(test_filter, tests[i].name, 0) == 0 && !strchr(test_filter, '['); /* cmocka knows only * and ? */
    if (matched == 0) {
        (void)fprintf(stderr, "%s has no test %s. Its tests:\n", group, test_filter);
        for (size_t i = 0; i < count; i++)
            (void)fprintf(stderr, "    %s\n", tests[i].name);
        return EXIT_USAGE;
    }
#ifndef KILN_HOST
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        return skip_because("there is no usable GPU");
#endif
    cmocka_set_test_filter(test_filter);
    return _cmocka_run_group_tests(group, tests, count, arena_open, arena_close) != 0;
}

int main(int argc, char **argv)
{
#define ROW(name) {#name, name##_group},
    static const struct {
        const char *name;
        int (*run)(void);
    } groups[] = {GROUPS(ROW)};
    const size_t count = sizeof groups / sizeof *groups;

    test_filter = argc == 3 ? argv[2] : "*";
    for (size_t i = 0; (argc == 2 || argc == 3) && i < count; i++)
        if (strcmp(argv[1], groups[i].name) == 0)
            return groups[i].run();
    (void)fprintf(stderr, "usage: %s GROUP [TEST]\ngroups:", argv[0]);
    for (size_t i = 0; i < count; i++)
        (void)fprintf(stderr, " %s", groups[i].name);
    (void)fprintf(stderr, "\n");
    return EXIT_USAGE;
}
