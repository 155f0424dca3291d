/* Fits a turn, a scale and a shift to matched points, some of which are wrong. kiln leaves this to the host. */
#ifndef FIT_H
#define FIT_H

#include <complex.h>

#include <kiln/kiln.h>

/* Points are complex numbers, in which the transform is to = turn * from + shift. */
typedef struct {
    double complex from, to;
} point_pair;

/* Returns how many of the pairs agree with it to within two pixels. */
int fit_similarity(const point_pair *pairs, int count, kiln_transform *transform);

#endif
