/* The operand word sampled(word), and the type that a user's function gets for it. */
#ifndef KILN_IMPL_STAMP_USER_SAMPLED_H
#define KILN_IMPL_STAMP_USER_SAMPLED_H

#include "../core/geometry.h"
#include "user_map.h"

/* clang-format off */
/* Defines kiln_sampler_uchar3 and so on. The last two members are kiln's. */
#define KILN_IMPL_SAMPLER_TYPE(word)  \
    typedef struct {                  \
        int cols;                     \
        int rows;                     \
        const void *kiln_impl_source; \
        const char *kiln_impl_data;   \
    } kiln_sampler##word;
KILN_IMPL_EACH_PIXEL_WORD(KILN_IMPL_SAMPLER_TYPE)

/* The word describes its pixels as the word inside it does, and has the sampler's type. */
#define KILN_IMPL_WORD_sampled(word) KILN_IMPL_WORD_##word
#define KILN_IMPL_SAMPLER_sampled(word) ~, kiln_sampler_##word
/* clang-format on */

#endif
