/* Writes a PNG without compressing it, so that the built-in scene needs no library. */
#include "picture.h"

#include <errno.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    uint32_t crc;      /* of the chunk so far */
    uint32_t adler[2]; /* the two sums of zlib's checksum, over the pixel data so far */
} png_file;

/* The low `bytes` of the value, the highest first. */
static void put(png_file *png, uint64_t value, int bytes)
{
    while (bytes--) {
        const uint8_t byte = (uint8_t)(value >> 8 * bytes);
        (void)fputc(byte, png->file);
        png->crc ^= byte;
        for (int bit = 0; bit < 8; bit++)
            png->crc = png->crc >> 1 ^ (png->crc & 1 ? 0xEDB88320U : 0);
    }
}

static void start_chunk(png_file *png, const char *type, size_t length)
{
    put(png, length, 4);
    png->crc = UINT32_MAX;
    while (*type)
        put(png, (uint8_t)*type++, 1);
}

static void end_chunk(png_file *png)
{
    put(png, ~png->crc, 4);
}

/* A chunk with one stored deflate block: `count` bytes of the pixel data from `first`. Each row there starts with a
 * zero for its filter, and has its elements' high bytes first. */
static void put_block(png_file *png, kiln_mat picture, size_t first, size_t count)
{
    const size_t swap = kiln_type_size(picture.type) - 1, length = (count & 255) << 8 | count >> 8;
    start_chunk(png, "IDAT", 5 + count);
    put(png, length << 16 | (~length & 0xFFFF), 5);
    for (size_t at = first; at < first + count; at++) {
        const uint8_t *row = kiln_mat_at(&picture, 0, (int64_t)(at / (1 + picture.step)));
        const size_t x = at % (1 + picture.step);
        const uint8_t byte = x ? row[(x - 1) ^ swap] : 0;
        put(png, byte, 1);
        png->adler[0] = (png->adler[0] + byte) % 65521;
        png->adler[1] = (png->adler[1] + png->adler[0]) % 65521;
    }
    end_chunk(png);
}

static void put_picture(png_file *png, kiln_mat picture)
{
    enum { rgb = 2, rgba = 6, zlib_header = 0x7801, most_block = 65535 };
    const size_t bytes = (size_t)picture.rows * (1 + picture.step);
    put(png, 0x89504E470D0A1A0A, 8);
    start_chunk(png, "IHDR", 13);
    put(png, (uint64_t)picture.cols << 32 | (uint64_t)picture.rows, 8);
    put(png, 8 * kiln_type_size(picture.type), 1);
    put(png, (uint64_t)(picture.channels == 4 ? rgba : rgb) << 24, 4);
    end_chunk(png);
    start_chunk(png, "IDAT", 2);
    put(png, zlib_header, 2);
    end_chunk(png);
    for (size_t first = 0; first < bytes; first += most_block)
        put_block(png, picture, first, bytes - first < most_block ? bytes - first : most_block);
    start_chunk(png, "IDAT", 9);
    put(png, 0x010000FFFF, 5); /* a last, empty block */
    put(png, png->adler[1] << 16 | png->adler[0], 4);
    end_chunk(png);
    start_chunk(png, "IEND", 0);
    end_chunk(png);
}

bool write_png(const char *path, kiln_mat picture)
{
    png_file png = {fopen(path, "wb"), 0, {1, 0}};
    bool written = png.file != NULL;
    if (png.file) {
        put_picture(&png, picture);
        written = !ferror(png.file);
        written = fclose(png.file) == 0 && written;
    }
    if (!written)
        (void)fprintf(stderr, "%s: can't write %s: %s\n", program, path, strerror(errno));
    return written;
}
