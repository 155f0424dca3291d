/* The limits of filters' windows, and the elements of morphology. They work in any file, with CUDA or without. */
#ifndef KILN_IMPL_CORE_WINDOW_H
#define KILN_IMPL_CORE_WINDOW_H

#include "../backend/compiler.h"

/* The longest side of each kind of window. */
#define KILN_MAX_WINDOW_SIDE 31
#define KILN_MAX_ELEMENT_SIDE 63
#define KILN_MAX_SEPARABLE_SIDE 127
#define KILN_MAX_RECTANGLE_SIDE 255

/* These two write width x height bytes of 0 or 1, row by row, and return them. */
KILN_IMPL_HOST uint8_t *kiln_element_cross(uint8_t *element, int width, int height)
{
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            element[(ptrdiff_t)y * width + x] = x == width / 2 || y == height / 2;
    return element;
}

/* A row reaches as far from the middle column as the ellipse does, to the nearest pixel. */
KILN_IMPL_HOST uint8_t *kiln_element_ellipse(uint8_t *element, int width, int height)
{
    const int a = width / 2, b = height / 2;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const double inner = (x < a ? a - x : x - a) - 0.5, dy = y - b;
            element[(ptrdiff_t)y * width + x] = x == a || inner * inner * b * b < ((double)b * b - dy * dy) * a * a;
        }
    }
    return element;
}

#endif
