/* kiln-bench: times kiln beside the floor and its peers. */
#include <errno.h>
#include <getopt.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "generator.h"

enum { EXIT_USAGE = 2, NAME_SIZE = 96, CHANNELS = 5 };

static const char usage[] =
    "usage: kiln-bench [--csv FILE] [--sample N] [--list] [FILTER]\n"
    "       kiln-bench --host-cost | --own | --motion | --batches\n"
    "\n"
    "A case is named op/type/channels/size/layout/mask, as in copy_masked/uchar/3/4k/roi/blobs.\n"
    "FILTER is an extended regular expression that picks cases by name; without one, all run.\n"
    "  --csv FILE    also write the results to FILE\n"
    "  --sample N    run N of the picked cases, spread over them all; the same ones each time\n"
    "  --list        print the picked cases' names, and run nothing\n"
    "  --host-cost   time what a call costs the CPU, beside a bare launch\n"
    "  --own         time some functions of a user's, and the tensor examples\n"
    "  --motion      time the motion example's fused count\n"
    "  --batches     time some batched launchers\n";

static void name_case(char *name, const bench_case *c, char separator)
{
    static const char *const sizes[] = {"vga",     "1080p", "4k",    "large",  "4095", "4097",
                                        "tenfold", "cols1", "cols3", "cols17", "rows3"};
    static const char *const layouts[] = {"dense", "padded", "odd", "roi", "skewed"};
    static const char *const masks[] = {"none", "blobs", "random"};
    (void)snprintf(name, NAME_SIZE, "%s%c%s%c%d%c%s%c%s%c%s", c->op ? c->op->name : c->reduction->name, separator,
                   c->op ? c->op->type_name : c->reduction->type_name, separator, c->channels, separator,
                   sizes[c->size], separator, layouts[c->layout], separator, masks[c->mask]);
}

/* Otsu's threshold reads no image, and a thin one has no room for an ROI or a window. Nor is it given an odd step,
 * whose rows would share the sectors that the floor counts for each. */
static bool is_possible(const bench_case *c)
{
    if (c->size >= COLS_1 && (c->layout > PADDED || (!c->op && c->reduction->kind == R_rect_std_dev)))
        return false;
    if (c->op)
        return c->op->traits.has_mask == (c->mask != NO_MASK) &&
               channels_for(&c->op->traits, c->channels) == c->channels;
    return c->reduction->masked == (c->mask != NO_MASK) && c->channels <= most_channels(c->reduction) &&
           c->reduction->kind != R_otsu;
}

/* Fills `cases`, which has room for all, with those that match. */
static size_t pick_cases(bench_case *cases, size_t all, const regex_t *filter)
{
    const size_t stamps = op_count + reduce_op_count();
    size_t count = 0;
    for (size_t n = 0; n < all; n++) {
        const size_t mask = n % 3, how = n / 3 % LAYOUTS, rest = n / 3 / LAYOUTS, stamp = rest / CHANNELS % stamps;
        const bench_case c = {stamp < op_count ? &all_ops[stamp] : NULL,
                              stamp < op_count ? NULL : reduce_op_at(stamp - op_count),
                              (int)(1 + rest % CHANNELS),
                              (size_class)(rest / CHANNELS / stamps),
                              (layout)how,
                              (mask_kind)mask};
        char name[NAME_SIZE];
        if (!is_possible(&c))
            continue;
        name_case(name, &c, '/');
        if (regexec(filter, name, 0, NULL, 0) == 0)
            cases[count++] = c;
    }
    return count;
}

/* Keeps one case, by a seeded draw, from each of `wanted` equal stretches. */
static size_t sample_cases(bench_case *cases, size_t count, size_t wanted)
{
    uint64_t state = 1;
    for (size_t i = 0; wanted < count && i < wanted; i++) {
        const size_t first = i * count / wanted, end = (i + 1) * count / wanted;
        cases[i] = cases[first + next_bits(&state) % (end - first)];
    }
    return wanted < count ? wanted : count;
}

static const char *cell(char *text, double microseconds)
{
    if (isnan(microseconds))
        return "";
    if (microseconds < 0)
        return "wrong";
    (void)snprintf(text, NAME_SIZE, "%.2f", microseconds);
    return text;
}

/* Returns how many of kiln's results were wrong. */
static size_t run_cases(const bench_case *cases, size_t count, FILE *csv)
{
    size_t wrong = 0;
    printf("%11s %-60s %9s %9s %6s %9s %9s\n", "", "microseconds", "floor", "kiln", "eff.", "NPP", "CUB");
    if (csv)
        (void)fputs("op,type,channels,size,layout,mask,floor_us,kiln_us,efficiency,npp_us,cub_us\n", csv);
    for (size_t i = 0; i < count; i++) {
        const timings t = cases[i].op ? measure(&cases[i]) : measure_reduction(&cases[i]);
        const bool right = t.kiln > 0;
        char name[NAME_SIZE], texts[3][NAME_SIZE];
        const char *kiln = cell(texts[0], right ? t.kiln : -1), *npp = cell(texts[1], t.npp),
                   *cub = cell(texts[2], t.cub);
        const double efficiency = right ? t.floor / t.kiln : 0;
        wrong += !right;
        name_case(name, &cases[i], '/');
        printf("%5zu/%-5zu %-60s %9.2f %9s %6.3f %9s %9s\n", i + 1, count, name, t.floor, kiln, efficiency, npp, cub);
        (void)fflush(stdout);
        name_case(name, &cases[i], ',');
        if (csv && fprintf(csv, "%s,%.2f,%s,%.3f,%s,%s\n", name, t.floor, kiln, efficiency, npp, cub) > 0)
            (void)fflush(csv);
    }
    return wrong;
}

static int complain(int code, const char *subject, const char *problem)
{
    (void)fprintf(stderr, "kiln-bench: %s: %s\n", subject, problem);
    return code;
}

static void start(void)
{
    int device = 0, version = 0;
    struct cudaDeviceProp card;
    check_cuda(cudaGetDevice(&device));
    check_cuda(cudaGetDeviceProperties(&card, device));
    check_cuda(cudaRuntimeGetVersion(&version));
    printf("%s, CUDA %d.%d\n", card.name, version / 1000, version % 1000 / 10);
}

static int report(const bench_case *cases, size_t count, const char *csv_path)
{
    start();
    FILE *csv = csv_path ? fopen(csv_path, "w") : NULL;
    if (csv_path && !csv)
        return complain(EXIT_FAILURE, csv_path, strerror(errno));
    const size_t wrong = run_cases(cases, count, csv);
    if (csv && (ferror(csv) | fclose(csv)))
        return complain(EXIT_FAILURE, csv_path, strerror(errno));
    return wrong ? complain(EXIT_FAILURE, "kiln", "some results differ from the reference") : EXIT_SUCCESS;
}

static int run_filter(const char *pattern, size_t sample, bool list, const char *csv_path)
{
    regex_t filter;
    if (regcomp(&filter, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return complain(EXIT_USAGE, pattern, "not a regular expression");
    const size_t all = (op_count + reduce_op_count()) * SIZES * LAYOUTS * 3 * CHANNELS;
    bench_case *cases = calloc(all, sizeof *cases);
    const size_t count = cases ? sample_cases(cases, pick_cases(cases, all, &filter), sample) : 0;
    regfree(&filter);

    int code = EXIT_SUCCESS;
    if (count == 0)
        code = complain(EXIT_USAGE, pattern, "no case matches; --list shows their names");
    else if (!list)
        code = report(cases, count, csv_path);
    for (size_t i = 0; list && i < count; i++) {
        char name[NAME_SIZE];
        name_case(name, &cases[i], '/');
        puts(name);
    }
    free(cases);
    return code;
}

/* One of the reports that are not the sweep, by its option's letter. */
static int report_instead(int option)
{
    start();
    if (option == 't') {
        report_host_cost();
        return EXIT_SUCCESS;
    }
    const bool right = option == 'o' ? report_own_maps() : option == 'm' ? report_motion() : report_batches();
    return right ? EXIT_SUCCESS : complain(EXIT_FAILURE, "kiln", "some results are wrong");
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"csv", required_argument, NULL, 'c'},
                                            {"sample", required_argument, NULL, 's'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"host-cost", no_argument, NULL, 't'},
                                            {"own", no_argument, NULL, 'o'},
                                            {"motion", no_argument, NULL, 'm'},
                                            {"batches", no_argument, NULL, 'b'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *csv_path = NULL;
    size_t sample = SIZE_MAX;
    bool list = false, misused = false;
    int instead = 0; /* the option that asks for another report */
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(usage, stdout) < 0;
        csv_path = option == 'c' ? optarg : csv_path;
        char *end = NULL;
        sample = option == 's' ? strtoul(optarg, &end, 10) : sample;
        misused |= end && (*end || sample == 0);
        list |= option == 'l';
        instead = strchr("tomb", option) ? option : instead;
        misused |= option == '?';
    }
    if (misused || argc - optind > 1 || (instead && argc > 2)) {
        (void)fputs(usage, stderr);
        return EXIT_USAGE;
    }
    if (!instead)
        return run_filter(optind < argc ? argv[optind] : ".", sample, list, csv_path);
    return report_instead(instead);
}
