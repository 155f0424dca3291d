/* Runs one group of tests on the backend that this program was built for. */
#include <fnmatch.h>
#include <stdio.h>

#include "arena.h"

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77, MOST_GROUPS = 32 };

typedef struct {
    char name[32];
    const struct CMUnitTest *tests;
    size_t count;
} test_group;

static test_group groups[MOST_GROUPS];
static size_t group_count;

void add_group(const char *file, const struct CMUnitTest *tests, size_t count)
{
    if (group_count == MOST_GROUPS)
        abort();
    test_group *group = &groups[group_count++];
    const char *name = strrchr(file, '/') + strlen("/test_");
    (void)snprintf(group->name, sizeof group->name, "%.*s", (int)strcspn(name, "."), name);
    group->tests = tests;
    group->count = count;
}

static int run_group(const test_group *group, const char *filter)
{
    size_t matched = 0;
    for (size_t i = 0; i < group->count; i++) /* cmocka knows only * and ? */
        matched += fnmatch(filter, group->tests[i].name, 0) == 0 && !strchr(filter, '[');
    if (matched == 0) {
        (void)fprintf(stderr, "%s has no test %s. Its tests:\n", group->name, filter);
        for (size_t i = 0; i < group->count; i++)
            (void)fprintf(stderr, "    %s\n", group->tests[i].name);
        return EXIT_USAGE;
    }
#ifndef KILN_HOST
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
        printf("skipped: there is no usable GPU\n");
        return EXIT_SKIPPED;
    }
#endif
    cmocka_set_test_filter(filter);
    return _cmocka_run_group_tests(group->name, group->tests, group->count, arena_open, arena_close) != 0;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; (argc == 2 || argc == 3) && i < group_count; i++)
        if (strcmp(argv[1], groups[i].name) == 0)
            return run_group(&groups[i], argc == 3 ? argv[2] : "*");
    (void)fprintf(stderr, "usage: %s GROUP [TEST]\ngroups:", argv[0]);
    for (size_t i = 0; i < group_count; i++)
        (void)fprintf(stderr, " %s", groups[i].name);
    (void)fprintf(stderr, "\n");
    return EXIT_USAGE;
}
