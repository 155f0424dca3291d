#include "vecs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

/* Returns null, with errno set, on failure. */
static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    char *bytes = NULL;
    *size = 0;
    for (size_t room = 1 << 16; file && !feof(file) && !ferror(file); room *= 2) {
        char *more = realloc(bytes, room);
        if (!more)
            break;
        bytes = more;
        *size += fread(bytes + *size, 1, room - *size, file);
    }
    const int error = errno;
    if (file && !feof(file)) {
        free(bytes);
        bytes = NULL;
    }
    if (file)
        (void)fclose(file);
    errno = error;
    return bytes;
}

/* The view skips each row's length, so nothing is copied. */
static bool find_rows(const char *path, const char *bytes, size_t size, kiln_mat *rows)
{
    for (size_t at = 0; at < size; at += rows->step, rows->rows++) {
        int32_t length = 1;
        if (size - at >= sizeof length)
            memcpy(&length, bytes + at, sizeof length);
        if (length < 1 || (at > 0 && size - at >= sizeof length && length != rows->cols)) {
            (void)fprintf(stderr, "match: %s: row %lld has length %d", path, (long long)rows->rows, (int)length);
            (void)fprintf(stderr, at > 0 ? ", and the rows before it %lld\n" : ", which can't be\n",
                          (long long)rows->cols);
            return false;
        }
        const size_t step = sizeof length + (size_t)length * kiln_type_size(rows->type);
        if (size - at < step) {
            (void)fprintf(stderr, "match: %s is truncated, or not what its name says: it ends inside row %lld\n", path,
                          (long long)rows->rows);
            return false;
        }
        *rows = kiln_mat_wrap(bytes + sizeof length, rows->rows, length, 1, rows->type, step);
    }
    return true;
}

bool read_vecs(const char *path, descriptors *set)
{
    if (!has_suffix(path, ".bvecs") && !has_suffix(path, ".fvecs")) {
        (void)fprintf(stderr, "match: %s: the name must end in .bvecs or .fvecs\n", path);
        return false;
    }
    size_t size = 0;
    set->memory = read_file(path, &size);
    set->rows = kiln_mat_wrap(NULL, 0, 0, 1, has_suffix(path, ".bvecs") ? KILN_UCHAR : KILN_FLOAT, 0);
    if (set->memory)
        return find_rows(path, set->memory, size, &set->rows);
    (void)fprintf(stderr, "match: %s: %s\n", path, strerror(errno));
    return false;
}

static uint8_t noise(uint32_t n)
{
    n = (n ^ n >> 15) * 0x2C1B3C6DU;
    n = (n ^ n >> 12) * 0x297A2D39U;
    return (uint8_t)(n >> 24);
}

bool make_descriptors(int view, descriptors *set)
{
    enum { ROWS = 64, BYTES = 32, SIZE = ROWS * BYTES };
    uint8_t *bytes = malloc(SIZE);
    set->memory = bytes;
    set->rows = kiln_mat_wrap(bytes, ROWS, BYTES, 1, KILN_UCHAR, 0);
    for (uint32_t i = 0; bytes && i < SIZE; i++) {
        const uint32_t row = i / BYTES, seen_as = (ROWS - 1 - row) * BYTES + i % BYTES;
        const uint8_t flips = noise(i + SIZE) & noise(i + 2 * SIZE) & noise(i + 3 * SIZE);
        bytes[i] = view == 0 ? noise(i) : row % 4 == 0 ? noise(seen_as) ^ flips : noise(i + 4 * SIZE);
    }
    if (!bytes)
        perror("match");
    return bytes != NULL;
}
