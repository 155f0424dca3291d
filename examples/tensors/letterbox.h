/* Crops of a BGR frame into one batch of square RGB tensors in half precision, with values from 0 to 1. Each crop is
 * resized bilinearly to fit, keeps its proportions, and is centred between grey bars. */
#ifndef LETTERBOX_H
#define LETTERBOX_H

#include <math.h>

#include <kiln/kiln.h>

enum { CROPS = 32, BAR_GREY = 114 };

typedef struct {
    int x, y, width, height;
} box;

typedef struct {
    box from, to;         /* in the frame, and in the tensor */
    float x_step, y_step; /* pixels of the frame for each of the tensor */
} fitting;

typedef struct {
    kiln_mat frame;
    fitting crops[CROPS];
} letterboxing;

/* The crop isn't empty. */
static inline fitting fit(box crop, int side)
{
    const double scale = (double)side / (crop.width > crop.height ? crop.width : crop.height);
    const int width = (int)fmax(crop.width * scale + 0.5, 1.0), height = (int)fmax(crop.height * scale + 0.5, 1.0);
    const fitting f = {crop,
                       {(side - width) / 2, (side - height) / 2, width, height},
                       (float)crop.width / (float)width,
                       (float)crop.height / (float)height};
    return f;
}

/* The two pixels around the centre of resized pixel n, among `count`, and the weight of the second. */
typedef struct {
    int first, second;
    float weight;
} taps;

KILN_FN taps taps_for(int n, float step, int count)
{
    const float place = fmaxf(((float)n + 0.5F) * step - 0.5F, 0);
    const int first = (int)place;
    const taps t = {first, first + 1 < count ? first + 1 : first, place - (float)first};
    return t;
}

KILN_FN float blend(const uint8_t *row, taps across)
{
    const float left = row[3 * (ptrdiff_t)across.first], right = row[3 * (ptrdiff_t)across.second];
    return left + across.weight * (right - left);
}

KILN_FN void letterbox_pixel(kiln_place at, const letterboxing *l, kiln_half *red, kiln_half *green, kiln_half *blue)
{
    const fitting *f = &l->crops[at.image];
    const int x = (int)at.x - f->to.x, y = (int)at.y - f->to.y;
    float bgr[3] = {BAR_GREY, BAR_GREY, BAR_GREY};
    if (x >= 0 && x < f->to.width && y >= 0 && y < f->to.height) {
        const taps across = taps_for(x, f->x_step, f->from.width), down = taps_for(y, f->y_step, f->from.height);
        const uint8_t *upper = (const uint8_t *)kiln_mat_at(&l->frame, f->from.x, f->from.y + down.first);
        const uint8_t *lower = (const uint8_t *)kiln_mat_at(&l->frame, f->from.x, f->from.y + down.second);
        for (int i = 0; i < 3; i++) {
            const float above = blend(upper + i, across);
            bgr[i] = above + down.weight * (blend(lower + i, across) - above);
        }
    }
    *red = KILN_SATURATE(half, bgr[2] * (1.0F / 255));
    *green = KILN_SATURATE(half, bgr[1] * (1.0F / 255));
    *blue = KILN_SATURATE(half, bgr[0] * (1.0F / 255));
}

/* letterbox(letterboxing, reds, greens, blues, stream) */
KILN_DEFINE_MAP(letterbox, letterbox_pixel, letterboxing, (), (half, half, half), placed, batched)

/* The tensor is dense, of CROPS x 3 x side x side. kiln can't check what a function gathers, so every crop must lie
 * inside the frame. */
static inline kiln_status crops_to_tensor(kiln_mat frame, const box *crops, int side, kiln_half *tensor,
                                          kiln_stream stream)
{
    letterboxing l;
    l.frame = frame;
    for (int i = 0; i < CROPS; i++)
        l.crops[i] = fit(crops[i], side);
    const size_t plane = (size_t)side * (size_t)side;
    kiln_batch planes[3];
    for (size_t i = 0; i < 3; i++)
        planes[i] = kiln_batch_of(kiln_mat_wrap(tensor + i * plane, side, side, 1, KILN_HALF, 0), CROPS,
                                  3 * plane * sizeof *tensor);
    return letterbox(l, planes[0], planes[1], planes[2], stream);
}

#endif
