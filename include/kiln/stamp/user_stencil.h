/* Stamps for a user's own function of a window.
 *
 *     KILN_FN uint8_t rises(kiln_window_float w, const float *least) { return KILN_AT(w, 1, 0) - KILN_AT(w, -1, 0) >
 * *least; } KILN_DEFINE_STENCIL(find_rises, rises, float, (float), uchar, 3, 1)
 *
 * The arguments are those of KILN_DEFINE_MAP, with the window's width and height before the options. A source is a
 * window, unless it is written pixel(type). engine/stencil/user.h has the binder. */
#ifndef KILN_IMPL_STAMP_USER_STENCIL_H
#define KILN_IMPL_STAMP_USER_STENCIL_H

#include "../core/geometry.h"
#include "../core/window.h"
#include "user_map.h"
#if KILN_IMPL_HAS_BACKEND
#include "../backend/backend.h"
#endif

/* The pixel dx to the right of a window's centre, and dy below it. */
#define KILN_AT(window, dx, dy) \
    ((window)                   \
         .kiln_impl_centre[kiln_impl_window_index((window).width, (window).height, (window).kiln_impl_pitch, dx, dy)])

KILN_IMPL_FN int kiln_impl_window_index(int width, int height, int pitch, int dx, int dy)
{
#ifdef KILN_HOST
    KILN_IMPL_REQUIRE(dx >= -(width / 2) && dx <= (width - 1) / 2 && dy >= -(height / 2) && dy <= (height - 1) / 2,
                      "KILN_AT reads outside the window");
#endif
    (void)width, (void)height;
    return dy * pitch + dx;
}

/* clang-format off */
/* Defines kiln_window_uchar3 and so on. The first and last members are kiln's. */
#define KILN_IMPL_WINDOW_TYPE(word)                                    \
    typedef struct {                                                   \
        const KILN_IMPL_WORD##word(KILN_IMPL_FIRST) *kiln_impl_centre; \
        int width;                                                     \
        int height;                                                    \
        int kiln_impl_pitch;                                           \
    } kiln_window##word;
KILN_IMPL_EACH_PIXEL_WORD(KILN_IMPL_WINDOW_TYPE)

#define KILN_DEFINE_STENCIL(...)                                                                 \
    KILN_IMPL_STENCIL(KILN_IMPL_DEFINE_STENCIL, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , \
                      kiln_impl_user_##__VA_ARGS__, , , , , , , )
#define KILN_EXPORT_STENCIL(...)                                                                 \
    KILN_IMPL_STENCIL(KILN_IMPL_EXPORT_STENCIL, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , \
                      kiln_impl_user_##__VA_ARGS__, , , , , , , )
#define KILN_DECLARE_STENCIL(...)                                                              \
    KILN_IMPL_STENCIL(KILN_IMPL_DECLARE_USER, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , \
                      kiln_impl_user_##__VA_ARGS__, , , , , , , )

/* As KILN_IMPL_USER. */
#define KILN_IMPL_STENCIL(action, text, launcher, none, name, function, params, ins, outs, width, height,      \
                          a, b, c, d, ...)                                                                     \
    KILN_IMPL_CHECK_STENCIL(action, text,                                                                      \
        KILN_IMPL_CALL_WITH(KILN_IMPL_AS_WINDOWS,                                                              \
            KILN_IMPL_IF(KILN_IMPL_FOUND ins##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, ins##none)),      \
        KILN_IMPL_IF(KILN_IMPL_FOUND outs##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, outs##none),         \
        _##a, _##b, _##c, _##d, launcher, name, function, params, KILN_IMPL_IF(KILN_IMPL_VOID_##params, 0, 1), \
        KILN_IMPL_IF(KILN_IMPL_FOUND outs##none, 1, 0), (width + 0), (height + 0))
#define KILN_IMPL_CHECK_STENCIL(action, text, ins, ...)                                                           \
    KILN_IMPL_CHECK_USER(KILN_IMPL_IF_ANY_SAMPLED(ins, action, KILN_IMPL_WRONG_STENCIL), KILN_IMPL_WRONG_STENCIL, \
                         text, ins, __VA_ARGS__)
#define KILN_IMPL_WRONG_STENCIL(text, ...)                                                                        \
    KILN_IMPL_ERROR("kiln (" text "): a stencil has 1 to 4 sources and 1 to 4 destinations, each a type such as " \
                    "float or uchar3; all sources but one may be pixel(type); then come the window's width and "  \
                    "height, and any of masked, placed and batched")

/* A window becomes a word that has a type of its own, as sampled(word) does, and pixel(word) the plain word. */
#define KILN_IMPL_AS_WINDOWS(list) KILN_IMPL_FIVE_WINDOWS list
#define KILN_IMPL_FIVE_WINDOWS(a, b, c, d, e) \
    (KILN_IMPL_AS_WINDOW(a), KILN_IMPL_AS_WINDOW(b), KILN_IMPL_AS_WINDOW(c), KILN_IMPL_AS_WINDOW(d), e)
#define KILN_IMPL_AS_WINDOW(word)                                                                 \
    KILN_IMPL_SECOND_OR(KILN_IMPL_PLAIN##word, KILN_IMPL_IF(KILN_IMPL_BLANK##word, _,             \
                        KILN_IMPL_IF_SAMPLED(word, _kiln_impl_no_word, _kiln_impl_window(word))))
#define KILN_IMPL_PLAIN_pixel(word) ~, _##word
#define KILN_IMPL_WORD_kiln_impl_window(word) KILN_IMPL_WORD##word
#define KILN_IMPL_SAMPLER_kiln_impl_window(word) ~, kiln_window##word

#define KILN_IMPL_DEFINE_STENCIL(text, ...) KILN_IMPL_STENCIL_WITH(text, KILN_IMPL_STATIC_API, __VA_ARGS__)
#define KILN_IMPL_EXPORT_STENCIL(text, ...) \
    KILN_IMPL_DECLARE_USER(text, __VA_ARGS__) KILN_IMPL_STENCIL_WITH(text, KILN_IMPL_EXTERN_API, __VA_ARGS__)
#define KILN_IMPL_STENCIL_WITH(text, ...) KILN_IMPL_WITH_BACKEND(KILN_IMPL_BIND_STENCIL)(text, __VA_ARGS__)
/* clang-format on */

#endif
