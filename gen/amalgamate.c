/* Run by the build: writes a header, with all that it includes in quotes, as the C array that kiln-gen bundle prints.
 * usage: amalgamate HEADER OUTPUT DEPFILE
 *
 * The headers keep their guards. One that is included under an #if is written there, and again only where a later
 * include doesn't have all of the same conditions. */
#include <errno.h>
#include <libgen.h>

#include "common.h"

enum { MOST_CONDITIONS = 32, MOST_COPIES = 1024, MOST_LINE = 256 };

/* The directives of a branch, from its #if to its own #elif or #else. */
typedef struct {
    char all[MOST_CONDITIONS][MOST_LINE];
    int count;
} conditions;

typedef struct {
    char *path;
    conditions under;
} copy;

static copy copies[MOST_COPIES];
static size_t copy_count;
static conditions current;
static FILE *out, *depfile;

static void require(bool holds, const char *subject, const char *problem)
{
    if (!holds && !complain(subject, problem ? problem : strerror(errno)))
        exit(EXIT_FAILURE);
}

static bool is_current(const char *condition)
{
    for (int i = 0; i < current.count; i++)
        if (strcmp(current.all[i], condition) == 0)
            return true;
    return false;
}

static bool all_hold(const conditions *earlier)
{
    for (int i = 0; i < earlier->count; i++)
        if (!is_current(earlier->all[i]))
            return false;
    return true;
}

static bool is_written(const char *path)
{
    for (size_t i = 0; i < copy_count; i++)
        if (strcmp(copies[i].path, path) == 0 && all_hold(&copies[i].under))
            return true;
    return false;
}

/* `depth` counts the file's open conditionals. The outermost is its guard, which is no condition. */
static void follow_directive(const char *line, int *depth)
{
    const bool opens = starts_with(line, "#if");
    if (opens && (*depth)++) {
        require(current.count < MOST_CONDITIONS, line, "nested too deeply");
        current.all[current.count++][0] = '\0';
    }
    if (*depth > 1 && (opens || starts_with(line, "#el"))) {
        char *branch = current.all[current.count - 1];
        const size_t length = strlen(branch);
        require(length + strlen(line) < MOST_LINE, line, "too long a condition");
        memcpy(branch + length, line, strlen(line) + 1);
    }
    if (starts_with(line, "#endif") && --*depth)
        current.count--;
}

static void write_escaped(const char *line, const char *special, FILE *to)
{
    for (; *line; line++)
        (void)fprintf(to, "%s%c", strchr(special, *line) ? "\\" : "", *line);
}

static char *resolve(const char *includer, const char *quoted)
{
    char *folder = checked(strdup(includer)), *joined = resize(NULL, strlen(includer) + strlen(quoted) + 2, 1);
    (void)sprintf(joined, "%s/%.*s", dirname(folder), (int)strcspn(quoted, "\""), quoted);
    char *path = realpath(joined, NULL);
    require(path, joined, NULL);
    free(folder);
    free(joined);
    return path;
}

/* Takes over the path. The root has no guard. NOLINTNEXTLINE(misc-no-recursion) */
static void write_header(char *path, bool guarded)
{
    static const char include[] = "#include \"";
    text source = {NULL, 0};
    require(copy_count < MOST_COPIES, path, "too many headers");
    require(read_all(fopen(path, "rb"), &source), path, NULL);
    copies[copy_count++] = (copy){path, current};
    (void)fputc(' ', depfile);
    write_escaped(path, " #", depfile);
    int depth = !guarded;
    for (char *line = source.bytes, *next = NULL; line && *line; line = next) {
        next = line + strcspn(line, "\n");
        next += *next != '\0';
        line[strcspn(line, "\r\n")] = '\0';
        char *included = starts_with(line, include) ? resolve(path, line + strlen(include)) : NULL;
        if (!included) {
            follow_directive(line, &depth);
            (void)fputc('"', out);
            write_escaped(line, "\\\"?", out);
            (void)fputs("\",\n", out);
        } else if (is_written(included)) {
            free(included);
        } else {
            write_header(included, true);
        }
    }
    free(source.bytes);
}

int main(int argc, char **argv)
{
    require(argc == 4, "usage", "amalgamate HEADER OUTPUT DEPFILE");
    out = fopen(argv[2], "w");
    require(out, argv[2], NULL);
    depfile = fopen(argv[3], "w");
    require(depfile, argv[3], NULL);
    write_escaped(argv[2], " #", depfile);
    (void)fputc(':', depfile);
    (void)fputs("extern const char *const bundle_lines[];\nconst char *const bundle_lines[] = {\n", out);
    write_header(checked(strdup(argv[1])), false);
    (void)fputs("0};\n", out);
    (void)fputc('\n', depfile);
    require(!ferror(out) && fclose(out) == 0, argv[2], NULL);
    require(!ferror(depfile) && fclose(depfile) == 0, argv[3], NULL);
    return EXIT_SUCCESS;
}
