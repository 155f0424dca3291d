#include "filter_stamps.h"

/* The sum of the sizes of Sobel's two derivatives. */
KILN_FN uint8_t magnitude_at(kiln_window_uchar w)
{
    const int dx = KILN_AT(w, 1, -1) + 2 * KILN_AT(w, 1, 0) + KILN_AT(w, 1, 1) - KILN_AT(w, -1, -1) -
                   2 * KILN_AT(w, -1, 0) - KILN_AT(w, -1, 1);
    const int dy = KILN_AT(w, -1, 1) + 2 * KILN_AT(w, 0, 1) + KILN_AT(w, 1, 1) - KILN_AT(w, -1, -1) -
                   2 * KILN_AT(w, 0, -1) - KILN_AT(w, 1, -1);
    return KILN_SATURATE(uchar, abs(dx) + abs(dy));
}

FILTER_STAMPS(KILN_EXPORT)
USER_STAMP(KILN_EXPORT_STENCIL)
