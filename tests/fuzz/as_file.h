/* For a reader that takes a path. */
#ifndef AS_FILE_H
#define AS_FILE_H

#include <stdio.h>
#include <stdlib.h>

static inline void write_input(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
}

#endif
