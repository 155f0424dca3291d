#include "scan.h"

#include <errno.h>

#include "table.h"
#include "tokens.h"

static const char prefix[] = "kiln_", size_suffix[] = "_workspace_size";

typedef struct {
    const char *path, *name;
    size_t line;
} mention;

typedef struct {
    mention *all;
    size_t count;
} mentions;

/* A name that looks like a launcher's, and isn't one, is a mistake unless some file makes it. */
typedef struct {
    launcher *launchers;
    size_t launcher_count;
    mentions unknown, made;
    const char *path;
    bool failed;
} scanner;

static bool is(const token *t, const char *word)
{
    return strcmp(t->word, word) == 0;
}

static void add_mention(mentions *to, const char *path, const char *name, size_t line)
{
    if ((to->count & (to->count - 1)) == 0)
        to->all = resize(to->all, 2 * to->count + 1, sizeof *to->all);
    to->all[to->count++] = (mention){path, checked(strdup(name)), line};
}

static void free_mentions(mentions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free((char *)list->all[i].name);
    free(list->all);
}

static bool is_mentioned(const mentions *in, const char *name)
{
    for (size_t i = 0; i < in->count; i++)
        if (strcmp(in->all[i].name, name) == 0)
            return true;
    return false;
}

static launcher *find_launcher(const scanner *s, const char *name)
{
    for (size_t i = 0; i < s->launcher_count; i++)
        if (strcmp(s->launchers[i].name, name) == 0)
            return &s->launchers[i];
    return NULL;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest letters to insert, delete or change. */
static size_t edits_between(const char *name, const char *valid)
{
    const size_t length = strlen(valid);
    size_t row[MOST_NAME];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < MOST_NAME && name[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t changed = diagonal + (name[i] != valid[j - 1]);
            diagonal = row[j];
            row[j] = least(changed, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static const char *type_word_in(const char *word)
{
    for (int type = 0; type < TYPES; type++)
        if (strcmp(word, type_words[type]) == 0)
            return type_words[type];
    return NULL;
}

/* The operation, if nothing but "batched" and type words follows it in the name. */
static const operation *operation_meant(const char *name)
{
    const operation *op = operation_in(name + strlen(prefix));
    char rest[MOST_NAME], *state = NULL;
    (void)snprintf(rest, sizeof rest, "%s", op ? name + strlen(prefix) + strlen(op->name) : "");
    for (const char *word = strtok_r(rest, "_", &state); word; word = strtok_r(NULL, "_", &state))
        if (!type_word_in(word) && strcmp(word, "batched") != 0)
            return NULL;
    return op;
}

static void report(scanner *s, const mention *wrong)
{
    const operation *meant = operation_meant(wrong->name);
    const char *batched = strstr(wrong->name, "_batched");
    const bool unbatched = batched && meant && !meant->takes_batches;
    char wanted[2 * MOST_NAME];
    if (unbatched)
        (void)snprintf(wanted, sizeof wanted, "%s%s%s", prefix, meant->name, batched + strlen("_batched"));
    else
        (void)snprintf(wanted, sizeof wanted, "%s", wrong->name);
    const launcher *nearest = s->launchers;
    size_t fewest = (size_t)-1;
    for (const launcher *l = s->launchers; l < s->launchers + s->launcher_count; l++) {
        const size_t edits = !meant || l->op == meant ? edits_between(wanted, l->name) : fewest;
        nearest = edits < fewest ? l : nearest;
        fewest = least(edits, fewest);
    }
    const bool bare = meant && strcmp(wrong->name + strlen(prefix), meant->name) == 0;
    (void)fprintf(stderr, "%s:%zu: error: %s %s; the nearest launcher is %s (%s takes %s)\n", wrong->path, wrong->line,
                  wrong->name, bare ? "has no KILN_DISPATCH in these files" : "doesn't exist", nearest->name,
                  nearest->op->name, unbatched ? "no batches" : nearest->op->types);
    s->failed = true;
}

/* Uses the launcher of each type that KILN_DISPATCH( lists after it. */
static void follow_dispatch(scanner *s, const token *op)
{
    char name[2 * MOST_NAME];
    (void)snprintf(name, sizeof name, "%s%.*s", prefix, MOST_NAME, op->word);
    add_mention(&s->made, s->path, name, op->line);
    for (const token *t = op + 1; is(t, ","); t += 2) {
        (void)snprintf(name, sizeof name, "%s%.*s_%s", prefix, MOST_NAME, op->word, t[1].word);
        launcher *found = find_launcher(s, name);
        if (found && strcmp(found->op->name, op->word) == 0 && type_word_in(t[1].word))
            found->used = true;
        else
            report(s, &(mention){s->path, name, t[1].line});
    }
}

/* Whether a name is declared or defined here, or begins the arguments of a macro, which may be a stamp. */
static bool is_made_at(const token *t)
{
    const char *const before_uses[] = {"return", "else", "do", "case", "sizeof", "not", "and", "or", "co_return"};
    if (is(t - 1, "(") && is(t + 1, ","))
        return is_identifier(t[-2].word) && !strpbrk(t[-2].word, "abcdefghijklmnopqrstuvwxyz");
    while (is(t - 1, "*") || (is(t - 1, "&") && !is(t - 2, "&")))
        t--; /* to the end of a type's name */
    for (size_t i = 0; i < COUNT(before_uses); i++)
        if (is(t - 1, before_uses[i]))
            return false;
    const bool after_directive = t[-1].line != t->line && (is(t - 2, "#") || is(t - 3, "#"));
    return is_identifier(t[-1].word) && !after_directive && !is(t - 2, "define");
}

/* Cuts _workspace_size off the token's word. */
static void take_name(scanner *s, const token *t)
{
    char *name = t->word;
    const size_t length = strlen(name), suffix = strlen(size_suffix);
    if (length >= strlen(prefix) + suffix && strcmp(name + length - suffix, size_suffix) == 0)
        name[length - suffix] = '\0';
    launcher *found = find_launcher(s, name);
    const char *words = name + strlen(prefix), *last = strrchr(words, '_');
    if (found)
        found->used = true;
    else if (name[strlen(name) - 1] == '_' || (is(t + 1, "#") && is(t + 2, "#")))
        (void)fprintf(stderr, "%s:%zu: warning: can't follow a name that is pasted to %s\n", s->path, t->line, name);
    else if (is_made_at(t))
        add_mention(&s->made, s->path, name, t->line);
    else if ((last && type_word_in(last + 1)) || (is(t + 1, "(") && operation_in(words)))
        add_mention(&s->unknown, s->path, name, t->line);
}

static bool scan_file(scanner *s, const char *path)
{
    const bool piped = strcmp(path, "-") == 0;
    text source;
    s->path = piped ? "<stdin>" : path;
    if (!read_all(piped ? fopen("/dev/stdin", "rb") : fopen(path, "rb"), &source))
        return complain(s->path, strerror(errno));
    if (strlen(source.bytes) != source.size) {
        free(source.bytes);
        return complain(s->path, "holds zero bytes, so it is binary or UTF-16; save it as UTF-8");
    }
    tokens all = cut_tokens(&source);
    for (const token *t = all.first; t < all.first + all.count; t++) {
        if (is(t, "KILN_DISPATCH") && is(t + 1, "(") && !is(t - 1, "define"))
            follow_dispatch(s, t + 2);
        else if (starts_with(t->word, prefix) && !starts_with(t->word, "kiln_impl_"))
            take_name(s, t);
    }
    free_tokens(&all);
    free(source.bytes);
    return true;
}

static void print_stamps(const scanner *s, bool batched, FILE *out)
{
    (void)fprintf(out, "#define KILN%s_KERNELS(X)", batched ? "_BATCHED" : "");
    for (const launcher *l = s->launchers; l < s->launchers + s->launcher_count; l++)
        if (l->used && l->batched == batched)
            (void)fprintf(out, " \\\n    X(%s)", l->arguments);
    (void)fputs("\n", out);
}

static void print_list(const scanner *s, list_form form, FILE *out)
{
    const char *action = form == DECLARED ? "KILN_DECLARE" : "KILN_EXPORT";
    (void)fputs(SCAN_BANNER, out);
    print_stamps(s, false, out);
    print_stamps(s, true, out);
    if (form != LIST_ONLY)
        (void)fprintf(out, "\n#include <kiln/kiln.h>\n\nKILN_KERNELS(%s)\nKILN_BATCHED_KERNELS(%s_BATCHED)\n", action,
                      action);
}

bool scan(char *const *paths, size_t count, list_form form, FILE *out)
{
    scanner s = {0};
    s.launchers = all_launchers(&s.launcher_count);
    for (size_t i = 0; i < count; i++)
        s.failed = !scan_file(&s, paths[i]) || s.failed;
    for (size_t i = 0; i < s.unknown.count; i++)
        if (!is_mentioned(&s.made, s.unknown.all[i].name))
            report(&s, &s.unknown.all[i]);
    if (!s.failed)
        print_list(&s, form, out);
    free_mentions(&s.unknown);
    free_mentions(&s.made);
    free(s.launchers);
    return !s.failed;
}
