#include "common.h"

#include <errno.h>
#include <stdint.h>

bool complain(const char *subject, const char *problem)
{
    (void)fprintf(stderr, "kiln-gen: %s: %s\n", subject, problem);
    return false;
}

void *checked(void *allocated)
{
    if (allocated)
        return allocated;
    (void)fputs("kiln-gen: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *resize(void *array, size_t count, size_t size)
{
    return checked(count < SIZE_MAX / size ? realloc(array, (count + !count) * size) : NULL);
}

bool read_all(FILE *from, text *into)
{
    if (!from)
        return false;
    text all = {NULL, 0};
    for (size_t room = BUFSIZ; !all.bytes || all.size == room / 2; room *= 2) {
        all.bytes = resize(all.bytes, room + 1, 1);
        all.size += fread(all.bytes + all.size, 1, room - all.size, from);
    }
    const int error = ferror(from) ? errno : 0;
    (void)fclose(from);
    if (error) {
        free(all.bytes);
        errno = error;
        return false;
    }
    all.bytes[all.size] = '\0';
    *into = all;
    return true;
}
