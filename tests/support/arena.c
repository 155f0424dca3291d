#include "arena.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { CAPACITY = 96 << 20, GUARD = 64, ALIGNMENT = 256 };

static kiln_mat device;
static char *base, *mirror, *scratch;
static size_t used;
static uint64_t generator;

int arena_open(void **state)
{
    (void)state;
    const char *seed = getenv("KILN_TEST_SEED");
    generator = seed ? strtoull(seed, NULL, 0) : 1;
    mirror = malloc(CAPACITY);
    scratch = malloc(CAPACITY);
    if (!mirror || !scratch || kiln_mat_alloc(&device, 1, CAPACITY + ALIGNMENT, 1, KILN_UCHAR))
        return -1;
    base = (char *)device.data + (0 - (uintptr_t)device.data) % ALIGNMENT;
    return 0;
}

int arena_close(void **state)
{
    (void)state;
    free(mirror);
    free(scratch);
    return kiln_mat_free(&device);
}

uint64_t random_bits(void)
{
    generator = generator * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (generator ^ generator >> 32) * 0xD6E8FEB86659FD93U;
    return mixed ^ mixed >> 32;
}

int random_below(int limit)
{
    return (int)(random_bits() % (uint64_t)limit);
}

int64_t any_size(int bits)
{
    return (int64_t)(random_bits() >> (63 - random_below(bits)));
}

static double special_value(void)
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

kiln_mat mirror_of(kiln_mat view)
{
    if (view.data)
        view.data = mirror + ((char *)view.data - base);
    return view;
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

void arena_verify(const char *what)
{
    assert_ok(kiln_download(used_part(base), used_part(scratch), NULL));
    assert_ok(kiln_synchronize(NULL));
    if (memcmp(mirror, scratch, used) == 0)
        return;
    size_t at = 0;
    while (mirror[at] == scratch[at])
        at++;
    fail_msg("%s: byte %zu of the arena is 0x%02X, not 0x%02X", what, at, scratch[at] & 255, mirror[at] & 255);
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

kiln_scalar random_scalar(const op_traits *op, int channels)
{
    kiln_scalar scalar;
    for (int i = 0; i < 4; i++) {
        double value = random_below(2) ? special_value() : (random_below(1200) - 400) / 2.0;
        if (is_bitwise(op->kind) && op->type < KILN_FLOAT)
            value = isfinite(value) && random_below(2) ? floor(value) : (double)(random_bits() >> 24);
        scalar.v[i] = channels > 4 && i > 0 ? scalar.v[0] : value;
    }
    return scalar;
}

static kiln_mat operand(int64_t rows, int64_t cols, int channels, kiln_type type, bool scattered)
{
    if (!scattered)
        return arena_view(rows, cols, channels, type, 0, 0);
    const int to_pitch = (int)(64 - cols * channels % 64);
    const int paddings[] = {0, to_pitch, to_pitch, 1 + 2 * random_below(9), random_below(40)};
    return arena_view(rows, cols, channels, type, random_below(35), paddings[random_below((int)COUNT(paddings))]);
}

op_args arena_operands(const op_traits *op, int64_t rows, int64_t cols, int channels, bool scattered)
{
    op_args args = {.scalar = random_scalar(op, channels)};
    arena_reset();
    if (op->kind == TRANSPOSE)
        args.a = operand(cols, rows, channels, op->type, scattered);
    else if (op->sources > 0)
        args.a = operand(rows, cols, channels, op->type, scattered);
    if (op->sources > 1)
        args.b = operand(rows, cols, channels, op->type, scattered);
    args.dst = operand(rows, cols, channels, result_type(op), scattered);
    if (op->has_mask) {
        args.mask = operand(rows, cols, 1, KILN_UCHAR, scattered);
        mirror_draw_mask(args.mask, MASK_RANDOM);
    }
    return args;
}

void mirror_apply(const op_traits *op, const op_args *args)
{
    op_args before = *args; /* reads come from a copy, so that the destination may be any of them */
    memcpy(scratch, mirror, used);
    kiln_mat *reads[] = {&before.a, &before.b, &before.mask};
    for (size_t i = 0; i < COUNT(reads); i++)
        if (reads[i]->data)
            reads[i]->data = scratch + ((char *)reads[i]->data - base);

    element result;
    for (int64_t y = 0; y < args->dst.rows; y++)
        for (int64_t x = 0; x < args->dst.cols; x++)
            for (int channel = 0; channel < args->dst.channels; channel++)
                if (reference_element(op, &before, y, x, channel, &result))
                    mirror_put(args->dst, y, x, channel, result);
}

void expect_reference(const op_entry *op, const op_args *args)
{
    const kiln_mat *dst = &args->dst;
    char what[160];
    (void)snprintf(what, sizeof what, "%s_%s into %lld rows of %lld x %d at byte %td, step %zu", op->name,
                   op->type_name, (long long)dst->rows, (long long)dst->cols, dst->channels, (char *)dst->data - base,
                   dst->step);
    arena_upload();
    assert_ok(op->run(args));
    mirror_apply(&op->traits, args);
    arena_verify(what);
}
