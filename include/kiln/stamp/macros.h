/* The preprocessor idioms that the stamping macros use. */
#ifndef KILN_IMPL_STAMP_MACROS_H
#define KILN_IMPL_STAMP_MACROS_H

/* IF takes `yes` when its probe holds a name that is defined as KILN_IMPL_FOUND(), whose comma shifts the arguments. */
#define KILN_IMPL_IF(probe, yes, no) KILN_IMPL_THIRD(probe, yes, no, ~)
#define KILN_IMPL_FOUND(...) ~, ~

/* For a flag that is 0 or 1, as in KILN_IMPL_WHEN_##flag(text). */
#define KILN_IMPL_WHEN_0(...)
#define KILN_IMPL_WHEN_1(...) __VA_ARGS__
#define KILN_IMPL_UNLESS_0(...) __VA_ARGS__
#define KILN_IMPL_UNLESS_1(...)

/* For a macro M(X) that calls X with its fields, as in M(KILN_IMPL_SECOND). */
#define KILN_IMPL_FIRST(...) KILN_IMPL_FIRST_OF(__VA_ARGS__, ~)
#define KILN_IMPL_SECOND(a, ...) KILN_IMPL_FIRST_OF(__VA_ARGS__, ~)
#define KILN_IMPL_THIRD(a, b, ...) KILN_IMPL_FIRST_OF(__VA_ARGS__, ~)
#define KILN_IMPL_FIRST_OF(a, ...) a
#define KILN_IMPL_ALL(...) __VA_ARGS__
#define KILN_IMPL_NOTHING(...)

/* These expand their arguments first. */
#define KILN_IMPL_JOIN(a, b) KILN_IMPL_PASTE(a, b)
#define KILN_IMPL_PASTE(a, b) a##b
#define KILN_IMPL_TEXT(...) KILN_IMPL_QUOTE(__VA_ARGS__)
#define KILN_IMPL_QUOTE(...) #__VA_ARGS__
#define KILN_IMPL_REST(...) KILN_IMPL_AFTER_FIRST(__VA_ARGS__)
#define KILN_IMPL_AFTER_FIRST(first, ...) __VA_ARGS__
#define KILN_IMPL_CALL_WITH(macro, ...) macro(__VA_ARGS__)

/* A user's word gets an underscore in front, so one that was left out is a lone underscore. */
#define KILN_IMPL_BLANK_ KILN_IMPL_FOUND()

#endif
