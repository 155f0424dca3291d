#include "vecs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

/* Seeks to a shard's first row, and gives its number and the shard's bytes. The first row's length says where rows are.
 * The last shard runs to the end, where a truncated file shows. A whole file needs no seeking, so it may be a pipe. */
static bool find_shard(FILE *file, kiln_type type, shard part, int64_t *first, size_t *most)
{
    int32_t length = 0;
    if (part.of == 1)
        return true;
    if ((fread(&length, sizeof length, 1, file) != 1 && ferror(file)) || fseeko(file, 0, SEEK_END) != 0)
        return false;
    const int64_t step = (int64_t)sizeof length + length * (int64_t)kiln_type_size(type);
    const int64_t rows = length < 1 ? 0 : ftello(file) / step;
    *first = rows * part.number / part.of;
    if (part.number + 1 < part.of)
        *most = (size_t)((rows * (part.number + 1) / part.of - *first) * step);
    return fseeko(file, *first * step, SEEK_SET) == 0;
}

/* Returns null, with errno set, on failure. */
static void *read_up_to(FILE *file, size_t most, size_t *size)
{
    char *bytes = NULL;
    for (size_t room = 1 << 16; !bytes || (*size < most && !feof(file)); room *= 2) {
        const size_t wanted = room < most ? room : most;
        char *more = realloc(bytes, wanted + 1);
        if (more)
            *size += fread((bytes = more) + *size, 1, wanted - *size, file);
        if (!more || ferror(file)) {
            free(bytes);
            return NULL;
        }
    }
    return bytes;
}

/* The view skips each row's length, so nothing is copied. */
static bool find_rows(const char *path, const char *bytes, size_t size, long long first, kiln_mat *rows)
{
    for (size_t at = 0; at < size; at += rows->step, rows->rows++) {
        int32_t length = 1;
        if (size - at >= sizeof length)
            memcpy(&length, bytes + at, sizeof length);
        if (length < 1 || (at > 0 && size - at >= sizeof length && length != rows->cols)) {
            (void)fprintf(stderr, "%s: %s: row %lld has length %d", program, path, first + rows->rows, (int)length);
            (void)fprintf(stderr, at > 0 ? ", and the rows before it %lld\n" : ", which can't be\n",
                          (long long)rows->cols);
            return false;
        }
        const size_t step = sizeof length + (size_t)length * kiln_type_size(rows->type);
        if (size - at < step) {
            (void)fprintf(stderr, "%s: %s is truncated, or not what its name says: it ends inside row %lld\n", program,
                          path, first + rows->rows);
            return false;
        }
        *rows = kiln_mat_wrap(bytes + sizeof length, rows->rows, length, 1, rows->type, step);
    }
    return true;
}

bool read_vecs(const char *path, shard part, descriptors *set)
{
    if (!has_suffix(path, ".bvecs") && !has_suffix(path, ".fvecs")) {
        (void)fprintf(stderr, "%s: %s: the name must end in .bvecs or .fvecs\n", program, path);
        return false;
    }
    size_t size = 0, most = SIZE_MAX;
    int64_t first = 0;
    FILE *file = fopen(path, "rb");
    set->rows = kiln_mat_wrap(NULL, 0, 0, 1, has_suffix(path, ".bvecs") ? KILN_UCHAR : KILN_FLOAT, 0);
    set->memory = file && find_shard(file, set->rows.type, part, &first, &most) ? read_up_to(file, most, &size) : NULL;
    if (!set->memory)
        (void)fprintf(stderr, "%s: %s: %s\n", program, path, strerror(errno));
    if (file)
        (void)fclose(file);
    return set->memory && find_rows(path, set->memory, size, first, &set->rows);
}

static uint8_t noise(uint32_t n)
{
    n = (n ^ n >> 15) * 0x2C1B3C6DU;
    n = (n ^ n >> 12) * 0x297A2D39U;
    return (uint8_t)(n >> 24);
}

bool make_descriptors(int view, shard part, descriptors *set)
{
    enum { ROWS = 64, BYTES = 32, SIZE = ROWS * BYTES };
    uint8_t *bytes = malloc(SIZE);
    set->memory = bytes;
    const int first = ROWS * part.number / part.of, end = ROWS * (part.number + 1) / part.of;
    set->rows = kiln_mat_roi(kiln_mat_wrap(bytes, ROWS, BYTES, 1, KILN_UCHAR, 0), 0, first, BYTES, end - first);
    for (uint32_t i = 0; bytes && i < SIZE; i++) {
        const uint32_t row = i / BYTES, seen_as = (ROWS - 1 - row) * BYTES + i % BYTES;
        const uint8_t flips = noise(i + SIZE) & noise(i + 2 * SIZE) & noise(i + 3 * SIZE);
        bytes[i] = view == 0 ? noise(i) : row % 4 == 0 ? noise(seen_as) ^ flips : noise(i + 4 * SIZE);
    }
    if (!bytes)
        perror("match");
    return bytes != NULL;
}
