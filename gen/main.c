/* kiln-gen: an optional helper. The headers never need it. */
#include <getopt.h>

#include <kiln/core/version.h>

#include "output.h"
#include "scan.h"
#include "table.h"

enum { EXIT_USAGE = 2 };

/* The library as one header, up to a null pointer. amalgamate.c writes it. */
extern const char *const bundle_lines[];

static const char usage[] = "usage: kiln-gen scan [--declare | --export] [-o FILE] SOURCE...\n"
                            "       kiln-gen bundle [-o FILE]\n"
                            "       kiln-gen list [-o FILE]\n";

static const char help[] =
    "\n"
    "  scan     print the stamps that the sources call, as the macros KILN_KERNELS(X) and\n"
    "           KILN_BATCHED_KERNELS(X); - is the standard input\n"
    "  bundle   print the library as one header\n"
    "  list     print every operation with its types and signature, in Markdown\n"
    "\n"
    "  --declare           follow the list with its prototypes, which makes a header for C files\n"
    "  --export            follow the list with its kernels, which makes a .cu file\n"
    "  -o, --output FILE   write to FILE, which is left alone if the run fails or nothing has changed\n"
    "  -h, --help          print this\n"
    "  --version           print the version of kiln\n"
    "\n"
    "The exit status is 0 for success, 1 for a failure, and 2 for wrong usage.\n";

/* Drops the spaces that the preprocessor leaves before commas. */
static void print_parameters(const char *parameters, FILE *out)
{
    for (const char *c = parameters; *c; c++)
        if (c[0] != ' ' || (c[1] != ',' && (c == parameters || c[-1] != '*')))
            (void)fputc(*c, out);
}

static void print_operation(const operation *op, FILE *out)
{
    (void)fprintf(out, "| `%s` | %s | `", op->name, op->types);
    print_parameters(op->parameters, out);
    (void)fprintf(out, ", kiln_stream stream` | %s |", op->takes_batches ? "yes" : "no");
    if (op->size_parameters) {
        (void)fputs(" `", out);
        print_parameters(op->size_parameters, out);
        (void)fputs("`", out);
    }
    (void)fputs(" |\n", out);
}

static void print_reference(FILE *out)
{
    (void)fputs(
        "# Reference\n\n"
        "`kiln-gen list` writes this page. `KILN_DEFINE(op, type)` gives `kiln_status kiln_<op>_<type>` with the\n"
        "parameters below, and where the last column is filled, `size_t kiln_<op>_<type>_workspace_size` with those.\n"
        "Where an operation takes [batches](usage.md#batches), `KILN_DEFINE_BATCHED` gives "
        "`kiln_<op>_batched_<type>`.\n"
        "Each heading leads to the meaning of its operations.\n",
        out);
    for (const family *f = families; f < families + family_count; f++) {
        (void)fprintf(out, "\n## %s\n\nIn `<kiln/%s.h>`.\n\n", f->title, f->header);
        (void)fputs("| Operation | Types | Parameters | Batches | Workspace size |\n|---|---|---|---|---|\n", out);
        for (size_t i = 0; i < f->count; i++)
            print_operation(&f->operations[i], out);
    }
}

static void print_bundle(FILE *out)
{
    for (const char *const *line = bundle_lines; *line; line++)
        (void)fprintf(out, "%s\n", *line);
}

static int misused(const char *subject, const char *problem)
{
    if (problem)
        complain(subject, problem);
    (void)fputs(usage, stderr);
    return EXIT_USAGE;
}

static int run(const char *command, char *const *sources, size_t count, list_form form, const char *output)
{
    const bool scans = strcmp(command, "scan") == 0, lists = strcmp(command, "list") == 0;
    if (!scans && !lists && strcmp(command, "bundle") != 0)
        return misused(command, "no such command");
    if (scans ? count == 0 : count > 0 || form != LIST_ONLY)
        return misused(command, scans ? "name at least one source" : "takes no sources, and no option but -o");
    if (would_lose_source(output, sources, count, SCAN_BANNER))
        return misused(output, "the output would replace this source");

    text result = {NULL, 0};
    FILE *out = checked(open_memstream(&result.bytes, &result.size));
    bool done = true;
    if (scans)
        done = scan(sources, count, form, out);
    else
        (lists ? print_reference : print_bundle)(out);
    const bool whole = !ferror(out);
    if (fclose(out) != 0 || !whole)
        done = complain(command, "out of memory");
    done = done && write_output(output, &result);
    free(result.bytes);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"declare", no_argument, NULL, DECLARED}, {"export", no_argument, NULL, EXPORTED},
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},      {0}};
    const char *output = NULL;
    list_form form = LIST_ONLY;
    for (int option; (option = getopt_long(argc, argv, "ho:", options, NULL)) != -1;) {
        if (option == 'h')
            return printf("%s%s", usage, help) < 0;
        if (option == 'v')
            return puts("kiln-gen " KILN_VERSION_STRING) < 0;
        if (option == '?')
            return misused(NULL, NULL);
        if (option == 'o')
            output = optarg;
        else if (form != LIST_ONLY && form != (list_form)option)
            return misused("--declare and --export", "choose one");
        else
            form = (list_form)option;
    }
    if (optind == argc)
        return misused(NULL, NULL);
    return run(argv[optind], argv + optind + 1, (size_t)(argc - optind - 1), form, output);
}
