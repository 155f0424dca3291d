/* Binds a user's stencil function to the engine. Local names have kiln's prefix, so that none hides the user's. */
#ifndef KILN_IMPL_ENGINE_STENCIL_USER_H
#define KILN_IMPL_ENGINE_STENCIL_USER_H

#include "../map/user_job.h"
#include "cells.h"
#if KILN_IMPL_HOST_PASS
#include "cells_launch.h"
#endif

/* clang-format off */
/* Source i as the function's argument, and destination i from its result. */
#define KILN_IMPL_CELL_INPUT(with, i, word) \
    KILN_IMPL_IF_SAMPLED(word, KILN_IMPL_WINDOW_INPUT, KILN_IMPL_PIXEL_INPUT)(i, word)
#define KILN_IMPL_CELL_POINTER(i, word) \
    (const KILN_IMPL_WORD##word(KILN_IMPL_FIRST) *)(const void *)kiln_impl_cell_pixel(kiln_c, i, kiln_x, kiln_y)
#define KILN_IMPL_PIXEL_INPUT(i, word) const KILN_IMPL_AS_TYPE(word) kiln_in##i = *KILN_IMPL_CELL_POINTER(i, word);
#define KILN_IMPL_WINDOW_INPUT(i, word)                                              \
    const KILN_IMPL_AS_TYPE(word) kiln_in##i = {                                     \
        KILN_IMPL_CELL_POINTER(i, word), kiln_c->spec.width, kiln_c->spec.height,    \
        kiln_impl_patch_pitch(kiln_c->spec, kiln_impl_patch_code(kiln_c->spec, i))};
#define KILN_IMPL_CELL_RESULT(with, i, word) \
    kiln_impl_put_item(kiln_words[i], kiln_k, &kiln_out##i, KILN_IMPL_WORD##word(KILN_IMPL_CODE_FROM));

#define KILN_IMPL_BIND_STENCIL(text, linkage, ins, outs, masked, placed, batched, launcher, name, function, c_params, \
                               given, listed, width, height)                                                          \
    KILN_IMPL_ASSERT(width >= 1 && height >= 1 && width <= KILN_MAX_WINDOW_SIDE && height <= KILN_MAX_WINDOW_SIDE,    \
                     "kiln (" text "): a stencil's width and height are 1 to 31")                                     \
    KILN_IMPL_USER_JOB(text, name, kiln_impl_cells_job kiln_common;, function, c_params, given, ins, outs,            \
                       listed, placed)                                                                                \
    KILN_IMPL_FN kiln_impl_stencil_spec name##_spec(void)                                                             \
    {                                                                                                                 \
        const kiln_impl_stencil_spec kiln_spec = {                                                                    \
            {KILN_IMPL_USER_CODES(ins), KILN_IMPL_USER_CODES(outs), 0, masked * KILN_IMPL_MASKED}, width, height};    \
        return kiln_spec;                                                                                             \
    }                                                                                                                 \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void name##_pixel(const kiln_impl_cells *kiln_c, int32_t kiln_x,            \
                                                            int32_t kiln_y, uint32_t (*kiln_words)[32], int kiln_k)   \
    {                                                                                                                 \
        KILN_IMPL_EACH_WORD(KILN_IMPL_CELL_INPUT, ~, ins)                                                             \
        KILN_IMPL_USER_RESULTS(function, kiln_impl_cell_place(kiln_c, kiln_x, kiln_y), kiln_c->params, c_params,      \
                               given, ins, outs, listed, placed)                                                      \
        KILN_IMPL_EACH_WORD(KILN_IMPL_CELL_RESULT, ~, outs)                                                           \
    })                                                                                                                \
    KILN_IMPL_KERNEL(name, KILN_IMPL_STENCIL_THREADS, 0, name##_job,                                                  \
                     kiln_impl_user_stencil(&job->kiln_common, name##_spec(), name##_pixel,                           \
                                            KILN_IMPL_USER_PARAMS(given)))                                            \
    linkage KILN_IMPL_USER_HEAD(launcher, c_params, given, ins, outs, masked, batched)                                \
    {                                                                                                                 \
        KILN_IMPL_USER_CALL(name, given, ins, masked, batched)                                                        \
        KILN_IMPL_EACH_WORD(KILN_IMPL_AS_DESTINATION, KILN_IMPL_AS_BATCH_##batched, outs)                             \
        (void)kiln_edge;                                                                                              \
        KILN_IMPL_HOST_BODY(return kiln_impl_launch_cells(&kiln_call, name##_entry, &kiln_job.kiln_common,            \
                                                          name##_spec(), &kiln_edge);)                                \
    }
/* clang-format on */

#endif
