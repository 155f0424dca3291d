/* Stamps that reduce a user's own function of up to four sources, in one pass.
 *
 *     KILN_FN uint8_t moved(uint8_t before, uint8_t now, const motion *m) { ... }
 *     KILN_DEFINE_REDUCE(count_motion, moved, motion, (uchar, uchar), uchar, count, masked)
 *
 * The arguments are those of a map in user_map.h, with one word for what the function returns, and then the way in
 * which those values combine: sum, count, min, max, or a pair of functions (combine, identity). */
#ifndef KILN_IMPL_STAMP_USER_REDUCE_H
#define KILN_IMPL_STAMP_USER_REDUCE_H

#include "user_map.h"

/* clang-format off */
#define KILN_DEFINE_REDUCE(...) KILN_IMPL_REDUCE( \
    KILN_IMPL_DEFINE_REDUCE, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_user_##__VA_ARGS__, , , , , , )
#define KILN_EXPORT_REDUCE(...) KILN_IMPL_REDUCE( \
    KILN_IMPL_EXPORT_REDUCE, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_user_##__VA_ARGS__, , , , , , )
#define KILN_DECLARE_REDUCE(...) KILN_IMPL_REDUCE( \
    KILN_IMPL_DECLARE_REDUCE, #__VA_ARGS__, KILN_IMPL_FIRST(__VA_ARGS__, ~), , kiln_impl_user_##__VA_ARGS__, , , , , , )

/* As KILN_IMPL_USER. The way of combining becomes (its word, its functions), and that word is _PAIR for a pair. */
#define KILN_IMPL_REDUCE(action, text, launcher, none, name, function, params, ins, out, way, a, b, c, d, ...) \
    KILN_IMPL_CHECK_REDUCE(action, text,                                                                       \
        KILN_IMPL_IF(KILN_IMPL_FOUND ins##none, KILN_IMPL_WORDS_OF, KILN_IMPL_WORD_OF)(, ins##none),           \
        KILN_IMPL_IF(KILN_IMPL_FOUND out##none, KILN_IMPL_NO_WORD, KILN_IMPL_WORD_OF)(, out##none),            \
        KILN_IMPL_IF(KILN_IMPL_FOUND way##none, KILN_IMPL_USER_WAY, KILN_IMPL_NAMED_WAY)(, way##none),         \
        _##a, _##b, _##c, _##d, launcher, name, function, params, KILN_IMPL_IF(KILN_IMPL_VOID_##params, 0, 1))
#define KILN_IMPL_NO_WORD(...) (_, _, _, _, _)
#define KILN_IMPL_USER_WAY(none, pair) (_PAIR, pair)
#define KILN_IMPL_NAMED_WAY(none, word) (_##word, ())

/* X(accumulator, finalizer), from ops/accumulators.h */
#define KILN_IMPL_WAY_sum(X)   X(KILN_IMPL_SUMS, kiln_impl_op_sum)
#define KILN_IMPL_WAY_count(X) X(KILN_IMPL_NONZEROS, kiln_impl_op_count)
#define KILN_IMPL_WAY_min(X)   X(KILN_IMPL_MIN, kiln_impl_op_extreme)
#define KILN_IMPL_WAY_max(X)   X(KILN_IMPL_MAX, kiln_impl_op_extreme)
#define KILN_IMPL_WAY_PAIR(X)  X(~, ~)

#define KILN_IMPL_CHECK_REDUCE(action, text, ins, outs, way, ...)                                                   \
    KILN_IMPL_CHECK_USER(KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_BLANK, KILN_IMPL_FIRST ins), KILN_IMPL_WRONG_REDUCE, \
                            KILN_IMPL_IF(KILN_IMPL_JOIN(KILN_IMPL_WAY, KILN_IMPL_FIRST way)(KILN_IMPL_FOUND),       \
                                         KILN_IMPL_IF_ANY_SAMPLED(ins, KILN_IMPL_WRONG_REDUCE, action),             \
                                         KILN_IMPL_WRONG_REDUCE)),                                                  \
                        KILN_IMPL_WRONG_REDUCE, text, ins, outs, __VA_ARGS__, way)
#define KILN_IMPL_WRONG_REDUCE(text, ...)                                                                          \
    KILN_IMPL_ERROR("kiln (" text "): a reduction has 1 to 4 sources and one value, each a type such as float or " \
                    "uchar3; then sum, count, min, max or (combine, identity); its options are "                   \
                    "masked, placed and batched")

#define KILN_IMPL_DEFINE_REDUCE(text, ...) \
    KILN_IMPL_WITH_BACKEND(KILN_IMPL_BIND_USER_REDUCE)(text, KILN_IMPL_STATIC_API, __VA_ARGS__)
#define KILN_IMPL_EXPORT_REDUCE(text, ...) KILN_IMPL_DECLARE_REDUCE(text, __VA_ARGS__) \
    KILN_IMPL_WITH_BACKEND(KILN_IMPL_BIND_USER_REDUCE)(text, KILN_IMPL_EXTERN_API, __VA_ARGS__)
#define KILN_IMPL_DECLARE_REDUCE(text, ins, outs, masked, placed, batched, launcher, name, f, params, given, way) \
    KILN_IMPL_EXTERN_API KILN_IMPL_USER_REDUCE_HEAD(launcher, params, given, ins, masked, batched);               \
    KILN_IMPL_EXTERN_API KILN_IMPL_USER_SIZE_HEAD(launcher, batched);
/* clang-format on */

#endif
