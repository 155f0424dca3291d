#include "arena.h"
#include "generator.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { CAPACITY = 96 << 20, GUARD = 64, ALIGNMENT = 256 };

static kiln_mat device;
static char *base, *mirror, *scratch, *seen;
static size_t used;
static uint64_t generator;

int arena_open(void **state)
{
    (void)state;
    const char *seed = getenv("KILN_TEST_SEED");
    generator = seed ? strtoull(seed, NULL, 0) : 1;
    mirror = malloc(CAPACITY);
    scratch = malloc(CAPACITY);
    seen = malloc(CAPACITY);
    if (!mirror || !scratch || !seen || kiln_mat_alloc(&device, 1, CAPACITY + ALIGNMENT, 1, KILN_UCHAR))
        return -1;
    base = (char *)device.data + (0 - (uintptr_t)device.data) % ALIGNMENT;
    return 0;
}

int arena_close(void **state)
{
    (void)state;
    free(mirror);
    free(scratch);
    free(seen);
    return kiln_mat_free(&device);
}

uint64_t random_bits(void)
{
    return next_bits(&generator);
}

int random_below(int limit)
{
    return (int)(random_bits() % (uint64_t)limit);
}

double random_unit(void)
{
    return (double)(random_bits() >> 11) / 9007199254740992.0;
}

int64_t any_size(int bits)
{
    return (int64_t)(random_bits() >> (63 - random_below(bits)));
}

double special_value(void)
{
    /* clang-format off */
    static const double values[] = {
        0, -0.0, 1, -1, 2, 0.5, 2.5, -3.5, 127, 128, -128, -129, 255, 255.5, 256, 32767, -32768, 65535, 65536,
        2147483647, 2147483648.0, -2147483648.0, -2147483649.0, 4294967295.0, 1e10, 1e19, 1e30, -1e300, 0.1,
        FLT_TRUE_MIN, DBL_TRUE_MIN, INFINITY, -INFINITY, NAN};
    /* clang-format on */
    return values[random_below((int)COUNT(values))];
}

void arena_reset(void)
{
    used = 0;
}

static kiln_mat moved_to(char *block, kiln_mat view)
{
    if (view.data)
        view.data = block + ((char *)view.data - base);
    return view;
}

kiln_mat mirror_of(kiln_mat view)
{
    return moved_to(mirror, view);
}

void mirror_put(kiln_mat view, int64_t y, int64_t x, int channel, element value)
{
    const kiln_mat host = mirror_of(view);
    memcpy(element_address(&host, y, x, channel), &value, size_of(view.type));
}

void mirror_fill(kiln_mat view, double value)
{
    const element e = nearest_element(value, view.type);
    for (int64_t y = 0; y < view.rows; y++)
        for (int64_t x = 0; x < view.cols; x++)
            for (int channel = 0; channel < view.channels; channel++)
                mirror_put(view, y, x, channel, e);
}

kiln_mat arena_view(int64_t rows, int64_t cols, int channels, kiln_type type, int offset, int padding)
{
    const size_t size = size_of(type), step = (size_t)(cols * channels + padding) * size;
    const size_t start = (used + GUARD + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + (size_t)offset * size;
    const size_t end = (start + (size_t)rows * step + GUARD + 7) / 8 * 8;
    assert_true(end <= CAPACITY);
    for (; used < end; used += 8) {
        const uint64_t bits = random_bits();
        memcpy(mirror + used, &bits, 8);
    }
    element common[8];
    for (size_t i = 0; i < COUNT(common); i++)
        common[i] = nearest_element(special_value(), type);
    for (size_t at = start; at < start + (size_t)rows * step; at += size * (size_t)(1 + random_below(3)))
        memcpy(mirror + at, &common[random_below((int)COUNT(common))], size);
    return kiln_mat_wrap(base + start, rows, cols, channels, type, step);
}

kiln_mat arena_values(kiln_type type, int channels, const double *values, size_t count)
{
    const kiln_mat view = arena_view(1, (int64_t)count / channels, channels, type, 0, 0);
    for (int i = 0; i < (int)count; i++)
        mirror_put(view, 0, i / channels, i % channels, nearest_element(values[i], type));
    return view;
}

static kiln_mat used_part(const void *start)
{
    return kiln_mat_wrap(start, 1, (int64_t)used, 1, KILN_UCHAR, 0);
}

void arena_upload(void)
{
    assert_ok(kiln_upload(used_part(mirror), used_part(base), NULL));
    assert_ok(kiln_synchronize(NULL));
}

void arena_download(void)
{
    assert_ok(kiln_download(used_part(base), used_part(seen), NULL));
    assert_ok(kiln_synchronize(NULL));
}

kiln_mat downloaded(kiln_mat view)
{
    return moved_to(seen, view);
}

kiln_mat device_copy_of(kiln_mat view)
{
    arena_download();
    return downloaded(view);
}

void mirror_save(void)
{
    memcpy(scratch, mirror, used);
}

kiln_mat saved_copy_of(kiln_mat view)
{
    return moved_to(scratch, view);
}

void arena_verify(const char *what)
{
    arena_download();
    if (memcmp(mirror, seen, used) == 0)
        return;
    size_t at = 0;
    while (mirror[at] == seen[at])
        at++;
    fail_msg("%s: byte %zu of the arena is 0x%02X, not 0x%02X", what, at, seen[at] & 255, mirror[at] & 255);
}

void expect_bytes(kiln_mat dst, const uint8_t *bytes)
{
    for (int n = 0; n < dst.cols * dst.channels; n++)
        mirror_put(dst, 0, n / dst.channels, n % dst.channels, (element){bytes[n]});
    arena_verify("the written-out result");
}

double mirror_value(kiln_mat view, int64_t y, int64_t x)
{
    const kiln_mat host = mirror_of(view);
    return value_of(read_element(&host, y, x, 0), view.type);
}

void mirror_set(kiln_mat view, int64_t y, int64_t x, double value)
{
    mirror_put(view, y, x, 0, nearest_element(value, view.type));
}

void mirror_adopt(kiln_mat view)
{
    assert_ok(kiln_download(view, mirror_of(view), NULL));
    assert_ok(kiln_synchronize(NULL));
}

void assert_values(kiln_mat view, const double *values, size_t count)
{
    assert_int_equal(view.rows * view.cols, count);
    for (int64_t i = 0; i < (int64_t)count; i++)
        if (mirror_value(view, i / view.cols, i % view.cols) != values[i])
            fail_msg("value %d is %.17g, not %.17g", (int)i, mirror_value(view, i / view.cols, i % view.cols),
                     values[i]);
}

kiln_workspace dirty_workspace(size_t size)
{
    static kiln_mat memory;
    if (memory.data)
        assert_ok(kiln_mat_free(&memory));
    assert_ok(kiln_mat_alloc(&memory, 1, (int64_t)size, 1, KILN_UCHAR));
    const double rubbish = random_below(256);
    if (random_below(4) == 0) /* never written, for compute-sanitizer's initcheck */
        return (kiln_workspace){memory.data, size};
#ifdef KILN_HOST
    if (size)
        memset(memory.data, (int)rubbish, size);
#else
    assert_cuda(cudaMemsetAsync(memory.data, (int)rubbish, size, NULL));
#endif
    return (kiln_workspace){memory.data, size};
}

void mirror_draw_mask(kiln_mat mask, mask_pattern pattern)
{
    const int64_t blob = 20 + random_below(600);
    for (int64_t y = 0; y < mask.rows; y++) {
        for (int64_t x = 0; x < mask.cols * mask.channels; x++) {
            const bool in_blob = (x + 7 * y) / blob % 2 == 0;
            const bool set = pattern == MASK_FULL || (pattern == MASK_BLOBS && in_blob) ||
                             (pattern == MASK_RANDOM && random_below(2));
            const element byte = {set ? (uint64_t)1 << random_below(8) : 0};
            mirror_put(mask, y, x / mask.channels, (int)(x % mask.channels), byte);
        }
    }
}

kiln_mat scattered_view(int64_t rows, int64_t cols, int channels, kiln_type type)
{
    const int to_pitch = (int)(64 - cols * channels % 64);
    const int paddings[] = {0, to_pitch, to_pitch, 1 + 2 * random_below(9), random_below(40)};
    return arena_view(rows, cols, channels, type, random_below(35), paddings[random_below((int)COUNT(paddings))]);
}

kiln_batch scattered_batch(int64_t images, int64_t rows, int64_t cols, int channels, kiln_type type)
{
    const kiln_mat parent = scattered_view((rows + 1) * (images + 1), cols, channels, type);
    return kiln_batch_of(kiln_mat_roi(parent, 0, 0, cols, rows), images, (size_t)(rows + 1) * parent.step);
}
