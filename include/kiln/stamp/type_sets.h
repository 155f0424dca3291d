/* The types that a row of the operation table takes. A set has a macro for each type that a stamp may name alone, and a
 * phrase for compile errors. One that takes two types has _PAIR, with the sets of the source and the destination,
 * and _BUT for any pair of those that it refuses. */
#ifndef KILN_IMPL_STAMP_TYPE_SETS_H
#define KILN_IMPL_STAMP_TYPE_SETS_H

#define KILN_IMPL_NUMERIC_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_double_ KILN_IMPL_FOUND()
#define KILN_IMPL_NUMERIC_PHRASE "one of uchar, schar, ushort, short, int, float, double"

#define KILN_IMPL_INTEGERS_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_INTEGERS_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_INTEGERS_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_INTEGERS_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_INTEGERS_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_INTEGERS_PHRASE "one of uchar, schar, ushort, short, int"

#define KILN_IMPL_REALS_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_REALS_double_ KILN_IMPL_FOUND()
#define KILN_IMPL_REALS_PHRASE "float or double"

#define KILN_IMPL_SINGLE_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_SINGLE_PHRASE "float"

#define KILN_IMPL_STORAGE_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_double_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_half_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_bfloat16_ KILN_IMPL_FOUND()
#define KILN_IMPL_STORAGE_PHRASE KILN_IMPL_NUMERIC_PHRASE ", half, bfloat16"

#define KILN_IMPL_BYTE_TYPES_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_BYTE_TYPES_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_BYTE_TYPES_PHRASE "uchar or schar"

#define KILN_IMPL_ONE_OR_TWO_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_ushort_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_short_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_float_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_double_ KILN_IMPL_FOUND()
#define KILN_IMPL_ONE_OR_TWO_PAIR(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_NUMERIC)
#define KILN_IMPL_ONE_OR_TWO_PHRASE KILN_IMPL_NUMERIC_PHRASE "; or two of them"

#define KILN_IMPL_ANY_TWO_PAIR(X) X(KILN_IMPL_STORAGE, KILN_IMPL_STORAGE)
#define KILN_IMPL_ANY_TWO_PHRASE "a source and a destination type, each " KILN_IMPL_STORAGE_PHRASE

#define KILN_IMPL_UNSIGNED_BYTE_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_UNSIGNED_BYTE_PHRASE "uchar"

#define KILN_IMPL_DOUBLE_ONLY_double_ KILN_IMPL_FOUND()
#define KILN_IMPL_DOUBLE_ONLY_PHRASE "double"

#define KILN_IMPL_TOTALS_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_TOTALS_double_ KILN_IMPL_FOUND()

#define KILN_IMPL_ANY_TO_TOTAL_PAIR(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_TOTALS)
#define KILN_IMPL_ANY_TO_TOTAL_BUT_float_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_TOTAL_BUT_double_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_TOTAL_PHRASE \
    "a source type, " KILN_IMPL_NUMERIC_PHRASE "; and then double, or int after an integer"

/* Squares in an int are of bytes alone, so that rect_std_dev knows which rectangles' sums can't wrap. */
#define KILN_IMPL_ANY_TO_SQUARES_PAIR(X) X(KILN_IMPL_NUMERIC, KILN_IMPL_TOTALS)
#define KILN_IMPL_ANY_TO_SQUARES_BUT_ushort_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_SQUARES_BUT_short_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_SQUARES_BUT_int_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_SQUARES_BUT_float_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_SQUARES_BUT_double_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_ANY_TO_SQUARES_PHRASE \
    "a source type, " KILN_IMPL_NUMERIC_PHRASE "; and then double, or int after uchar or schar"

#define KILN_IMPL_INT_ONLY_int_ KILN_IMPL_FOUND()
#define KILN_IMPL_TWO_INTS_PAIR(X) X(KILN_IMPL_INT_ONLY, KILN_IMPL_INT_ONLY)
#define KILN_IMPL_TWO_INTS_PHRASE "int, int: the integrals of bytes, whose differences are exact"

#define KILN_IMPL_BYTE_TO_ANY_uchar_ KILN_IMPL_FOUND()
#define KILN_IMPL_BYTE_TO_ANY_schar_ KILN_IMPL_FOUND()
#define KILN_IMPL_BYTE_TO_ANY_PAIR(X) X(KILN_IMPL_BYTE_TYPES, KILN_IMPL_STORAGE)
#define KILN_IMPL_BYTE_TO_ANY_PHRASE "uchar or schar, and then the table's type if that differs"

#endif
