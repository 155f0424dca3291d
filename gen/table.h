/* The library's table of operations, as data. */
#ifndef TABLE_H
#define TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum { TYPES = 8, NO_TYPE = TYPES, MOST_NAME = 96 };

typedef struct {
    const char *name, *types;                 /* the second is a phrase */
    const char *parameters, *size_parameters; /* the second is null without a workspace */
    bool alone[TYPES], paired[TYPES][TYPES];
} operation;

typedef struct {
    const char *title;
    const operation *operations;
    size_t count;
} family;

extern const family families[];
extern const size_t family_count;
extern const char *const type_words[TYPES];

/* One stamp that the library accepts. */
typedef struct {
    const operation *op;
    char name[MOST_NAME], arguments[MOST_NAME]; /* as in "kiln_add_uchar", and "add, uchar" */
    bool used;
} launcher;

/* All of them, sorted by their arguments. The caller frees the array. */
launcher *all_launchers(size_t *count);

/* The operation with the longest name that is `words`, or begins it before an underscore. Null if there is none. */
const operation *operation_in(const char *words);

#endif
