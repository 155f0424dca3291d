/* Asks the stamping macros' own checks which types each operation takes. */
#include "table.h"

#include <stdio.h>

#include <kiln/kiln.h>

#include "common.h"

/* clang-format off */
#define EACH_WORD(X, ...)                                                                             \
    {X(_uchar, __VA_ARGS__), X(_schar, __VA_ARGS__), X(_ushort, __VA_ARGS__), X(_short, __VA_ARGS__), \
     X(_int, __VA_ARGS__), X(_float, __VA_ARGS__), X(_double, __VA_ARGS__), X(_half, __VA_ARGS__),    \
     X(_bfloat16, __VA_ARGS__)}
#define ALONE(type, op) KILN_IMPL_IF_TYPE(op, type, true, false)
#define PAIRED(op, type, key) KILN_IMPL_IF_PAIR(op, type, key, true, false)
#define PAIRED_FROM(type, op)                                                                                     \
    {PAIRED(op, type, _uchar_), PAIRED(op, type, _schar_), PAIRED(op, type, _ushort_), PAIRED(op, type, _short_), \
     PAIRED(op, type, _int_), PAIRED(op, type, _float_), PAIRED(op, type, _double_), PAIRED(op, type, _half_),    \
     PAIRED(op, type, _bfloat16_)}

#define SIZE_TEXT(form) .size_parameters = KILN_IMPL_TEXT(KILN_IMPL_PARAMETERS(KILN_IMPL_SIZE_FORM(form), 0)),

#define ROW(op) ROW_OF(#op, _##op, KILN_IMPL_FORM_OF(_##op))
#define ROW_OF(text, op, form)                                                                              \
    {.name = text, .types = KILN_IMPL_SET_OF(op)(KILN_IMPL_PHRASE),                                         \
     .parameters = KILN_IMPL_TEXT(KILN_IMPL_PARAMETERS(form, 0)), KILN_IMPL_IF_SIZED(form, SIZE_TEXT)(form) \
     .takes_batches = KILN_IMPL_TAKES_BATCHES(form), .alone = EACH_WORD(ALONE, op),                         \
     .paired = EACH_WORD(PAIRED_FROM, op)},
/* clang-format on */

static const operation elementwise[] = {KILN_IMPL_ELEMENTWISE_OPS(ROW) KILN_IMPL_BLEND_OPS(ROW)};
static const operation layouts[] = {KILN_IMPL_LAYOUT_OPS(ROW)};
static const operation samples[] = {KILN_IMPL_SAMPLE_OPS(ROW)};
static const operation filters[] = {KILN_IMPL_FILTER_OPS(ROW)};
static const operation colors[] = {KILN_IMPL_COLOR_OPS(ROW)};
static const operation reductions[] = {KILN_IMPL_REDUCE_OPS(ROW)};
static const operation descriptors[] = {KILN_IMPL_MATCH_OPS(ROW)};

const family families[] = {{"[Element-wise operations](operations.md)", "elementwise", elementwise, COUNT(elementwise)},
                           {"[Layout](operations.md#layout)", "layout", layouts, COUNT(layouts)},
                           {"[Resizes, warps and to_tensor](images.md)", "sample", samples, COUNT(samples)},
                           {"[Colour](images.md#colour)", "color", colors, COUNT(colors)},
                           {"[Filters and morphology](filters.md)", "filter", filters, COUNT(filters)},
                           {"[Reductions and integrals](reductions.md)", "reduce", reductions, COUNT(reductions)},
                           {"[Distances and matching](matching.md)", "match", descriptors, COUNT(descriptors)}};
const size_t family_count = COUNT(families);
const char *const type_words[TYPES] = {"uchar", "schar",  "ushort", "short",   "int",
                                       "float", "double", "half",   "bfloat16"};

static launcher launcher_of(const operation *op, int type, int to, bool batched)
{
    const char *second = to == NO_TYPE ? "" : type_words[to];
    launcher made = {op, "", "", batched, false};
    (void)snprintf(made.name, MOST_NAME, "kiln_%s%s_%s%s%s", op->name, batched ? "_batched" : "", type_words[type],
                   *second ? "_" : "", second);
    (void)snprintf(made.arguments, MOST_NAME, "%s, %s%s%s", op->name, type_words[type], *second ? ", " : "", second);
    return made;
}

static size_t add_launchers(launcher *end, const operation *op)
{
    size_t added = 0;
    for (int type = 0; type < TYPES; type++) {
        for (int to = 0; to <= NO_TYPE; to++) {
            const bool taken = to == NO_TYPE ? op->alone[type] : op->paired[type][to];
            if (taken)
                end[added++] = launcher_of(op, type, to, false);
            if (taken && op->takes_batches)
                end[added++] = launcher_of(op, type, to, true);
        }
    }
    return added;
}

static int by_arguments(const void *a, const void *b)
{
    const launcher *first = a, *second = b;
    const int order = strcmp(first->arguments, second->arguments);
    return order ? order : first->batched - second->batched;
}

launcher *all_launchers(size_t *count)
{
    launcher *all = NULL;
    *count = 0;
    for (const family *f = families; f < families + family_count; f++) {
        all = resize(all, *count + f->count * 2 * TYPES * (TYPES + 1), sizeof *all);
        for (size_t i = 0; i < f->count; i++)
            *count += add_launchers(all + *count, &f->operations[i]);
    }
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
