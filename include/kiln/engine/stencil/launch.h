/* The stencil engine's host side: what built-in filters share to check their images, size their tiles and launch. */
#ifndef KILN_IMPL_ENGINE_STENCIL_LAUNCH_H
#define KILN_IMPL_ENGINE_STENCIL_LAUNCH_H

#include <float.h>

#include "../../core/launch.h"
#include "window.h"

typedef struct {
    int32_t width;
    int32_t rows;
} kiln_impl_tile_size;

typedef struct kiln_impl_stencil_plan kiln_impl_stencil_plan;

/* Places the parts of shared memory in a job that has its window, channels and rows. It sets the tile's width from the
 * one that it is offered, and returns the bytes in all. */
typedef int32_t kiln_impl_lay_out_fn(const kiln_impl_stencil_plan *plan, int32_t width);

typedef enum { KILN_IMPL_AT_ELEMENTS, KILN_IMPL_AT_PIXELS, KILN_IMPL_AT_ORIGIN } kiln_impl_tile_start;

struct kiln_impl_stencil_plan {
    kiln_impl_kernel *kernel;
    kiln_impl_stencil_job *job;
    kiln_impl_operand *second; /* the job's second destination, or null */
    const kiln_impl_window_args *window;
    kiln_impl_lay_out_fn *lay_out;
    kiln_impl_filter filter;
    uint32_t threads;
    kiln_impl_tile_size wanted;
    kiln_impl_tile_size least;
    kiln_impl_tile_start start; /* where the first tile may start */
    int32_t spare_rows;         /* that a kernel reads below the halo */
    int32_t blocks;             /* that a multiprocessor holds, where tiles may grow by their least rows; otherwise 0 */
    bool repeats_last;          /* a reflect_101 border mirrors the last row and column as reflect does */
};

KILN_IMPL_HOST int32_t kiln_impl_whole_vectors(int32_t bytes)
{
    return (bytes + KILN_IMPL_VECTOR - 1) & -KILN_IMPL_VECTOR;
}

KILN_IMPL_HOST int32_t kiln_impl_elements_in_words(int32_t words, kiln_type type)
{
    return words * kiln_impl_lanes_bytes(type) / (int32_t)kiln_type_size(type);
}

/* The source's patch, with a halo of `before` and `after` bytes and a word more, and then the results. */
KILN_IMPL_SHARED_HOST int32_t kiln_impl_place_patches(const kiln_impl_stencil_plan *plan, int32_t before, int32_t after,
                                                      int32_t rows)
{
    kiln_impl_stencil_job *job = plan->job;
    job->margin = kiln_impl_whole_vectors(before + 4);
    const int32_t pitch =
        job->margin + kiln_impl_whole_vectors(job->width * (int32_t)kiln_type_size(plan->filter.from) + after + 4);
    job->vectors = kiln_impl_divisor_of(pitch / KILN_IMPL_VECTOR);
    job->results = pitch * rows;
    job->results_pitch = kiln_impl_whole_vectors(job->width * (int32_t)kiln_type_size(plan->filter.to));
    job->extra = job->results + (plan->second ? 2 : 1) * job->rows * job->results_pitch + KILN_IMPL_VECTOR;
    return job->extra;
}

/* Bytes in a pixel of the source's patch. */
KILN_IMPL_HOST int32_t kiln_impl_patch_pixel(const kiln_impl_stencil_plan *plan)
{
    return (int32_t)(plan->job->src.channels.count.value * kiln_type_size(plan->filter.from));
}

/* The usual kiln_impl_lay_out_fn. */
KILN_IMPL_HOST int32_t kiln_impl_lay_out_patches(const kiln_impl_stencil_plan *plan, int32_t width)
{
    kiln_impl_stencil_job *job = plan->job;
    const int32_t halo = job->window_width / 2 * kiln_impl_patch_pixel(plan);
    job->width = width;
    return kiln_impl_place_patches(plan, halo, halo, job->rows + job->window_height - 1 + plan->spare_rows);
}

/* A plan with the usual layout, in which a tile has at least a vector of elements and one run of rows. */
KILN_IMPL_SHARED_HOST kiln_impl_stencil_plan kiln_impl_plan_stencil(kiln_impl_kernel *kernel,
                                                                    kiln_impl_stencil_job *job,
                                                                    const kiln_impl_window_args *window,
                                                                    kiln_impl_filter f, uint32_t threads, int32_t width,
                                                                    int32_t rows)
{
    const kiln_impl_stencil_plan plan = {kernel,
                                         job,
                                         NULL,
                                         window,
                                         kiln_impl_lay_out_patches,
                                         f,
                                         threads,
                                         {width, rows},
                                         {KILN_IMPL_VECTOR, kiln_impl_min_int(rows, KILN_IMPL_SHORT_RUN)},
                                         KILN_IMPL_AT_ELEMENTS,
                                         0,
                                         0,
                                         false};
    job->window_width = (int16_t)window->width;
    job->window_height = (int16_t)window->height;
    return plan;
}

/* Halves a tile of up to `rows` until it fits shared memory, on the side that its halo adds less to. Returns its
 * bytes, or 0 if even the least is too large. */
KILN_IMPL_SHARED_HOST int32_t kiln_impl_fit_stencil(const kiln_impl_stencil_plan *plan, int channels, int32_t rows)
{
    kiln_impl_stencil_job *job = plan->job;
    job->src.channels.count = kiln_impl_divisor_of(channels);
    job->rows = rows;
    for (int32_t width = plan->wanted.width;;) {
        const int32_t bytes = plan->lay_out(plan, width);
        const bool narrower = width > plan->least.width, shorter = job->rows > plan->least.rows;
        if (bytes <= KILN_IMPL_MOST_SHARED)
            return bytes;
        if (job->rows > plan->wanted.rows)
            job->rows = plan->wanted.rows;
        else if (shorter && (!narrower || job->rows * job->window_width * channels >= job->width * job->window_height))
            job->rows /= 2;
        else if (narrower)
            width /= 2;
        else
            return 0;
    }
}

/* Whether a kernel can take a source's channels four at a time. */
KILN_IMPL_HOST bool kiln_impl_stencil_fits(const kiln_impl_stencil_plan *plan, const kiln_impl_view *src)
{
    return kiln_impl_fit_stencil(plan, kiln_impl_min_int(src->mat.channels, 4), plan->least.rows) != 0;
}

/* Up to `rows`, but no fewer than `least`, so that a small image still fills the card. */
KILN_IMPL_SHARED_HOST int32_t kiln_impl_rows_to_share(kiln_impl_call *call, const kiln_impl_view *dst, int64_t across,
                                                      int32_t rows, int32_t least)
{
    const double wanted = (double)KILN_IMPL_STENCIL_FILL * kiln_impl_device_facts(call).multiprocessors;
    while (rows > least && (rows / 2 >= dst->mat.rows ||
                            (double)(across * kiln_impl_divide_up(dst->mat.rows, rows)) * (double)dst->images < wanted))
        rows /= 2;
    return rows;
}

/* The rows of a tile. A few tiles more than the card holds would run on their own at the end, so they grow a little if
 * that avoids it. */
KILN_IMPL_HOST int32_t kiln_impl_stencil_rows(kiln_impl_call *call, const kiln_impl_stencil_plan *plan,
                                              const kiln_impl_view *dst, int64_t across)
{
    const int32_t rows = plan->job->rows, grown = rows + plan->least.rows;
    const int64_t wave = plan->blocks * (int64_t)kiln_impl_device_facts(call).multiprocessors / across / dst->images;
    if (rows == plan->wanted.rows && dst->mat.rows > wave * rows && dst->mat.rows <= wave * grown)
        return grown;
    return kiln_impl_rows_to_share(call, dst, across, rows, plan->least.rows);
}

/* Items before the row at which the first tile starts, a multiple of `multiple`, so that tiles start at the
 * destination's sectors, and if possible at the source's vectors. */
KILN_IMPL_SHARED_HOST int32_t kiln_impl_stencil_lead(const kiln_mat *src, size_t src_item, const kiln_mat *dst,
                                                     size_t dst_item, int32_t multiple, int32_t width)
{
    int32_t found = -1;
    for (int32_t lead = 0; lead < width && lead < KILN_IMPL_SECTOR * multiple && dst->step % KILN_IMPL_VECTOR == 0;
         lead += multiple) {
        if (((uintptr_t)dst->data - (size_t)lead * dst_item) % KILN_IMPL_SECTOR)
            continue;
        if (((uintptr_t)src->data - (size_t)lead * src_item) % KILN_IMPL_VECTOR == 0)
            return lead;
        found = found < 0 ? lead : found;
    }
    return kiln_impl_max_int(found, 0);
}

/* Everything but the view and the channels' count. `first` is the launch's first channel. */
KILN_IMPL_SHARED_HOST void kiln_impl_set_border(kiln_impl_bordered *source, const kiln_mat *m,
                                                const kiln_border *border, int first)
{
    const uint64_t mask = kiln_type_size(m->type) < 8 ? ((uint64_t)1 << 8 * kiln_type_size(m->type)) - 1 : UINT64_MAX;
    source->x = kiln_impl_fold_of(border->mode, (int32_t)m->cols);
    source->y = kiln_impl_fold_of(border->mode, (int32_t)m->rows);
    source->channels.pixel_bytes = (int32_t)kiln_impl_pixel_bytes(m);
    source->constant = border->mode == KILN_BORDER_CONSTANT;
    memset(source->value, 0, sizeof source->value);
    for (int c = 0; source->constant && c < 4; c++)
        source->value[c] = kiln_impl_element_bits(border->value.v[(first + c) % 4], kiln_impl_read_as(m->type)) & mask;
}

KILN_IMPL_HOST void kiln_impl_check_border(kiln_impl_call *call, const kiln_border *border, int channels)
{
    kiln_impl_refuse_if(call, (unsigned)border->mode > KILN_BORDER_REFLECT_101, KILN_ARG_BORDER, KILN_BAD_VALUE);
    if (border->mode == KILN_BORDER_CONSTANT)
        kiln_impl_check_scalar(call, &border->value, channels);
}

/* Checks the source, and destinations of `rows` and `cols`. */
KILN_IMPL_SHARED_HOST void kiln_impl_check_filtered(kiln_impl_call *call, const kiln_impl_window_args *window,
                                                    kiln_impl_filter f, int64_t rows, int64_t cols)
{
    const kiln_impl_view *src = call->src;
    kiln_impl_check(call, src, f.from);
    kiln_impl_check_sides(call, src);
    for (int d = 0; d < call->destinations; d++) {
        kiln_impl_check(call, call->dst + d, f.to);
        kiln_impl_check_size(call, call->dst + d, src->images, rows, cols, src->mat.channels);
        kiln_impl_check_sides(call, call->dst + d);
    }
    kiln_impl_check_border(call, &window->border, src->mat.channels);
}

/* All the checks of a filter that keeps the size. Returns whether there is anything to launch. */
KILN_IMPL_HOST bool kiln_impl_check_stencil(kiln_impl_call *call, const kiln_impl_window_args *window,
                                            kiln_impl_filter f)
{
    kiln_impl_check_filtered(call, window, f, call->src[0].mat.rows, call->src[0].mat.cols);
    return !kiln_impl_check_overlaps(call) && kiln_impl_has_elements(call->src);
}

/* Stores weight n in the sum type, which must hold it. Zero has no sign, so that a kernel can test its bits. */
KILN_IMPL_SHARED_HOST void kiln_impl_put_weight(kiln_impl_call *call, kiln_impl_stencil_job *job, uint32_t *words,
                                                int n, double weight, kiln_impl_filter f)
{
    const kiln_type type = kiln_impl_sum_type(f);
    const size_t size = kiln_type_size(type);
    kiln_impl_refuse_if(call, !(fabs(weight) <= (type == KILN_FLOAT ? (double)FLT_MAX : DBL_MAX)), KILN_ARG_WINDOW,
                        KILN_BAD_VALUE);
    uint64_t bits = call->status ? 0 : kiln_impl_element_bits(f.kind == KILN_IMPL_BLUR ? weight / 2 : weight, type);
    bits = type != KILN_INT && bits == kiln_impl_order_flip(type) ? 0 : bits;
    job->zeros = job->zeros || !bits;
    memcpy((char *)words + (size_t)n * size, &bits, size);
}

KILN_IMPL_HOST kiln_impl_operand kiln_impl_channels_from(const kiln_impl_view *view, int64_t image, int first)
{
    kiln_impl_operand operand = kiln_impl_operand_at(view, image, 0, 0);
    operand.data += (size_t)first * kiln_type_size(view->mat.type);
    return operand;
}

/* Launches for as many channels from `first` on as fit, and returns how many that is. */
KILN_IMPL_HOST int kiln_impl_launch_channels(kiln_impl_call *call, const kiln_impl_stencil_plan *plan,
                                             const kiln_impl_view *src, const kiln_impl_view *dst, int first)
{
    kiln_impl_stencil_job *job = plan->job;
    int channels = kiln_impl_min_int(src->mat.channels - first, 4);
    while (!kiln_impl_fit_stencil(plan, channels, plan->wanted.rows) && channels > 1)
        channels--;
    job->dst_elements = (int32_t)dst->mat.cols * channels;
    job->dst_rows = (int32_t)dst->mat.rows;
    job->lead = plan->start == KILN_IMPL_AT_ORIGIN || channels < src->mat.channels
                    ? 0
                    : kiln_impl_stencil_lead(&src->mat, kiln_type_size(plan->filter.from), &dst->mat,
                                             kiln_type_size(plan->filter.to),
                                             plan->start == KILN_IMPL_AT_PIXELS ? channels : 1, job->width);
    const int32_t rows = kiln_impl_stencil_rows(
        call, plan, dst, kiln_impl_divide_up((int64_t)job->lead + job->dst_elements, job->width));
    const int32_t bytes = kiln_impl_fit_stencil(plan, channels, rows);
    job->lead = job->lead < job->width ? job->lead : 0;
    job->store_bits = (uint8_t)kiln_impl_log2_up(kiln_impl_min(
        kiln_impl_divide_up(job->width * (int64_t)kiln_type_size(plan->filter.to), KILN_IMPL_VECTOR), 64));
    const int64_t across = kiln_impl_divide_up((int64_t)job->lead + job->dst_elements, job->width);
    const int64_t down = kiln_impl_divide_up(job->dst_rows, job->rows),
                  most = kiln_impl_plan_tiles(&job->tiling, call, across, down);
    for (int64_t image = 0; image < dst->images && !call->status; image += most) {
        job->src.view = kiln_impl_channels_from(src, image, first);
        job->dst = kiln_impl_channels_from(dst, image, first);
        if (plan->second)
            *plan->second = kiln_impl_channels_from(dst + 1, image, first);
        kiln_impl_launch_kernel(call, plan->kernel, job, kiln_impl_min(dst->images - image, most) * across * down, 1,
                                plan->threads, (uint32_t)bytes);
    }
    return channels;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_stencil(kiln_impl_call *call, const kiln_impl_stencil_plan *plan,
                                                           const kiln_impl_view *src, const kiln_impl_view *dst,
                                                           const kiln_border *border)
{
    kiln_impl_bordered *source = &plan->job->src;
    for (int first = 0; first < src->mat.channels && !call->status;) {
        kiln_impl_set_border(source, &src->mat, border, first);
        if (plan->repeats_last) {
            source->x.after = kiln_impl_fold_of(KILN_BORDER_REFLECT, source->x.size).after;
            source->y.after = kiln_impl_fold_of(KILN_BORDER_REFLECT, source->y.size).after;
        }
        first += kiln_impl_launch_channels(call, plan, src, dst, first);
    }
    return call->status;
}

#endif
