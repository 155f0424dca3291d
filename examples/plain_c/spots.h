#ifndef SPOTS_H
#define SPOTS_H

#include <kiln/kiln.h>

/* Counts the pixels of a one-channel image on the device that are above the level, and waits for the answer. */
kiln_status count_spots(kiln_mat image, double level, double *count);

#endif
