/* What the stencil engine is told. Each result is a function of a window of the source. A block takes a tile of the
 * destination: it loads the tile and its halo as a patch, with the border filled in, computes a patch of results, and
 * stores that. So its kernels know nothing of borders, steps or alignment:
 *
 *     separable.h   any filter that is a pass down and then one across; it alone reads the image without a patch
 *     banded.h      blurs of bytes on tensor cores, faster than that
 *     general.h     any weights, derivatives, and morphology by an element
 *     three.h       medians, and derivatives of bytes, in a 3x3 window
 *     rectangle.h   morphology by a rectangle, as a few 3x3 passes
 *     median.h      medians of side 5 and 7; median_counting.h has larger ones
 *     pyramid.h     pyr_down and pyr_up
 *     bilateral.h   the bilateral filter
 *     cells.h       a user's function
 *
 * core/filter.h and core/rank.h have the arithmetic. A row is plain elements, in which a neighbour is as many elements
 * away as there are channels, so one kernel serves every count. A launch takes up to four of them. */
#ifndef KILN_IMPL_ENGINE_STENCIL_JOB_H
#define KILN_IMPL_ENGINE_STENCIL_JOB_H

#include "../../block/halo.h"
#include "../../block/tiling.h"
#include "../../core/filter.h"
#include "../../core/window.h"
#include "tuning.h"

/* Each built-in filter's job starts with this. */
typedef struct {
    kiln_impl_bordered src;
    kiln_impl_operand dst;
    kiln_impl_tiling tiling;
    int32_t lead;          /* elements by which the first tile starts before the row, so that the others are aligned */
    int32_t width;         /* of a tile, in elements */
    int32_t rows;          /* of a tile */
    int32_t dst_elements;  /* in a row */
    int32_t dst_rows;      /* in an image */
    int16_t window_width;  /* pixels */
    int16_t window_height; /* pixels */
    bool zeros;            /* some weight is 0 */
    uint8_t store_bits;    /* 2 to the power of this is the lanes that store a row */
    kiln_impl_divisor vectors; /* in a row of the source's patch, which starts shared memory */
    int32_t margin;            /* bytes in that row before the tile */
    int32_t results;           /* the offset in shared memory of the results' patch */
    int32_t results_pitch;     /* bytes */
    int32_t extra;             /* the offset of whatever else a kernel keeps */
} kiln_impl_stencil_job;

/* An adaptive threshold gives `above` where a pixel less its blur is over `level`, and otherwise `below`. */
typedef struct {
    int32_t level;
    uint32_t above;
    uint32_t below;
    bool used;
} kiln_impl_adaptive;

typedef struct {
    kiln_impl_stencil_job stencil;
    kiln_impl_value flip;     /* for the least tap: 0, or the mask that makes it the greatest */
    double inverses[2];       /* of the window's width and height */
    kiln_impl_divisor area;   /* of the window */
    kiln_impl_divisor loaded; /* elements in a row of the tile and its halo */
    kiln_impl_divisor runs;   /* in a row of the tile, counting each channel's */
    int32_t sums;             /* the offset in shared memory of the first pass's sums */
    int32_t sums_pitch;       /* bytes */
    kiln_impl_adaptive adaptive;
    uint32_t weights[2][2 * (KILN_MAX_SEPARABLE_SIDE + KILN_IMPL_TAP_GROUP)]; /* across and down, in the sum type */
} kiln_impl_separable_job;

/* The results of a thread in the pass down, which are also a tile's rows. */
KILN_IMPL_FN int kiln_impl_run_down(kiln_impl_filter f)
{
    return f.kind == KILN_IMPL_DEVIATION || kiln_impl_sum_bytes(f) == 8 ? KILN_IMPL_SHORT_RUN : KILN_IMPL_LONG_RUN;
}

/* And in the pass across, where a deviation's results share nothing. They are odd, which spreads a warp over the banks.
 */
KILN_IMPL_FN int kiln_impl_run_across(kiln_impl_filter f)
{
    return f.kind == KILN_IMPL_DEVIATION ? 1 : kiln_impl_run_down(f) - 1;
}

enum {
    KILN_IMPL_BAND_DEPTH = 32, /* bytes or rows that one product takes in */
    KILN_IMPL_BAND_SIDE = 16,  /* and that it gives */
    KILN_IMPL_MOST_PRODUCTS_ACROSS = 17,
    KILN_IMPL_MOST_PRODUCTS_DOWN = 5
};

/* Weights with zeros around them, and across also between them, one for each other channel. */
typedef struct {
    kiln_impl_stencil_job stencil;
    int32_t products[2]; /* that a result needs, across and down */
    int32_t groups;      /* of 16 rows, that 16 rows of results need */
    int32_t left;        /* bytes by which the first product across starts before its results */
    float inverse;       /* 2^126 over the window's area */
    kiln_impl_adaptive adaptive;
    uint32_t bands[(KILN_IMPL_MOST_PRODUCTS_ACROSS + KILN_IMPL_MOST_PRODUCTS_DOWN + 3) * KILN_IMPL_BAND_DEPTH / 4];
} kiln_impl_banded_job;

/* The weights follow this, in the sum type: column by column, and then the same for any second destination. */
typedef struct {
    kiln_impl_stencil_job stencil;
    kiln_impl_operand second; /* destination */
    uint8_t bases[2][2];      /* for each destination, the x and y in the window of a tap that counts */
} kiln_impl_general_job;

typedef struct {
    kiln_impl_stencil_job stencil;
    kiln_impl_value flip;                       /* as in a separable job */
    uint32_t columns[KILN_MAX_ELEMENT_SIDE][2]; /* a bit for each row that is set */
} kiln_impl_element_job;

/* A morphology's stages. Bit 0 is set if the first takes the maximum, and bit 1 if there is a second. */
enum { KILN_IMPL_ERODE, KILN_IMPL_DILATE, KILN_IMPL_OPEN, KILN_IMPL_CLOSE };

/* Takes the extreme of up to 3x3 spaced taps. */
typedef struct {
    kiln_impl_divisor columns; /* of lanes */
    kiln_impl_divisor spacing; /* rows between the taps, and between a thread's results */
    int32_t start;             /* the offset in a buffer of the first result */
    int32_t rows;              /* of results, in a whole tile */
    int32_t length;            /* of a thread's walk, in results */
    int32_t walks;             /* in all */
    int32_t left;              /* bytes to the tap before */
    int32_t right;             /* and to the one after */
    int32_t taps;              /* down: the row alone, with one above, or with one above and one below */
} kiln_impl_pass;

enum { KILN_IMPL_MOST_PASSES = 6 };

typedef struct {
    kiln_impl_stencil_job stencil;
    uint64_t second_value[4]; /* the border of an opening's or closing's second stage */
    bool first;               /* whether each stage runs */
    bool second;
    int32_t count;  /* of passes in a stage */
    int32_t buffer; /* bytes in each of the two that the passes go between */
    kiln_impl_pass passes[KILN_IMPL_MOST_PASSES];
} kiln_impl_rectangle_job;

typedef struct {
    kiln_impl_stencil_job stencil;
    float scale;                                 /* a weight is 2 to the minus square of a distance times this */
    float spatial[KILN_MAX_WINDOW_SIDE / 2 + 1]; /* the weight of each distance along an axis */
    uint8_t reach[KILN_MAX_WINDOW_SIDE / 2 + 1]; /* half the disc's width, at each distance from its middle row */
} kiln_impl_bilateral_job;

#endif
