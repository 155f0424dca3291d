/* Borders, rectangles and transforms. They work in any file, with CUDA or without. */
#ifndef KILN_IMPL_CORE_GEOMETRY_H
#define KILN_IMPL_CORE_GEOMETRY_H

#include <math.h>

#include "../backend/convert.h"
#include "types.h"

/* What stands in for the pixels outside abcd. The numbers are OpenCV's. */
typedef enum {
    KILN_BORDER_CONSTANT,   /* vv|abcd|vv, where v is the border's value */
    KILN_BORDER_REPLICATE,  /* aa|abcd|dd */
    KILN_BORDER_REFLECT,    /* ba|abcd|dc */
    KILN_BORDER_WRAP,       /* cd|abcd|ab */
    KILN_BORDER_REFLECT_101 /* cb|abcd|cb */
} kiln_border_mode;

typedef struct {
    kiln_border_mode mode;
    kiln_scalar value; /* also what a NaN position gives, in every mode */
} kiln_border;

/* A border whose value is zero. */
KILN_IMPL_FN kiln_border kiln_border_of(kiln_border_mode mode)
{
    const kiln_border border = {mode, {{0, 0, 0, 0}}};
    return border;
}

KILN_IMPL_FN kiln_border kiln_border_value(kiln_scalar value)
{
    const kiln_border border = {KILN_BORDER_CONSTANT, value};
    return border;
}

/* In pixels. */
typedef struct {
    int x;
    int y;
    int width;
    int height;
} kiln_rect;

KILN_IMPL_FN kiln_rect kiln_rect_of(int x, int y, int width, int height)
{
    const kiln_rect rect = {x, y, width, height};
    return rect;
}

typedef struct {
    double x;
    double y;
} kiln_point;

/* Takes a source position (x, y, 1), as a column, to the destination. Whole coordinates are pixel centres. */
typedef struct {
    double m[3][3];
} kiln_transform;

/* Takes (x, y) to (a x + b y + c, d x + e y + f). */
KILN_IMPL_FN kiln_transform kiln_transform_affine(double a, double b, double c, double d, double e, double f)
{
    const kiln_transform t = {{{a, b, c}, {d, e, f}, {0, 0, 1}}};
    return t;
}

/* Turns anticlockwise about (x, y), and scales, as cv::getRotationMatrix2D does. */
KILN_IMPL_FN kiln_transform kiln_transform_rotation(double x, double y, double degrees, double scale)
{
    const double angle = degrees * (3.14159265358979323846 / 180), c = scale * cos(angle), s = scale * sin(angle);
    return kiln_transform_affine(c, s, x - c * x - s * y, -s, c, y + s * x - c * y);
}

/* What `first` and then `second` do. */
KILN_IMPL_FN kiln_transform kiln_transform_compose(kiln_transform first, kiln_transform second)
{
    kiln_transform both;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            both.m[i][j] =
                second.m[i][0] * first.m[0][j] + second.m[i][1] * first.m[1][j] + second.m[i][2] * first.m[2][j];
    return both;
}

KILN_IMPL_FN kiln_point kiln_transform_point(kiln_transform t, double x, double y)
{
    const double w = t.m[2][0] * x + t.m[2][1] * y + t.m[2][2];
    const kiln_point point = {(t.m[0][0] * x + t.m[0][1] * y + t.m[0][2]) / w,
                              (t.m[1][0] * x + t.m[1][1] * y + t.m[1][2]) / w};
    return point;
}

KILN_IMPL_FN bool kiln_impl_is_finite(double value)
{
    return (kiln_impl_bits_of_double(value) >> 52 & 0x7FF) != 0x7FF;
}

KILN_IMPL_FN bool kiln_impl_is_affine(const kiln_transform *t)
{
    return t->m[2][0] == 0 && t->m[2][1] == 0 && t->m[2][2] == 1;
}

/* The inverse, with the same bits on the host and the device. A transform that isn't finite, or whose determinant is
 * lost in rounding, gives NaNs, which every warp refuses. */
KILN_IMPL_FN kiln_transform kiln_transform_invert(kiln_transform t)
{
    kiln_transform inverse;
    double determinant = 0, terms = 0;
    KILN_IMPL_UNROLL
    for (int n = 0; n < 9; n++) {
        const int i = n / 3, j = n % 3;
        const double *row = t.m[(i + 1) % 3], *next = t.m[(i + 2) % 3];
        const double plus = kiln_impl_product(row[(j + 1) % 3], next[(j + 2) % 3]);
        const double minus = kiln_impl_product(row[(j + 2) % 3], next[(j + 1) % 3]);
        inverse.m[j][i] = plus - minus;
        determinant += i == 2 ? kiln_impl_product(t.m[i][j], plus - minus) : 0;
        terms += i == 2 ? kiln_impl_product(fabs(t.m[i][j]), fabs(plus) + fabs(minus)) : 0;
    }
    bool regular = fabs(determinant) > terms * 1e-15;
    KILN_IMPL_UNROLL
    for (int n = 0; n < 9; n++) {
        inverse.m[n / 3][n % 3] /= regular ? determinant : 1;
        regular = regular && kiln_impl_is_finite(inverse.m[n / 3][n % 3]);
    }
    KILN_IMPL_UNROLL
    for (int n = 0; n < 9; n++)
        inverse.m[n / 3][n % 3] = regular ? inverse.m[n / 3][n % 3] : (double)KILN_IMPL_NAN;
    return inverse;
}

#endif
