/* The tests' matrices. All of one case's views lie in one block of device memory, between random guard bytes, and a
 * host mirror holds what that block should contain. Comparing the two whole shows any stray write. */
#ifndef ARENA_H
#define ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>
#include <kiln/memory.h>

#include "ops.h"

#ifdef KILN_HOST
#define ON_GPU 0
#else
#define ON_GPU 1
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array)) /* NOLINT(bugprone-sizeof-expression) */
#define assert_ok(call) require_ok(call, __FILE__, __LINE__)
#define assert_cuda(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")
#define assert_refused(call, argument, cause) assert_int_equal(call, 100 * (int)(argument) + (int)(cause))

static inline void require_ok(kiln_status status, const char *file, int line)
{
    if (status == KILN_OK)
        return;
    print_error("%s (status %d)\n", kiln_status_string(status), status);
    _fail(file, line);
    abort(); /* not reached, which cmocka doesn't tell the analyser */
}

/* Adds a file's tests to its program, as the group that the file's name gives: test_<group>.c. */
#define TEST_GROUP(...)                                           \
    __attribute__((constructor)) static void add_this_group(void) \
    {                                                             \
        static const struct CMUnitTest tests[] = {__VA_ARGS__};   \
        add_group(__FILE__, tests, COUNT(tests));                 \
    }

void add_group(const char *file, const struct CMUnitTest *tests, size_t count);

int arena_open(void **state);
int arena_close(void **state);

/* A seeded generator. KILN_TEST_SEED changes the seed. */
uint64_t random_bits(void);
int random_below(int limit);
double random_unit(void);

/* A number of up to this many bits, small as often as large. */
int64_t any_size(int bits);

/* Zero, a limit of some type, a tie in rounding, NaN or the like. */
double special_value(void);

/* Forgets all views, to start a case. */
void arena_reset(void);

/* A view of random elements, many of them equal or extreme. It starts `offset` elements past a multiple of 256 bytes,
 * and has `padding` elements between its rows. */
kiln_mat arena_view(int64_t rows, int64_t cols, int channels, kiln_type type, int offset, int padding);

/* A dense row that holds these values. */
kiln_mat arena_values(kiln_type type, int channels, const double *values, size_t count);
#define ARENA_ROW(type, channels, ...) \
    arena_values(type, channels, (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__})))

/* The same view in the mirror. */
kiln_mat mirror_of(kiln_mat view);
void mirror_put(kiln_mat view, int64_t y, int64_t x, int channel, element value);
void mirror_fill(kiln_mat view, double value);

/* Copies the mirror to the device. */
void arena_upload(void);

/* Waits for the default stream, and copies the device's block to the host, where downloaded() finds a view. */
void arena_download(void);
kiln_mat downloaded(kiln_mat view);

/* Both at once. */
kiln_mat device_copy_of(kiln_mat view);

/* Keeps a copy of the mirror, until the next call. */
void mirror_save(void);
kiln_mat saved_copy_of(kiln_mat view);

/* Waits for the default stream, and fails the test if the device differs from the mirror anywhere. */
void arena_verify(const char *what);

/* The same, when this row of bytes is all that has changed. */
void expect_bytes(kiln_mat dst, const uint8_t *bytes);

/* Fails unless a view of the mirror holds these values, row by row. */
void assert_values(kiln_mat view, const double *values, size_t count);
#define VALUES(...) (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__}))

double mirror_value(kiln_mat view, int64_t y, int64_t x);
void mirror_set(kiln_mat view, int64_t y, int64_t x, double value);

/* Takes over a view's contents from the device, where the reference can't know its bits. */
void mirror_adopt(kiln_mat view);

/* Exactly `size` bytes of rubbish on the device, until the next call. */
kiln_workspace dirty_workspace(size_t size);

typedef enum { MASK_BLOBS, MASK_RANDOM, MASK_ZERO, MASK_FULL, MASK_PATTERNS } mask_pattern;
void mirror_draw_mask(kiln_mat mask, mask_pattern pattern);

/* A view with a random offset and padding. */
kiln_mat scattered_view(int64_t rows, int64_t cols, int channels, kiln_type type);

/* The images lie below each other in one scattered view, with a row between. */
kiln_batch scattered_batch(int64_t images, int64_t rows, int64_t cols, int channels, kiln_type type);

/* Scattered operands, or dense and aligned ones, with random parameters that the operation accepts. `rows` and `cols`
 * are the destination's. */
op_args arena_operands(const op_traits *op, int64_t rows, int64_t cols, int channels, bool scattered);

/* Does to the mirror what the operation should have done to the device. Where more than one value is right, the
 * mirror takes the device's if that is one of them. */
void mirror_apply(const op_traits *op, const op_args *args);
void mirror_apply_to_images(const op_traits *op, const op_args *args, int64_t images);

/* Uploads, runs the operation, and verifies it against the reference. */
void expect_reference(const op_entry *op, const op_args *args);

#endif
