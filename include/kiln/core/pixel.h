/* What a user's function sees: pixels, and its place. */
#ifndef KILN_IMPL_CORE_PIXEL_H
#define KILN_IMPL_CORE_PIXEL_H

#include "types.h"

/* Defines kiln_uchar2, kiln_uchar3, kiln_uchar4 and so on, whose channels are v[0] and up. */
/* clang-format off */
#define KILN_IMPL_PIXEL_TYPES(word)                                \
    typedef struct { KILN_IMPL_C_TYPE##word v[2]; } kiln##word##2; \
    typedef struct { KILN_IMPL_C_TYPE##word v[3]; } kiln##word##3; \
    typedef struct { KILN_IMPL_C_TYPE##word v[4]; } kiln##word##4;
KILN_IMPL_PIXEL_TYPES(_uchar)
KILN_IMPL_PIXEL_TYPES(_schar)
KILN_IMPL_PIXEL_TYPES(_ushort)
KILN_IMPL_PIXEL_TYPES(_short)
KILN_IMPL_PIXEL_TYPES(_int)
KILN_IMPL_PIXEL_TYPES(_float)
KILN_IMPL_PIXEL_TYPES(_double)
KILN_IMPL_PIXEL_TYPES(_half)
KILN_IMPL_PIXEL_TYPES(_bfloat16)

/* The words that name an operand of a user's function: X(C type, element type, channels). */
#define KILN_IMPL_WORD_uchar(X)   X(KILN_IMPL_C_TYPE_uchar, KILN_UCHAR, 1)
#define KILN_IMPL_WORD_uchar2(X)  X(kiln_uchar2, KILN_UCHAR, 2)
#define KILN_IMPL_WORD_uchar3(X)  X(kiln_uchar3, KILN_UCHAR, 3)
#define KILN_IMPL_WORD_uchar4(X)  X(kiln_uchar4, KILN_UCHAR, 4)
#define KILN_IMPL_WORD_schar(X)   X(KILN_IMPL_C_TYPE_schar, KILN_SCHAR, 1)
#define KILN_IMPL_WORD_schar2(X)  X(kiln_schar2, KILN_SCHAR, 2)
#define KILN_IMPL_WORD_schar3(X)  X(kiln_schar3, KILN_SCHAR, 3)
#define KILN_IMPL_WORD_schar4(X)  X(kiln_schar4, KILN_SCHAR, 4)
#define KILN_IMPL_WORD_ushort(X)  X(KILN_IMPL_C_TYPE_ushort, KILN_USHORT, 1)
#define KILN_IMPL_WORD_ushort2(X) X(kiln_ushort2, KILN_USHORT, 2)
#define KILN_IMPL_WORD_ushort3(X) X(kiln_ushort3, KILN_USHORT, 3)
#define KILN_IMPL_WORD_ushort4(X) X(kiln_ushort4, KILN_USHORT, 4)
#define KILN_IMPL_WORD_short(X)   X(KILN_IMPL_C_TYPE_short, KILN_SHORT, 1)
#define KILN_IMPL_WORD_short2(X)  X(kiln_short2, KILN_SHORT, 2)
#define KILN_IMPL_WORD_short3(X)  X(kiln_short3, KILN_SHORT, 3)
#define KILN_IMPL_WORD_short4(X)  X(kiln_short4, KILN_SHORT, 4)
#define KILN_IMPL_WORD_int(X)     X(KILN_IMPL_C_TYPE_int, KILN_INT, 1)
#define KILN_IMPL_WORD_int2(X)    X(kiln_int2, KILN_INT, 2)
#define KILN_IMPL_WORD_int3(X)    X(kiln_int3, KILN_INT, 3)
#define KILN_IMPL_WORD_int4(X)    X(kiln_int4, KILN_INT, 4)
#define KILN_IMPL_WORD_float(X)   X(KILN_IMPL_C_TYPE_float, KILN_FLOAT, 1)
#define KILN_IMPL_WORD_float2(X)  X(kiln_float2, KILN_FLOAT, 2)
#define KILN_IMPL_WORD_float3(X)  X(kiln_float3, KILN_FLOAT, 3)
#define KILN_IMPL_WORD_float4(X)  X(kiln_float4, KILN_FLOAT, 4)
#define KILN_IMPL_WORD_double(X)  X(KILN_IMPL_C_TYPE_double, KILN_DOUBLE, 1)
#define KILN_IMPL_WORD_double2(X) X(kiln_double2, KILN_DOUBLE, 2)
#define KILN_IMPL_WORD_double3(X) X(kiln_double3, KILN_DOUBLE, 3)
#define KILN_IMPL_WORD_double4(X) X(kiln_double4, KILN_DOUBLE, 4)
#define KILN_IMPL_WORD_half(X)    X(KILN_IMPL_C_TYPE_half, KILN_HALF, 1)
#define KILN_IMPL_WORD_half2(X)   X(kiln_half2, KILN_HALF, 2)
#define KILN_IMPL_WORD_half3(X)   X(kiln_half3, KILN_HALF, 3)
#define KILN_IMPL_WORD_half4(X)   X(kiln_half4, KILN_HALF, 4)
#define KILN_IMPL_WORD_bfloat16(X)  X(KILN_IMPL_C_TYPE_bfloat16, KILN_BFLOAT16, 1)
#define KILN_IMPL_WORD_bfloat162(X) X(kiln_bfloat162, KILN_BFLOAT16, 2)
#define KILN_IMPL_WORD_bfloat163(X) X(kiln_bfloat163, KILN_BFLOAT16, 3)
#define KILN_IMPL_WORD_bfloat164(X) X(kiln_bfloat164, KILN_BFLOAT16, 4)

/* X(word) for each operand word. */
#define KILN_IMPL_EACH_PIXEL_WORD(X)                                                                   \
    KILN_IMPL_EACH_WIDTH(X, _uchar) KILN_IMPL_EACH_WIDTH(X, _schar) KILN_IMPL_EACH_WIDTH(X, _ushort)   \
    KILN_IMPL_EACH_WIDTH(X, _short) KILN_IMPL_EACH_WIDTH(X, _int) KILN_IMPL_EACH_WIDTH(X, _float)      \
    KILN_IMPL_EACH_WIDTH(X, _double) KILN_IMPL_EACH_WIDTH(X, _half) KILN_IMPL_EACH_WIDTH(X, _bfloat16)
#define KILN_IMPL_EACH_WIDTH(X, type) X(type) X(type##2) X(type##3) X(type##4)
/* clang-format on */

typedef struct {
    int64_t x, y;  /* of the pixel, in the views */
    int64_t image; /* 0 outside a batch */
    int channel;   /* 0 for a function on whole pixels */
} kiln_place;

#endif
