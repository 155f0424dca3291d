/* Lists the places of the elements that aren't zero, in row-major order, and reads the source only once.
 *
 * Each row is cut into the aligned vectors that hold it, and each warp has a span of all those. A first launch leaves a
 * bit for each element in the workspace, and each warp's and block's count. In a second, a warp adds up the counts
 * before its own, and turns its bits into places. */
#ifndef KILN_IMPL_ENGINE_REDUCE_FIND_H
#define KILN_IMPL_ENGINE_REDUCE_FIND_H

#include "bind.h"
#if KILN_IMPL_DEVICE_PASS
#include "../../block/warp_scan.h"
#endif

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): places in shared memory, and among the counts */

/* The workspace has a count for each block and then for each warp, and 16 bits for each vector. In shared memory, each
 * warp's list of 16-bit numbers follows the block's count. */
enum {
    KILN_IMPL_FIND_WARPS = (int)KILN_IMPL_FIND_THREADS / KILN_IMPL_WARP_SIZE,
    KILN_IMPL_FIND_COUNT_BYTES = 4 * (int)KILN_IMPL_FIND_BLOCKS * (1 + KILN_IMPL_FIND_WARPS),
    KILN_IMPL_FIND_ROUND = (int)KILN_IMPL_FIND_DEPTH * KILN_IMPL_WARP_SIZE,
    KILN_IMPL_FIND_LIST_BYTES = 2 * 32 * KILN_IMPL_WARP_SIZE
};

typedef struct {
    kiln_impl_operand src;
    kiln_impl_operand places;
    char *count;
    char *workspace;
    int64_t bytes;             /* in a row */
    kiln_impl_divisor vectors; /* that hold one, in any phase */
    uint32_t all_vectors;
    uint32_t span; /* vectors for each warp, in whole rounds */
    uint32_t blocks;
    uint32_t capacity; /* of the list */
} kiln_impl_find_job;

/* clang-format off */
#define KILN_IMPL_BIND_FIND(stamp, name, type, to, form, batched, function, option)                                       \
    KILN_IMPL_KERNEL(name##_mark, KILN_IMPL_FIND_THREADS, 0, kiln_impl_find_job,                                          \
                     kiln_impl_mark_nonzeros(job, KILN_IMPL_TYPE##type))                                                  \
    KILN_IMPL_KERNEL(name, KILN_IMPL_FIND_THREADS, 0, kiln_impl_find_job,                                                 \
                     kiln_impl_list_nonzeros(job, KILN_IMPL_TYPE##type))                                                  \
    KILN_IMPL_LAUNCHER(stamp, return kiln_impl_launch_find(&call, name##_mark_entry, name##_entry, KILN_IMPL_TYPE##type)) \
    KILN_IMPL_SIZER(stamp, return kiln_impl_find_size(&call.src[0].mat, KILN_IMPL_TYPE##type))
/* clang-format on */

#if KILN_IMPL_DEVICE_PASS
/* Bit k says whether element k of a vector isn't zero. NaN isn't, and -0 is. */
KILN_IMPL_DEVICE uint32_t kiln_impl_nonzero_bits(const uint32_t *words, kiln_type type)
{
    const int size = (int)kiln_type_size(type);
    uint32_t bits = 0;
    KILN_IMPL_UNROLL
    for (int w = 0; size == 1 && w < 4; w++) /* the product gathers four top bits */
        bits |= kiln_impl_nonzero_bytes(words[w]) * 0x204081U >> 28 << 4 * w;
    KILN_IMPL_UNROLL
    for (int k = 0; size > 1 && k < KILN_IMPL_VECTOR / size; k++)
        bits |= kiln_impl_equal(kiln_impl_number_in(words, k, type), kiln_impl_integer(0, 1)) ? 0 : 1U << k;
    return bits;
}

/* Gives vector n's row, and returns its offset in that, which is negative for a first one out of phase. */
KILN_IMPL_DEVICE int64_t kiln_impl_locate_vector(const kiln_impl_find_job *job, uint32_t n, uint32_t *row)
{
    *row = kiln_impl_divide(n, &job->vectors);
    const uint32_t phase = ((uint32_t)(uintptr_t)job->src.data + *row * (uint32_t)job->src.step) % KILN_IMPL_VECTOR;
    return (int64_t)(n - *row * job->vectors.value) * KILN_IMPL_VECTOR - phase;
}

/* What is outside the view stays zero. */
KILN_IMPL_DEVICE void kiln_impl_load_vector(const kiln_impl_find_job *job, uint32_t *words, uint32_t n, int size)
{
    uint32_t row = 0;
    const int64_t at = kiln_impl_locate_vector(job, n, &row);
    const char *from = kiln_impl_byte_at(&job->src, row, at);
    if (n < job->all_vectors && at >= 0 && at + KILN_IMPL_VECTOR <= job->bytes) {
        kiln_impl_load(words, from, KILN_IMPL_VECTOR);
    } else if (n < job->all_vectors) {
        const int first = at < 0 ? (int)-at : 0, end = (int)kiln_impl_min(job->bytes - at, KILN_IMPL_VECTOR);
        KILN_IMPL_UNROLL
        for (int k = 0; k < KILN_IMPL_VECTOR / size; k++)
            if (k * size >= first && k * size < end)
                kiln_impl_load_piece(words, from, k, size);
    }
}

/* The sum of all the block's threads' counts. */
KILN_IMPL_DEVICE uint32_t kiln_impl_block_count(uint32_t count)
{
    uint32_t total = 0;
    if (kiln_impl_thread() == 0)
        kiln_impl_store_shared(kiln_impl_shared(), &total, 4);
    kiln_impl_sync_block();
    count = kiln_impl_warp_sum(count);
    if (kiln_impl_thread() % KILN_IMPL_WARP_SIZE == 0)
        kiln_impl_add_shared(kiln_impl_shared(), count);
    kiln_impl_sync_block();
    kiln_impl_load_shared(&total, kiln_impl_shared(), 4);
    return total;
}

KILN_IMPL_DEVICE char *kiln_impl_warp_count_at(const kiln_impl_find_job *job, uint32_t warp)
{
    return job->workspace + 4 * (KILN_IMPL_FIND_BLOCKS + kiln_impl_block() * KILN_IMPL_FIND_WARPS + warp);
}

/* The warp's first vector, and in `end` the one after its last. */
KILN_IMPL_DEVICE uint32_t kiln_impl_warp_span(const kiln_impl_find_job *job, uint32_t *end)
{
    const uint32_t start =
        (kiln_impl_block() * KILN_IMPL_FIND_WARPS + kiln_impl_thread() / KILN_IMPL_WARP_SIZE) * job->span;
    *end = (uint32_t)kiln_impl_min(start + job->span, job->all_vectors);
    return start;
}

KILN_IMPL_DEVICE char *kiln_impl_marks_at(const kiln_impl_find_job *job, uint32_t vector)
{
    return job->workspace + KILN_IMPL_FIND_COUNT_BYTES + 2 * (size_t)vector;
}

KILN_IMPL_DEVICE void kiln_impl_mark_nonzeros(const kiln_impl_find_job *job, kiln_type type)
{
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
    uint32_t count = 0, end = 0;
    kiln_impl_await_stream();
    KILN_IMPL_NO_UNROLL
    for (uint32_t first = kiln_impl_warp_span(job, &end); first < end; first += KILN_IMPL_FIND_ROUND) {
        uint32_t words[KILN_IMPL_FIND_DEPTH][4] = {{0}};
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < KILN_IMPL_FIND_DEPTH; d++)
            kiln_impl_load_vector(job, words[d], first + d * KILN_IMPL_WARP_SIZE + lane, (int)kiln_type_size(type));
        KILN_IMPL_UNROLL
        for (uint32_t d = 0; d < KILN_IMPL_FIND_DEPTH; d++) {
            const uint32_t bits = kiln_impl_nonzero_bits(words[d], type);
            kiln_impl_store(kiln_impl_marks_at(job, first + d * KILN_IMPL_WARP_SIZE + lane), &bits, 2);
            count += kiln_impl_count_bits(bits);
        }
    }
    const uint32_t own = kiln_impl_warp_sum(count), total = kiln_impl_block_count(count);
    if (lane == 0)
        kiln_impl_store_word(kiln_impl_warp_count_at(job, kiln_impl_thread() / KILN_IMPL_WARP_SIZE), own);
    if (kiln_impl_thread() == 0)
        kiln_impl_store_word(job->workspace + 4 * kiln_impl_block(), total);
}

/* Each lane has the bits of two vectors, counted from `first`. They pass through a list in shared memory, so that
 * neighbouring lanes write neighbouring places. Returns how many they are. */
KILN_IMPL_DEVICE uint32_t kiln_impl_write_places(const kiln_impl_find_job *job, uint32_t bits, uint32_t first,
                                                 uint32_t before, int size)
{
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE;
    char *list = kiln_impl_shared() + (4 + kiln_impl_thread() / KILN_IMPL_WARP_SIZE * KILN_IMPL_FIND_LIST_BYTES);
    const kiln_impl_total own = {kiln_impl_count_bits(bits), 0};
    const uint32_t through = kiln_impl_total_through(own, 1, KILN_INT).i;
    const uint32_t count = kiln_impl_shuffle(through, KILN_IMPL_WARP_SIZE - 1);
    KILN_IMPL_NO_UNROLL
    for (uint32_t i = through - own.i; bits; bits &= bits - 1, i++) {
        const uint32_t number = 32 * lane + kiln_impl_lowest_bit(bits);
        kiln_impl_store_shared(list + 2 * i, &number, 2);
    }
    kiln_impl_sync_warp();
    KILN_IMPL_UNROLL_4
    for (uint32_t i = lane; i < count && before + i < job->capacity; i += KILN_IMPL_WARP_SIZE) {
        uint32_t number = 0, place[2];
        kiln_impl_load_shared(&number, list + 2 * i, 2);
        place[0] = (uint32_t)(kiln_impl_locate_vector(job, first + number / 16, &place[1]) / size) + number % 16;
        char *to = kiln_impl_byte_at(&job->places, before + i, 0);
        if ((uintptr_t)to % 8 == 0)
            kiln_impl_store(to, place, 8);
        else
            kiln_impl_store_pieces(to, place, 8, 4);
    }
    kiln_impl_sync_warp();
    return count;
}

KILN_IMPL_DEVICE void kiln_impl_list_nonzeros(const kiln_impl_find_job *job, kiln_type type)
{
    const uint32_t lane = kiln_impl_thread() % KILN_IMPL_WARP_SIZE, warp = kiln_impl_thread() / KILN_IMPL_WARP_SIZE;
    uint32_t before = 0, end = 0, first = kiln_impl_warp_span(job, &end);
    kiln_impl_await_stream();
    const uint32_t counts =
        job->all_vectors > 0 && lane <= warp ? kiln_impl_load_word(kiln_impl_warp_count_at(job, lane)) : 0;
    uint32_t bits = first < end ? kiln_impl_load_word(kiln_impl_marks_at(job, first + 2 * lane)) : 0;
    KILN_IMPL_UNROLL_4
    for (uint32_t block = kiln_impl_thread(); block < kiln_impl_block(); block += KILN_IMPL_FIND_THREADS)
        before += kiln_impl_load_word(job->workspace + 4 * block);
    const uint32_t through = kiln_impl_block_count(before) + kiln_impl_warp_sum(counts);
    if (kiln_impl_block() + 1 == job->blocks && kiln_impl_thread() + 1 == KILN_IMPL_FIND_THREADS)
        kiln_impl_store_word(job->count, through);
    KILN_IMPL_NO_UNROLL
    for (before = through - kiln_impl_shuffle(counts, warp); before < through && before < job->capacity;) {
        const uint32_t next = first + 2 * KILN_IMPL_WARP_SIZE;
        const uint32_t coming = next < end ? kiln_impl_load_word(kiln_impl_marks_at(job, next + 2 * lane)) : 0;
        if (kiln_impl_warp_any(bits != 0))
            before += kiln_impl_write_places(job, bits, first, before, (int)kiln_type_size(type));
        first = next;
        bits = coming;
    }
}
#endif

#if KILN_IMPL_HOST_PASS
/* The most vectors in any phase; or 0 where there are no elements, or more than an int counts of those or of these. */
KILN_IMPL_HOST int64_t kiln_impl_most_vectors(const kiln_mat *src, kiln_type type)
{
    if (src->rows <= 0 || src->cols <= 0 || src->rows > INT32_MAX / src->cols)
        return 0;
    const int64_t size = (int64_t)kiln_type_size(type);
    const int64_t vectors =
        src->rows * kiln_impl_divide_up((src->cols - 1) * size + KILN_IMPL_VECTOR, KILN_IMPL_VECTOR);
    return vectors <= INT32_MAX ? vectors : 0;
}

KILN_IMPL_HOST size_t kiln_impl_find_size(const kiln_mat *src, kiln_type type)
{
    const int64_t vectors = kiln_impl_round_up(kiln_impl_most_vectors(src, type), KILN_IMPL_FIND_ROUND);
    return vectors ? (size_t)(KILN_IMPL_FIND_COUNT_BYTES + 2 * vectors) : 0;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_find(kiln_impl_call *call, kiln_impl_kernel *mark,
                                                        kiln_impl_kernel *list, kiln_type type)
{
    const kiln_mat *src = &call->src[0].mat;
    const size_t needed = kiln_impl_find_size(src, type);
    kiln_impl_check(call, call->src, type);
    kiln_impl_refuse_if(call, src->channels > 1, KILN_ARG_SRC, KILN_TOO_MANY_CHANNELS);
    kiln_impl_refuse_if(call, !needed && !kiln_impl_is_empty(src), KILN_ARG_SRC, KILN_TOO_LARGE);
    kiln_impl_check_matrix(call, call->dst, KILN_INT, call->dst[0].mat.rows, 2, 1);
    kiln_impl_check_matrix(call, &call->dst[1], KILN_INT, 1, 1, 1);
    kiln_impl_check_workspace(call, needed);
    if (kiln_impl_check_overlaps(call))
        return call->status;

    kiln_impl_find_job job;
    const int phase = kiln_impl_worst_phase((const char *)src->data, src->rows > 1 ? src->step : 0, KILN_IMPL_VECTOR);
    job.src = kiln_impl_operand_of(call->src);
    job.places = kiln_impl_operand_of(call->dst);
    job.count = (char *)call->dst[1].mat.data;
    job.workspace = (char *)call->workspace.data;
    job.bytes = (int64_t)kiln_impl_row_bytes(src);
    job.vectors = kiln_impl_divisor_of(needed ? kiln_impl_divide_up(phase + job.bytes, KILN_IMPL_VECTOR) : 1);
    job.all_vectors = needed ? (uint32_t)src->rows * job.vectors.value : 0;
    const int64_t share = kiln_impl_divide_up(job.all_vectors, (int)KILN_IMPL_FIND_BLOCKS * KILN_IMPL_FIND_WARPS);
    job.span = (uint32_t)kiln_impl_round_up(kiln_impl_max(share, 1), KILN_IMPL_FIND_ROUND);
    job.blocks = (uint32_t)kiln_impl_max(kiln_impl_divide_up(job.all_vectors, job.span * KILN_IMPL_FIND_WARPS), 1);
    job.capacity = (uint32_t)kiln_impl_min(call->dst[0].mat.rows, INT32_MAX);
    if (needed)
        kiln_impl_launch_kernel(call, mark, &job, job.blocks, 1, KILN_IMPL_FIND_THREADS, 4);
    return kiln_impl_launch_kernel(call, list, &job, job.blocks, 1, KILN_IMPL_FIND_THREADS,
                                   4 + (int)KILN_IMPL_FIND_WARPS * KILN_IMPL_FIND_LIST_BYTES);
}
#endif

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
