/* What kiln-gen's parts share: strings, memory and whole files. */
#ifndef COMMON_H
#define COMMON_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A zero follows the bytes. */
typedef struct {
    char *bytes;
    size_t size;
} text;

static inline bool starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

/* Prints "kiln-gen: subject: problem", and returns false. */
bool complain(const char *subject, const char *problem);

/* These exit if memory runs out. */
void *resize(void *array, size_t count, size_t size);
void *checked(void *allocated);

/* Reads to the end, and closes the stream. A failure, or a null stream, leaves errno set and nothing to free. */
bool read_all(FILE *from, text *into);

#endif
