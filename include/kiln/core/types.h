/* Element types, scalars, workspaces and streams. */
#ifndef KILN_IMPL_CORE_TYPES_H
#define KILN_IMPL_CORE_TYPES_H

#include "../backend/compiler.h"

/* The numbers are OpenCV's depths. KILN_BOOL is a byte of 0 or 1; views have it, and stamps don't. */
typedef enum {
    KILN_UCHAR,
    KILN_SCHAR,
    KILN_USHORT,
    KILN_SHORT,
    KILN_INT,
    KILN_FLOAT,
    KILN_DOUBLE,
    KILN_HALF,
    KILN_BFLOAT16,
    KILN_BOOL
} kiln_type;

/* The bits of an IEEE 754 half-precision number. It is for storage: core/saturate.h converts it. */
typedef struct {
    uint16_t bits;
} kiln_half;

/* The upper 16 bits of a float. It is for storage too. */
typedef struct {
    uint16_t bits;
} kiln_bfloat16;

/* One value for each channel. On more than four channels, all four must be equal. */
typedef struct {
    double v[4];
} kiln_scalar;

/* Scratch memory on the device. */
typedef struct {
    void *data;
    size_t size;
} kiln_workspace;

/* The same type as cudaStream_t. */
typedef struct CUstream_st *kiln_stream;

/* Bytes in one element; 0 for a value that is no kiln_type. */
KILN_IMPL_FN size_t kiln_type_size(kiln_type type)
{
    const uint64_t sizes = 0x1228442211; /* a digit for each type, from the right */
    return (unsigned)type <= KILN_BOOL ? (size_t)(sizes >> 4 * (unsigned)type & 15) : 0;
}

/* The type of the stamps that read a view of this type. */
KILN_IMPL_FN kiln_type kiln_impl_read_as(kiln_type type)
{
    return type == KILN_BOOL ? KILN_UCHAR : type;
}

KILN_IMPL_FN kiln_scalar kiln_scalar_of(double v0, double v1, double v2, double v3)
{
    const kiln_scalar scalar = {{v0, v1, v2, v3}};
    return scalar;
}

KILN_IMPL_FN kiln_scalar kiln_scalar_all(double v)
{
    return kiln_scalar_of(v, v, v, v);
}

/* X(op, type) for each of the seven type words. */
/* clang-format off */
#define KILN_EACH_TYPE(X, op) \
    X(op, uchar) X(op, schar) X(op, ushort) X(op, short) X(op, int) X(op, float) X(op, double)
/* clang-format on */

/* Inside kiln's macros a type word has an underscore in front, which keeps a user's macro of that name away. */
#define KILN_IMPL_TYPE_uchar KILN_UCHAR
#define KILN_IMPL_TYPE_schar KILN_SCHAR
#define KILN_IMPL_TYPE_ushort KILN_USHORT
#define KILN_IMPL_TYPE_short KILN_SHORT
#define KILN_IMPL_TYPE_int KILN_INT
#define KILN_IMPL_TYPE_float KILN_FLOAT
#define KILN_IMPL_TYPE_double KILN_DOUBLE
#define KILN_IMPL_TYPE_half KILN_HALF
#define KILN_IMPL_TYPE_bfloat16 KILN_BFLOAT16

#define KILN_IMPL_C_TYPE_uchar uint8_t
#define KILN_IMPL_C_TYPE_schar int8_t
#define KILN_IMPL_C_TYPE_ushort uint16_t
#define KILN_IMPL_C_TYPE_short int16_t
#define KILN_IMPL_C_TYPE_int int32_t
#define KILN_IMPL_C_TYPE_float float
#define KILN_IMPL_C_TYPE_double double
#define KILN_IMPL_C_TYPE_half kiln_half
#define KILN_IMPL_C_TYPE_bfloat16 kiln_bfloat16

#endif
