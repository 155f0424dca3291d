/* Stamps for a user's own element-wise function.
 *
 *     typedef struct { int limit; } motion;
 *     KILN_FN uint8_t moved(uint8_t before, uint8_t now, const motion *m) { ... }
 *     KILN_DEFINE_MAP(motion_mask, moved, motion, (uchar, uchar), uchar)
 *
 * The arguments are the launcher's name, the function, its parameters' type or void, the sources, the destination or a
 * list of them, and any of the options masked, placed and batched. The macros here read and check those words,
 * and engine/map/user.h has their binder. */
#ifndef KILN_IMPL_STAMP_USER_MAP_H
#define KILN_IMPL_STAMP_USER_MAP_H

#include "user_forms.h"

/* clang-format off */
#define KILN_DEFINE_MAP(...) KILN_IMPL_USER( \
    KILN_IMPL_DEFINE_USER, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_user_##__VA_ARGS__, , , , , )
#define KILN_EXPORT_MAP(...) KILN_IMPL_USER( \
    KILN_IMPL_EXPORT_USER, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_user_##__VA_ARGS__, , , , , )
#define KILN_DECLARE_MAP(...) KILN_IMPL_USER( \
    KILN_IMPL_DECLARE_USER, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_user_##__VA_ARGS__, , , , , )

/* Makes the operands into lists of five words, and notes whether parameters are `given` and destinations `listed`.
 * Pasting keeps the user's macros out of the words, even where it is to the empty argument `none`. */
#define KILN_IMPL_USER(action, text, launcher, none, name, function, params, ins, outs, a, b, c, d, ...)       \
    KILN_IMPL_CHECK_USER(action, KILN_IMPL_WRONG_USER, text,                                                   \
        KILN_IMPL_IF(KILN_IMPL_FOUND ins##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, ins##none),           \
        KILN_IMPL_IF(KILN_IMPL_FOUND outs##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, outs##none),         \
        _##a, _##b, _##c, _##d, launcher, name, function, params, KILN_IMPL_IF(KILN_IMPL_VOID_##params, 0, 1), \
        KILN_IMPL_IF(KILN_IMPL_FOUND outs##none, 1, 0))
#define KILN_IMPL_WORD_OF(none, word) (_##word, _, _, _, _)
#define KILN_IMPL_WORDS_OF(none, list) KILN_IMPL_PADDED list##none
#define KILN_IMPL_PADDED(...) KILN_IMPL_FIVE(_##__VA_ARGS__, , , , , )
#define KILN_IMPL_FIVE(a, b, c, d, e, ...) (a, _##b, _##c, _##d, _##e)

/* X(masked, placed, batched) */
#define KILN_IMPL_OPTION_(X)        X(0, 0, 0)
#define KILN_IMPL_OPTION_masked(X)  X(1, 0, 0)
#define KILN_IMPL_OPTION_placed(X)  X(0, 1, 0)
#define KILN_IMPL_OPTION_batched(X) X(0, 0, 1)
#define KILN_IMPL_OPTED(X, a, b, c) \
    KILN_IMPL_CALL_WITH(KILN_IMPL_ANY_OF, KILN_IMPL_OPTION##a(X), KILN_IMPL_OPTION##b(X), KILN_IMPL_OPTION##c(X))
#define KILN_IMPL_ANY_OF(a, b, c) KILN_IMPL_IF(KILN_IMPL_ZEROS_##a##b##c, 0, 1)
#define KILN_IMPL_ZEROS_000 KILN_IMPL_FOUND()

/* Each mistake leaves a token, which spoils the name that is probed. */
#define KILN_IMPL_CHECK_USER(action, wrong, text, ins, outs, a, b, c, d, ...)                                \
    KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_ALL_, KILN_IMPL_WRONG_WORDS ins KILN_IMPL_WRONG_WORDS outs         \
                     KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_BLANK, KILN_IMPL_FIRST outs), KILN_IMPL_WRONG, )  \
                     KILN_IMPL_EACH_WORD(KILN_IMPL_MARK_SAMPLED, ~, outs)                                    \
                     KILN_IMPL_UNKNOWN(KILN_IMPL_OPTION##a) KILN_IMPL_UNKNOWN(KILN_IMPL_OPTION##b)           \
                     KILN_IMPL_UNKNOWN(KILN_IMPL_OPTION##c) KILN_IMPL_SURPLUS(d) WORDS_ARE_RIGHT),           \
                 action, wrong)                                                                              \
    (text, ins, outs, KILN_IMPL_OPTED(KILN_IMPL_FIRST, a, b, c), KILN_IMPL_OPTED(KILN_IMPL_SECOND, a, b, c), \
     KILN_IMPL_OPTED(KILN_IMPL_THIRD, a, b, c), __VA_ARGS__)
#define KILN_IMPL_ALL_WORDS_ARE_RIGHT KILN_IMPL_FOUND()
#define KILN_IMPL_UNKNOWN(macro) KILN_IMPL_IF(macro(KILN_IMPL_FOUND), , KILN_IMPL_WRONG)
#define KILN_IMPL_SURPLUS(word) KILN_IMPL_IF(KILN_IMPL_BLANK##word, , KILN_IMPL_WRONG)
#define KILN_IMPL_WRONG_WORDS(a, b, c, d, e) KILN_IMPL_FOUR(KILN_IMPL_WRONG_WORD, ~, a, b, c, d, e) KILN_IMPL_SURPLUS(e)
#define KILN_IMPL_WRONG_WORD(with, i, word) KILN_IMPL_UNKNOWN(KILN_IMPL_WORD##word)
#define KILN_IMPL_WRONG_USER(text, ...)                                                                             \
    KILN_IMPL_ERROR("kiln (" text "): a map has 0 to 4 sources and 1 to 4 destinations, each a type such as "       \
                    "float or uchar3; with <kiln/sample.h> a source may be sampled(type); its options are masked, " \
                    "placed and batched")

#define KILN_IMPL_DEFINE_USER(text, ...) \
    KILN_IMPL_WITH_BACKEND(KILN_IMPL_BIND_USER)(text, KILN_IMPL_STATIC_API, __VA_ARGS__)
#define KILN_IMPL_EXPORT_USER(text, ...) KILN_IMPL_DECLARE_USER(text, __VA_ARGS__) \
    KILN_IMPL_WITH_BACKEND(KILN_IMPL_BIND_USER)(text, KILN_IMPL_EXTERN_API, __VA_ARGS__)
#define KILN_IMPL_DECLARE_USER(text, ins, outs, masked, placed, batched, launcher, name, f, params, given, ...) \
    KILN_IMPL_EXTERN_API KILN_IMPL_USER_HEAD(launcher, params, given, ins, outs, masked, batched);
/* clang-format on */

#endif
