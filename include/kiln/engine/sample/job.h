/* What the sampling engine is told. Its destinations have other sizes or shapes than its sources, so each block takes a
 * tile of the destination, and finds the source pixels, or taps, that those need. It has six kernels:
 *
 *     resize.h  resizes with one, two or four taps along each axis
 *     shrink.h  shrinks bytes linearly, faster than that
 *     window.h  resizes with windows that grow with the ratio
 *     area.h    takes the means of short windows, faster than that
 *     warp.h    samples where a transform or a map says
 *     tensor.h  converts, resizes, pads and normalises frames, with taps of its own or through window.h
 *
 * core/resample.h and core/blend.h have the arithmetic. window.h and warp.h take up to four channels in a launch. */
#ifndef KILN_IMPL_ENGINE_SAMPLE_JOB_H
#define KILN_IMPL_ENGINE_SAMPLE_JOB_H

#include "../../block/tiling.h"
#include "../../block/values.h"
#include "../../core/frame.h"
#include "tuning.h"

/* Each job starts with this. */
typedef struct {
    kiln_impl_tiling tiling;
    kiln_impl_operand src;
    kiln_impl_operand dst;
} kiln_impl_sample_views;

typedef struct {
    kiln_impl_sample_views views;
    kiln_impl_axis across;
    kiln_impl_axis down;
    kiln_impl_divisor channels;
    int32_t rows;     /* in a tile */
    int32_t lead;     /* bytes by which the first tile starts before the row, so that its words are aligned */
    bool shifted;     /* rows differ in their phase within a word, so each takes bytes from the next lane */
    bool sparse;      /* destination rows share no source row, and each has slots of its own */
    uint32_t vectors; /* of shared memory for each slot; 0 if the source is read where it is */
} kiln_impl_resize_job;

typedef struct {
    kiln_impl_sample_views views;
    kiln_impl_axis across;
    kiln_impl_axis down;
    int32_t channels;
    int32_t lead;   /* as for a warp */
    int32_t margin; /* bytes at each end of a source row whose words may stick out of it */
} kiln_impl_shrink_job;

/* The most that a block of window.h holds at once. */
typedef struct {
    int32_t cols;        /* of its tile */
    int32_t rows;        /* of its tile */
    int32_t channels;    /* 1 to 4 */
    int32_t taps_across; /* weights for each column, a multiple of four */
    int32_t taps_down;   /* weights for each row */
    int32_t chunk;       /* pixels of a source row */
} kiln_impl_window_shape;

typedef struct {
    kiln_impl_sample_views views;
    kiln_impl_axis across;
    kiln_impl_axis down;
    kiln_impl_window_shape shape;
    int32_t view_channels;
} kiln_impl_windowed_job;

typedef struct {
    kiln_impl_sample_views views;
    kiln_impl_axis across;
    kiln_impl_axis down;
    kiln_impl_divisor channels;
    kiln_impl_divisor new_cols; /* across.to */
    kiln_impl_divisor new_rows; /* down.to */
    int32_t cols;               /* in a tile, which has one row */
    double shares[2];           /* 1 / across.from and 1 / down.from; bytes use the next four instead */
    float row_unit;             /* the weight of a source row's new_rows-th part */
    float column_unit;          /* the same for a column, whose whole weight is 1 */
    float scale;                /* from a window's weighted sum to its mean */
    float bias;                 /* that is added to the sum, so that halves round up; or 0 */
} kiln_impl_area_job;

/* A source that is read at any position. Its address is apart from this, since it differs between images. */
typedef struct {
    uint32_t step; /* bytes between rows */
    int32_t cols;
    int32_t rows;
    int32_t channels;    /* that are read, 1 to 4 */
    int32_t pixel_bytes; /* from one pixel to the next */
    uint32_t inner_cols; /* from the margin on, where two pixels of bytes can be read as aligned words */
    bool whole;          /* pixels can be read whole, or a vector at a time */
    kiln_border_mode mode;
    uint32_t byte_values;     /* the border's, as a word of bytes */
    kiln_impl_value value[4]; /* the border's, as elements */
} kiln_impl_sampled;

typedef enum { KILN_IMPL_AFFINE, KILN_IMPL_PERSPECTIVE, KILN_IMPL_REMAP } kiln_impl_warp_kind;

typedef struct {
    kiln_impl_sample_views views;
    kiln_impl_sampled source;
    int32_t cols;           /* of the destination */
    int32_t rows;           /* of the destination */
    int32_t tile_rows;      /* a power of two */
    int32_t lead;           /* pixels by which the first tile starts before the row, so that the others are aligned */
    kiln_transform inverse; /* from destination to source, outside a batch */
    kiln_impl_operand maps[2]; /* of x and of y; or in the first, a batch's transforms, whose stride is their step */
    int32_t map_channels;      /* floats from one entry of a map to the next; or numbers in a transform */
    bool float_transforms;     /* they aren't doubles */
} kiln_impl_warp_job;

typedef struct {
    const char *pixels;
    const char *chroma;
    uint32_t step;        /* bytes between rows of pixels */
    uint32_t chroma_step; /* and of chroma */
    int32_t cols;
    int32_t rows;
    kiln_rect crop; /* boxes take the place of these two */
    kiln_rect place;
    uint8_t format;   /* a kiln_format */
    uint8_t channels; /* of the pixels */
    uint8_t decoder;  /* which of the job's */
} kiln_impl_frame;

typedef struct {
    kiln_impl_sample_views views; /* the source is the boxes, if there are any */
    int32_t cols;                 /* of the tensor */
    int32_t rows;                 /* of the tensor */
    int32_t channels;             /* of the tensor: 1 or 3 */
    bool planar;                  /* each channel is an image of the destination */
    bool rgb;                     /* red comes first */
    float scale[3];               /* each of these three is for blue, green and red; or for gray */
    float offset[3];
    int32_t padding[3];
    const char *box_count; /* null without boxes */
    int32_t box_cols;      /* 4, or 5 where each box starts with its frame's number */
    bool float_boxes;      /* they aren't ints */
    kiln_fit fit;          /* of each box */
    int32_t first_box;     /* of this launch */
    int32_t first_frame;   /* of this launch */
    int32_t frame_count;   /* of the call */
    kiln_impl_yuv_decoder decoders[2 * (KILN_BT2020_FULL + 1)]; /* of each standard, for 8 bits and for 10 */
    kiln_impl_frame frames[KILN_IMPL_TENSOR_FRAMES];
} kiln_impl_tensor_job;

#endif
