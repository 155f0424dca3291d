/* The types that a row of the operation table takes. A type set gives
 *
 *     X(a type that a stamp names alone, a source type, a destination type, a phrase for compile errors)
 *
 * where the first three are each a class below, or NONE. */
#ifndef KILN_IMPL_STAMP_TYPE_SETS_H
#define KILN_IMPL_STAMP_TYPE_SETS_H

/* clang-format off */
#define KILN_IMPL_ALONE_CLASS(alone, from, to, phrase)       KILN_IMPL_IN_##alone
#define KILN_IMPL_SOURCE_CLASS(alone, from, to, phrase)      KILN_IMPL_IN_##from
#define KILN_IMPL_DESTINATION_CLASS(alone, from, to, phrase) KILN_IMPL_IN_##to
#define KILN_IMPL_PHRASE(alone, from, to, phrase)            phrase

#define KILN_IMPL_NUMERIC_WORDS "one of uchar, schar, ushort, short, int, float, double"
#define KILN_IMPL_STORAGE_WORDS KILN_IMPL_NUMERIC_WORDS ", half, bfloat16"

#define KILN_IMPL_SET_NUMERIC(X)       X(NUMERIC, NONE, NONE, KILN_IMPL_NUMERIC_WORDS)
#define KILN_IMPL_SET_STORAGE(X)       X(STORAGE, NONE, NONE, KILN_IMPL_STORAGE_WORDS)
#define KILN_IMPL_SET_INTEGERS(X)      X(INTEGERS, NONE, NONE, "one of uchar, schar, ushort, short, int")
#define KILN_IMPL_SET_REALS(X)         X(REALS, NONE, NONE, "float or double")
#define KILN_IMPL_SET_EMBEDDINGS(X)    X(EMBEDDINGS, NONE, NONE, "one of float, half, bfloat16")
#define KILN_IMPL_SET_DOUBLE_ONLY(X)   X(DOUBLE, NONE, NONE, "double")
#define KILN_IMPL_SET_UNSIGNED_BYTE(X) X(UCHAR, NONE, NONE, "uchar")
#define KILN_IMPL_SET_COLORS(X)        X(COLORS, NONE, NONE, "one of uchar, ushort, float")
#define KILN_IMPL_SET_BYTE_OR_FLOAT(X) X(BYTE_OR_FLOAT, NONE, NONE, "uchar or float")
#define KILN_IMPL_SET_SHORT_TO_BYTE(X) X(NONE, USHORT, UCHAR, "ushort, uchar")
#define KILN_IMPL_SET_TENSORS(X)       X(TENSORS, NONE, NONE, "the tensor's type, one of uchar, float, half, bfloat16")
#define KILN_IMPL_SET_ONE_OR_TWO(X)    X(NUMERIC, NUMERIC, NUMERIC, KILN_IMPL_NUMERIC_WORDS "; or two of them")
#define KILN_IMPL_SET_BYTE_TO_ANY(X) \
    X(BYTES, BYTES, STORAGE, "uchar or schar, and then the table's type if that differs")
#define KILN_IMPL_SET_TWO_INTS(X) X(NONE, INT, INT, "int, int: the integrals of bytes, whose differences are exact")
#define KILN_IMPL_SET_ANY_TWO(X) \
    X(NONE, STORAGE, STORAGE, "a source and a destination type, each " KILN_IMPL_STORAGE_WORDS)
#define KILN_IMPL_SET_ANY_TO_REAL(X) \
    X(REALS, NUMERIC, REALS, "a source type, " KILN_IMPL_NUMERIC_WORDS "; and then float or double")
#define KILN_IMPL_SET_WITH_WEIGHT(X)         \
    X(BYTE_OR_FLOAT, NUMERIC, BYTE_OR_FLOAT, \
      "uchar or float; or " KILN_IMPL_NUMERIC_WORDS ", and then the weight's type, uchar or float")
#define KILN_IMPL_SET_ANY_TO_INDEX(X) \
    X(NONE, STORAGE, INDICES, "a source type, " KILN_IMPL_STORAGE_WORDS "; and then uchar, ushort or int")
#define KILN_IMPL_SET_ANY_TO_TOTAL(X) \
    X(NONE, NUMERIC, TOTALS, "a source type, " KILN_IMPL_NUMERIC_WORDS "; and then double, or int after an integer")
#define KILN_IMPL_SET_ANY_TO_SQUARES(X) \
    X(NONE, NUMERIC, TOTALS, "a source type, " KILN_IMPL_NUMERIC_WORDS "; and then double, or int after uchar or schar")

/* Pairs that a set refuses all the same. Squares in an int are of bytes alone, so that rect_std_dev knows which
 * rectangles' sums can't wrap. */
#define KILN_IMPL_SET_ANY_TO_TOTAL_BUT_float_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_SET_ANY_TO_TOTAL_BUT_double_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_SET_ANY_TO_SQUARES_BUT_ushort_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_SET_ANY_TO_SQUARES_BUT_short_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_SET_ANY_TO_SQUARES_BUT_int_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_SET_ANY_TO_SQUARES_BUT_float_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_SET_ANY_TO_SQUARES_BUT_double_int_ KILN_IMPL_FOUND()

/* The classes, as probes for KILN_IMPL_IF. */
#define KILN_IMPL_IN_NUMERIC_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_NUMERIC_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_NUMERIC_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_NUMERIC_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_NUMERIC_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_NUMERIC_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_NUMERIC_double_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_STORAGE_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_double_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_half_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_STORAGE_bfloat16_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_INTEGERS_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INTEGERS_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INTEGERS_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INTEGERS_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INTEGERS_int_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_REALS_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_REALS_double_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_BYTES_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_BYTES_schar_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_TOTALS_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_TOTALS_double_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_INDICES_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INDICES_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INDICES_int_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_COLORS_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_COLORS_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_COLORS_float_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_BYTE_OR_FLOAT_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_BYTE_OR_FLOAT_float_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_TENSORS_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_TENSORS_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_TENSORS_half_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_TENSORS_bfloat16_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_EMBEDDINGS_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_EMBEDDINGS_half_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_EMBEDDINGS_bfloat16_ KILN_IMPL_FOUND()

#define KILN_IMPL_IN_UCHAR_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_USHORT_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_INT_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_IN_DOUBLE_double_ KILN_IMPL_FOUND()
/* clang-format on */

#endif
