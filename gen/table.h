/* The library's table of operations, as data. */
#ifndef TABLE_H
#define TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum { TYPES = 9, NO_TYPE = TYPES, MOST_NAME = 96 };

typedef struct {
    const char *name;
    const char *types;           /* as a phrase */
    const char *parameters;      /* before the stream, with a space before each comma */
    const char *size_parameters; /* of its _workspace_size; null without a workspace */
    bool takes_batches;
    bool alone[TYPES];
    bool paired[TYPES][TYPES];
} operation;

typedef struct {
    const char *title;
    const char *header; /* without its .h */
    const operation *operations;
    size_t count;
} family;

extern const family families[];
extern const size_t family_count;
extern const char *const type_words[TYPES];

/* One stamp that the library accepts. */
typedef struct {
    const operation *op;
    char name[MOST_NAME];      /* as in "kiln_add_uchar" */
    char arguments[MOST_NAME]; /* as in "add, uchar" */
    bool batched;
    bool used;
} launcher;

/* All of them, sorted by their arguments. The caller frees the array. */
launcher *all_launchers(size_t *count);

/* The operation with the longest name that is `words`, or begins it before an underscore. Null if there is none. */
const operation *operation_in(const char *words);

#endif
