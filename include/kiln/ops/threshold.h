/* Tests of elements against levels: thresholds, and ranges. */
#ifndef KILN_IMPL_OPS_THRESHOLD_H
#define KILN_IMPL_OPS_THRESHOLD_H

#include "../stamp/image_forms.h"

/* clang-format off */
#define KILN_IMPL_OP_threshold_binary(X)     KILN_IMPL_FORMULA(X, NUMERIC, NUMBERS, binary, LEVEL)
#define KILN_IMPL_OP_threshold_binary_inv(X) KILN_IMPL_FORMULA(X, NUMERIC, NUMBERS, binary_inv, LEVEL)
#define KILN_IMPL_OP_threshold_trunc(X)      KILN_IMPL_FORMULA(X, NUMERIC, NUMBER, trunc, LEVEL)
#define KILN_IMPL_OP_threshold_tozero(X)     KILN_IMPL_FORMULA(X, NUMERIC, NUMBER, tozero, LEVEL)
#define KILN_IMPL_OP_threshold_tozero_inv(X) KILN_IMPL_FORMULA(X, NUMERIC, NUMBER, tozero_inv, LEVEL)
#define KILN_IMPL_OP_in_range(X)             X(KILN_IMPL_NUMERIC, KILN_IMPL_SCALARS, KILN_IMPL_BIND_RANGE, ~)

#define KILN_IMPL_THRESHOLD_OPS(X)                                                                             \
    X(threshold_binary) X(threshold_binary_inv) X(threshold_trunc) X(threshold_tozero) X(threshold_tozero_inv) \
    X(in_range)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/formula.h"

/* A threshold on integers may be outside their range, so it travels in a wider type. */
#define KILN_IMPL_LEVEL_TYPE(from, to) (kiln_impl_is_narrow(from) ? KILN_INT : kiln_impl_working_type(from, to))
#define KILN_IMPL_LEVEL_CONVERT kiln_impl_level

/* clang-format off */
/* A range has a kernel for each count of channels up to four, and one that gathers any more. */
#define KILN_IMPL_BIND_RANGE(name, type, to, form, detail)                                                      \
    KILN_IMPL_RANGE_KERNEL(name, KILN_IMPL_TYPE##type, 1, KILN_IMPL_MAP_KERNEL, kiln_impl_map)                  \
    KILN_IMPL_RANGE_KERNEL(name##_2, KILN_IMPL_TYPE##type, 2, KILN_IMPL_MAP_KERNEL, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_3, KILN_IMPL_TYPE##type, 3, KILN_IMPL_MAP_KERNEL, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_4, KILN_IMPL_TYPE##type, 4, KILN_IMPL_MAP_KERNEL, kiln_impl_map)              \
    KILN_IMPL_RANGE_KERNEL(name##_5, KILN_IMPL_TYPE##type, 5, KILN_IMPL_ROOMY_MAP_KERNEL, kiln_impl_map_ranges) \
    static kiln_impl_kernel *const name##_others[] KILN_IMPL_UNUSED = {                                         \
        KILN_IMPL_ENTRY(name##_2), KILN_IMPL_ENTRY(name##_3),                                                   \
        KILN_IMPL_ENTRY(name##_4), KILN_IMPL_ENTRY(name##_5)};                                                  \
    KILN_IMPL_LAUNCHER(name, kiln_impl_launch_range(kernel, name##_others, KILN_IMPL_TYPE##type, call))
#define KILN_IMPL_RANGE_KERNEL(name, type, channels, kernel, body)       \
    KILN_IMPL_ITEM(name, kiln_impl_test_range(p, k, at, type, channels)) \
    kernel(name, body, kiln_impl_range_spec(type, channels), name##_item, NULL)
/* clang-format on */

/* The job's numbers for a range are the lower and upper bound of each channel in turn. Beyond four channels all have
 * the same bounds, and the count takes the place of the second channel's. */
enum { KILN_IMPL_RANGE_CHANNELS = 2 };

/* Beyond four channels, a thread loads this many of them together, from this many narrow pixels. */
#define KILN_IMPL_RANGE_DEPTH 5
#define KILN_IMPL_RANGE_PIXELS 4

KILN_IMPL_FN kiln_impl_spec kiln_impl_range_spec(kiln_type type, int channels)
{
    const uint32_t source = channels > 4 ? KILN_IMPL_WHOLE(type) : KILN_IMPL_PIXELS(type, channels > 1 ? channels : 0);
    return kiln_impl_spec_of(source, KILN_IMPL_ELEMENTS(KILN_UCHAR), 0,
                             KILN_IMPL_GIVES_TRUTH | (channels > 4 ? KILN_IMPL_PLACED : 0));
}
#endif

#if KILN_IMPL_HOST_PASS
/* On integers, "above 2.7" is "above 2". The second number is the maximum, an element like any other. */
KILN_IMPL_HOST kiln_cause kiln_impl_level(double value, int n, kiln_type type, kiln_impl_spec spec, uint64_t *bits)
{
    if (n == 0 && value != value)
        return KILN_BAD_VALUE;
    if (kiln_impl_is_integer(kiln_impl_type_of(spec.sources)))
        value = n == 0 ? (double)kiln_impl_floor(kiln_impl_limited(value, type)) : kiln_impl_limited(value, type);
    return kiln_impl_nearest_scalar(value, n, type, spec, bits);
}

/* On integers the bounds move inwards to elements. With none between them, they become 1 and 0. */
KILN_IMPL_HOST void kiln_impl_set_bounds(uint64_t *bounds, double lower, double upper, kiln_type type)
{
    if (kiln_impl_is_integer(type)) {
        const double lowest = kiln_impl_lowest(type), highest = kiln_impl_highest(type);
        const bool meets = lower <= highest && upper >= lowest;
        lower = meets ? (double)-kiln_impl_floor(-(lower > lowest ? lower : lowest)) : 1;
        upper = meets ? (double)kiln_impl_floor(upper < highest ? upper : highest) : 0;
    }
    bounds[0] = kiln_impl_element_bits(lower, type);
    bounds[1] = kiln_impl_element_bits(upper, type);
}

KILN_IMPL_HOST kiln_status kiln_impl_plan_range(kiln_impl_map_job *job, kiln_impl_spec spec, const kiln_impl_call *call,
                                                kiln_impl_scalar_fn *convert)
{
    const kiln_mat *src = call->src[0], *dst = call->dst[0];
    const kiln_scalar *lower = call->scalar, *upper = (const kiln_scalar *)call->extras.options;
    (void)convert;
    if (dst->rows != src->rows || dst->cols != src->cols)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_SIZE_MISMATCH);
    if (dst->channels != 1)
        return kiln_impl_refusal(KILN_ARG_DST, KILN_CHANNEL_MISMATCH);
    if (kiln_impl_check_scalar(lower, src->channels) || kiln_impl_check_scalar(upper, src->channels))
        return kiln_impl_refusal(KILN_ARG_SCALAR, KILN_NOT_UNIFORM);
    for (ptrdiff_t channel = 0; channel < 4; channel++)
        kiln_impl_set_bounds(&job->with.numbers[2 * channel], lower->v[channel], upper->v[channel],
                             kiln_impl_type_of(spec.sources));
    if (src->channels > 4)
        job->with.numbers[KILN_IMPL_RANGE_CHANNELS] = (uint64_t)src->channels;
    return KILN_OK;
}

KILN_IMPL_SHARED_HOST kiln_status kiln_impl_launch_range(kiln_impl_kernel *for_one, kiln_impl_kernel *const *others,
                                                         kiln_type type, const kiln_impl_call *call)
{
    const int channels = (int)kiln_impl_min(kiln_impl_max(call->src[0]->channels, 1), 5);
    const kiln_impl_spec spec = kiln_impl_range_spec(type, channels);
    kiln_impl_map_job job;
    kiln_impl_views list;
    memset(&job, 0, sizeof job);
    const kiln_status status = kiln_impl_check_map(&list, &job, spec, call, kiln_impl_plan_range, NULL);
    if (status || kiln_impl_is_empty(list.first))
        return status;
    const kiln_mat one_row = kiln_mat_wrap(NULL, 1, list.first->rows * list.first->cols, 1, KILN_UCHAR, 0);
    if (channels > 4 && list.regions[0].step == list.regions[0].row_bytes &&
        list.regions[1].step == list.regions[1].row_bytes)
        list.first = &one_row; /* the engine joins no dense rows of a shape with a place */
    return kiln_impl_launch_checked_map(channels == 1 ? for_one : others[channels - 2], &job, spec, call, &list,
                                        INT64_MAX);
}
#endif

#if KILN_IMPL_DEVICE_PASS
/* NaN is neither above the threshold nor at most that. */
KILN_IMPL_DEVICE void kiln_impl_formula_binary(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_below(t->in[1], t->in[0]), t->in[2]);
}

KILN_IMPL_DEVICE void kiln_impl_formula_binary_inv(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_at_most(t->in[0], t->in[1]), t->in[2]);
}

KILN_IMPL_DEVICE void kiln_impl_formula_trunc(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_one_of(kiln_impl_at_most(t->in[0], t->in[1]), t->in[0], t->in[1]);
}

KILN_IMPL_DEVICE void kiln_impl_formula_tozero(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_below(t->in[1], t->in[0]), t->in[0]);
}

KILN_IMPL_DEVICE void kiln_impl_formula_tozero_inv(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_or_zero(kiln_impl_at_most(t->in[0], t->in[1]), t->in[0]);
}

/* Whether element k of a packet is within the bounds of a channel. */
KILN_IMPL_DEVICE bool kiln_impl_within_bounds(const uint32_t *words, int k, const kiln_impl_map_job *job, int channel,
                                              kiln_type type)
{
    const kiln_impl_number value = kiln_impl_number_in(words, k, type);
    const bool from_lower = kiln_impl_at_most(kiln_impl_job_number(job, 2 * channel, type), value);
    return kiln_impl_at_most(value, kiln_impl_job_number(job, 2 * channel + 1, type)) && from_lower;
}

/* Scores a lone element, so that the highest score of a pixel's decides for all. An integer's is its distance above
 * the lower bound, which wraps, in the top bits. `floor_score` is what that takes off. */
KILN_IMPL_DEVICE uint32_t kiln_impl_range_score(const uint32_t *words, uint32_t floor_score,
                                                const kiln_impl_map_job *job, kiln_type type)
{
    if (!kiln_impl_is_integer(type))
        return !kiln_impl_within_bounds(words, 0, job, 0, type);
    return (words[0] << (32 - 8 * kiln_type_size(type))) - floor_score;
}

/* Raises the scores of a few pixels by five of their channels, from `byte` on. */
KILN_IMPL_DEVICE void kiln_impl_score_channels(uint32_t *highest, const char **pixels, uint32_t together, uint32_t byte,
                                               uint32_t floor_score, const kiln_impl_cursor *c)
{
    const kiln_type type = kiln_impl_type_of(c->spec.sources);
    const size_t size = kiln_type_size(type);
    uint32_t words[KILN_IMPL_RANGE_PIXELS * KILN_IMPL_RANGE_DEPTH][2] = {{0}};
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < together * KILN_IMPL_RANGE_DEPTH; n++)
        kiln_impl_load(words[n], pixels[n % together] + byte + n / together * size, (int)size);
    KILN_IMPL_UNROLL
    for (uint32_t n = 0; n < together * KILN_IMPL_RANGE_DEPTH; n++) {
        const uint32_t score = kiln_impl_range_score(words[n], floor_score, c->job, type);
        highest[n % together] = score > highest[n % together] ? score : highest[n % together];
    }
}

/* Beyond four channels, this selects the pixels that are in range. A pixel's last channels may be scored twice. */
KILN_IMPL_DEVICE void kiln_impl_select_in_range(const kiln_impl_cursor *c, kiln_impl_packets *p, uint32_t x, bool edge)
{
    const kiln_impl_map_job *job = c->job;
    const kiln_type type = kiln_impl_type_of(c->spec.sources);
    const uint32_t size = (uint32_t)kiln_type_size(type), together = edge || size >= 4 ? 1 : KILN_IMPL_RANGE_PIXELS;
    const uint32_t pixel = (uint32_t)job->with.numbers[KILN_IMPL_RANGE_CHANNELS] * size,
                   batch = KILN_IMPL_RANGE_DEPTH * size;
    const uint32_t last = edge ? x : c->head + job->packets * (uint32_t)c->items - 1;
    const uintptr_t row = kiln_impl_address_opaque(kiln_impl_whole_row(c, &job->src[0].plane, pixel));
    const uint32_t lower[2] = {(uint32_t)job->with.numbers[0], (uint32_t)(job->with.numbers[0] >> 32)};
    const uint32_t upper[2] = {(uint32_t)job->with.numbers[1], (uint32_t)(job->with.numbers[1] >> 32)};
    const uint32_t floor_score = kiln_impl_word_opaque(kiln_impl_range_score(lower, 0, job, type));
    const uint32_t passing = kiln_impl_range_score(upper, floor_score, job, type);
    uint32_t outside = kiln_impl_within_bounds(upper, 0, job, 0, type) ? 0 : UINT32_MAX;
    /* An edge takes its rows one at a time, and would wait for memory at each. */
    if (edge && job->edge_turns && c->row + KILN_IMPL_WARP_SIZE < job->rows)
        kiln_impl_prefetch((const char *)(row + KILN_IMPL_WARP_SIZE * job->src[0].plane.step + (size_t)x * pixel));
    KILN_IMPL_NO_UNROLL
    for (uint32_t first = 0; first < (edge ? 1 : (uint32_t)c->items); first += together) {
        const char *pixels[KILN_IMPL_RANGE_PIXELS];
        uint32_t highest[KILN_IMPL_RANGE_PIXELS] = {0};
        KILN_IMPL_UNROLL
        for (uint32_t k = 0; k < together; k++, x += c->lanes)
            pixels[k] = (const char *)(row + (size_t)(x < last ? x : last) * pixel);
        KILN_IMPL_NO_UNROLL
        for (uint32_t end = batch; end < pixel + batch; end += batch)
            kiln_impl_score_channels(highest, pixels, together, (end < pixel ? end : pixel) - batch, floor_score, c);
        KILN_IMPL_UNROLL
        for (uint32_t k = 0; k < together; k++)
            outside |= (uint32_t)(highest[k] > passing) << k << first;
    }
    p->selected = ~outside;
}

KILN_IMPL_DEVICE void kiln_impl_map_ranges(kiln_impl_cursor c)
{
    kiln_impl_map_staged_from(c, kiln_impl_select_in_range);
}

KILN_IMPL_DEVICE void kiln_impl_test_range(kiln_impl_packets *p, int k, const kiln_impl_context *at, kiln_type type,
                                           int channels)
{
    bool inside = channels <= 4 || p->selected >> k & 1;
    KILN_IMPL_UNROLL
    for (int channel = 0; channels <= 4 && channel < channels; channel++)
        inside = kiln_impl_within_bounds(p->src[0], k * channels + channel, at->job, channel, type) && inside;
    kiln_impl_set_piece(p->dst[0], k, 1, inside ? 255 : 0);
}
#endif

#endif
