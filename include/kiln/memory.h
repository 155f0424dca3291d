/* Optional conveniences: allocate, free, upload, download and synchronise. Launchers take any device memory, however it
 * was allocated. A plain C file needs CUDA's include folder for this header, or -DKILN_HOST. */
#ifndef KILN_IMPL_MEMORY_H
#define KILN_IMPL_MEMORY_H

#include "backend/memory.h"
#include "core/check.h"

/* "CUDA" or "host". */
KILN_IMPL_HOST const char *kiln_backend_name(void)
{
    return KILN_IMPL_BACKEND_NAME;
}

/* Allocates a dense matrix on the current device, without initialising it. A failure leaves *m as it was. */
KILN_IMPL_STATIC_API kiln_status kiln_mat_alloc(kiln_mat *m, int64_t rows, int64_t cols, int channels, kiln_type type)
{
    kiln_mat made = kiln_mat_wrap(NULL, rows, cols, channels, type, 0);
    const kiln_cause cause = m ? kiln_impl_check_shape(&made, type) : KILN_NULL_DATA;
    if (cause)
        return kiln_impl_refusal(KILN_ARG_DST, cause);
    const size_t bytes = (size_t)rows * made.step;
    if (bytes) {
        const int error = kiln_impl_allocate(&made.data, bytes);
        if (error)
            return error == KILN_IMPL_EXHAUSTED ? kiln_impl_refusal(KILN_ARG_DST, KILN_NO_MEMORY)
                                                : kiln_impl_from_cuda(error);
    }
    *m = made;
    return KILN_OK;
}

/* Frees a matrix from kiln_mat_alloc, and leaves it empty. Freeing it again does nothing. */
KILN_IMPL_HOST kiln_status kiln_mat_free(kiln_mat *m)
{
    if (!m)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_NULL_DATA);
    const int error = m->data ? kiln_impl_release(m->data) : 0;
    m->data = NULL;
    m->rows = m->cols = 0;
    return kiln_impl_from_cuda(error);
}

KILN_IMPL_HOST kiln_status kiln_impl_transfer(const kiln_mat *src, const kiln_mat *dst, kiln_stream stream)
{
    const kiln_type type = dst->type == KILN_UCHAR ? kiln_impl_read_as(src->type) : src->type;
    kiln_impl_call call;
    kiln_impl_begin_call(&call, stream);
    kiln_impl_add_source(&call, kiln_batch_of(*src, 1, 0));
    kiln_impl_add_destination(&call, kiln_batch_of(*dst, 1, 0));
    call.src[0].in_place = true;
    kiln_impl_check_anywhere(&call, call.src, type);
    kiln_impl_check_anywhere(&call, call.dst, type);
    kiln_impl_check_size(&call, call.dst, 1, src->rows, src->cols, src->channels);
    if (kiln_impl_check_overlaps(&call) || kiln_impl_is_empty(src) || src->data == dst->data)
        return call.status;
    const size_t joined = kiln_impl_is_dense(call.src) && kiln_impl_is_dense(call.dst) ? (size_t)src->rows : 1;
    return kiln_impl_from_cuda(kiln_impl_copy_rows(dst->data, dst->step, src->data, src->step,
                                                   kiln_impl_row_bytes(src) * joined, (size_t)src->rows / joined,
                                                   stream));
}

/* These copy between views of one size and type, in the stream's order. Keep the host memory as it is, and read a
 * download, only after kiln_synchronize. */
KILN_IMPL_STATIC_API kiln_status kiln_upload(kiln_mat host, kiln_mat device, kiln_stream stream)
{
    return kiln_impl_transfer(&host, &device, stream);
}

KILN_IMPL_STATIC_API kiln_status kiln_download(kiln_mat device, kiln_mat host, kiln_stream stream)
{
    return kiln_impl_transfer(&device, &host, stream);
}

/* Waits for all that is in the stream. */
KILN_IMPL_STATIC_API kiln_status kiln_synchronize(kiln_stream stream)
{
    return kiln_impl_from_cuda(kiln_impl_wait(stream));
}

#endif
