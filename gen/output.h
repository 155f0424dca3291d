/* Writes a result without ever leaving half of it, or a new date on the same bytes. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include "common.h"

/* A null path, or "-", is the standard output. */
bool write_output(const char *path, const text *result);

/* Whether the path is that of one of the sources, and that source doesn't begin with the banner. */
bool would_lose_source(const char *path, char *const *sources, size_t count, const char *banner);

#endif
