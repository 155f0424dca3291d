/* A motion detector: blur, compare with a running background, clean the mask, and measure it. kernels.cu holds the
 * code.
 */
#ifndef DETECTOR_H
#define DETECTOR_H

#include <math.h>

#include "motion.h"

/* Marks what stands out from the background, and moves the background towards the frame as accumulate_weighted does.
 * As one kernel, the two read the background once. */
KILN_FN void stands_out(uint8_t now, float background, const motion *m, uint8_t *mask, float *updated)
{
    const float difference = (float)now - background;
    *mask = fabsf(difference) > (float)m->limit ? 255 : 0;
    *updated = fmaf(difference, 0.05F, background);
}

/* Magenta where something moves, over a dim frame. */
KILN_FN kiln_uchar3 marked(uint8_t gray, uint8_t mask)
{
    const uint8_t dim = gray / 2;
    const kiln_uchar3 still = {{dim, dim, dim}}, moving = {{255, 0, 255}};
    return mask ? moving : still;
}

/* clang-format off */
#define DETECTOR_KERNELS(X) X(gaussian, uchar) X(open, uchar) X(close, uchar) X(bounding_box, uchar)
#define DETECTOR_MAPS(X) \
    X(find_foreground, stands_out, motion, (uchar, float), (uchar, float)) \
    X(mark_motion, marked, void, (uchar, uchar), uchar3)
#define PROGRAM_KERNELS(X) X(rgb_to_nv12, uchar) X(convert, uchar, float) X(set, uchar)

DETECTOR_KERNELS(KILN_DECLARE)
DETECTOR_MAPS(KILN_DECLARE_MAP)
PROGRAM_KERNELS(KILN_DECLARE)
/* clang-format on */

enum { LIMIT = 25 };

/* The images are of one size and one channel. */
typedef struct {
    kiln_mat luma;       /* an NV12 frame's first plane, which is its gray image already */
    kiln_mat background; /* float */
    kiln_mat blurred;
    kiln_mat opened;
    kiln_mat mask;
    kiln_mat box;   /* four ints */
    kiln_mat count; /* a double */
    kiln_workspace workspace;
} detector;

static inline kiln_status blur_frame(const detector *d, kiln_stream stream)
{
    return kiln_gaussian_uchar(d->luma, 5, 5, 0, 0, kiln_border_of(KILN_BORDER_REFLECT_101), d->blurred, stream);
}

/* Takes the frame in `luma`. Nothing here waits for the host, so a graph can replay it. */
static inline kiln_status detect_motion(const detector *d, kiln_stream stream)
{
    const motion limit = {LIMIT};
    kiln_status status = blur_frame(d, stream);
    status = status ? status : find_foreground(d->blurred, d->background, limit, d->mask, d->background, stream);
    status = status ? status : kiln_open_uchar(d->mask, 3, 3, d->opened, d->workspace, stream);
    status = status ? status : kiln_close_uchar(d->opened, 3, 3, d->mask, d->workspace, stream);
    return status ? status : kiln_bounding_box_uchar(d->mask, d->box, d->count, d->workspace, stream);
}

#endif
