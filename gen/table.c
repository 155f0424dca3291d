/* Asks the stamping macros' own checks which types each operation takes. */
#include "table.h"

#include <stdio.h>

#include <kiln/kiln.h>

#include "common.h"

/* clang-format off */
#define EACH_WORD(X, ...)                                                                             \
    {X(_uchar, __VA_ARGS__), X(_schar, __VA_ARGS__), X(_ushort, __VA_ARGS__), X(_short, __VA_ARGS__), \
     X(_int, __VA_ARGS__), X(_float, __VA_ARGS__), X(_double, __VA_ARGS__), X(_half, __VA_ARGS__)}
#define ALONE(type, op) KILN_IMPL_IF_TYPE(op, type, true, false)
#define PAIRED(op, type, key) KILN_IMPL_IF_PAIR(op, type, key, true, false)
#define PAIRED_FROM(type, op)                                                                                     \
    {PAIRED(op, type, _uchar_), PAIRED(op, type, _schar_), PAIRED(op, type, _ushort_), PAIRED(op, type, _short_), \
     PAIRED(op, type, _int_), PAIRED(op, type, _float_), PAIRED(op, type, _double_), PAIRED(op, type, _half_)}
#define ALL_PAIRS(op) EACH_WORD(PAIRED_FROM, op)
#define NO_PAIRS(op) {{false}}

#define TEXT(...) #__VA_ARGS__
#define TEXT_OF(...) TEXT(__VA_ARGS__)
#define SIZE_TEXT(op) TEXT_OF(KILN_IMPL_SIZE_PART(KILN_IMPL_FORM_OF(op, _SIZED), _SIZE_PARAMS))
#define NO_TEXT(op) NULL

#define ROW(op) ROW_OF(#op, _##op)
#define ROW_OF(name, op)                                                                        \
    {name, KILN_IMPL_TYPES_OF(op, _PHRASE), TEXT_OF(KILN_IMPL_FORM_OF(op, _PARAMS)),            \
     KILN_IMPL_IF(KILN_IMPL_FORM_OF(op, _SIZED), SIZE_TEXT, NO_TEXT)(op), EACH_WORD(ALONE, op), \
     KILN_IMPL_IF(KILN_IMPL_TYPES_OF(op, _PAIR)(KILN_IMPL_FOUND), ALL_PAIRS, NO_PAIRS)(op)},
/* clang-format on */

static const operation images[] = {KILN_IMPL_EACH_OP(ROW)};
static const operation reductions[] = {KILN_IMPL_EACH_REDUCTION(ROW)};
static const operation descriptors[] = {KILN_IMPL_MATCH_OPS(ROW)};

const family families[] = {{"[Operations on images](operations.md)", images, COUNT(images)},
                           {"[Reductions and integrals](reductions.md)", reductions, COUNT(reductions)},
                           {"[Distances and matching](matching.md)", descriptors, COUNT(descriptors)}};
const size_t family_count = COUNT(families);
const char *const type_words[TYPES] = {"uchar", "schar", "ushort", "short", "int", "float", "double", "half"};

static launcher launcher_of(const operation *op, int type, int to)
{
    const char *second = to == NO_TYPE ? "" : type_words[to];
    launcher made = {op, "", "", false};
    (void)snprintf(made.name, MOST_NAME, "kiln_%s_%s%s%s", op->name, type_words[type], *second ? "_" : "", second);
    (void)snprintf(made.arguments, MOST_NAME, "%s, %s%s%s", op->name, type_words[type], *second ? ", " : "", second);
    return made;
}

static size_t add_launchers(launcher *end, const operation *op)
{
    size_t added = 0;
    for (int type = 0; type < TYPES; type++)
        for (int to = 0; to <= NO_TYPE; to++)
            if (to == NO_TYPE ? op->alone[type] : op->paired[type][to])
                end[added++] = launcher_of(op, type, to);
    return added;
}

static int by_arguments(const void *a, const void *b)
{
    return strcmp(((const launcher *)a)->arguments, ((const launcher *)b)->arguments);
}

launcher *all_launchers(size_t *count)
{
    launcher *all =
        resize(NULL, (COUNT(images) + COUNT(reductions) + COUNT(descriptors)) * TYPES * (TYPES + 1), sizeof *all);
    *count = 0;
    for (size_t f = 0; f < family_count; f++)
        for (size_t i = 0; i < families[f].count; i++)
            *count += add_launchers(all + *count, &families[f].operations[i]);
    qsort(all, *count, sizeof *all, by_arguments);
    return all;
}

const operation *operation_in(const char *words)
{
    const operation *longest = NULL;
    for (size_t f = 0; f < family_count; f++) {
        for (const operation *op = families[f].operations; op < families[f].operations + families[f].count; op++) {
            const size_t length = strlen(op->name);
            const bool begins = strncmp(words, op->name, length) == 0 && (!words[length] || words[length] == '_');
            if (begins && (!longest || length > strlen(longest->name)))
                longest = op;
        }
    }
    return longest;
}
