/* Images for the tests of sampling and filters, and a reference in double that shares no code with kiln. */
#ifndef IMAGES_H
#define IMAGES_H

#include "arena.h"

/* A scattered view of finite values, within image_scale() of zero. */
kiln_mat random_image(int64_t rows, int64_t cols, int channels, kiln_type type);
void mirror_scramble(kiln_mat view);
double image_scale(kiln_type type);

/* An element of a view on the host. */
double element_value(const kiln_mat *host, int64_t y, int64_t x, int channel);

/* A view's contents on the device, which the mirror takes over. */
void adopt_and_verify(kiln_mat view);

/* Fails unless an element is within the type's rounding of `exact`, and `slack` more. */
void expect_near(const kiln_mat *host, int64_t y, int64_t x, int channel, double exact, double slack);

/* What the working type may lose in this many taps of an image's values. */
double working_error(kiln_type type, double taps);

/* The same at any row and column, where the border stands in. */
double bordered_value(const kiln_mat *host, int64_t y, int64_t x, int channel, const kiln_border *border);

double keys_kernel(double distance, double a);

/* A source on the host at any position, from 1, 2 or 4 taps along each axis. */
double sample_exactly(const kiln_mat *host, double x, double y, int channel, int taps, const kiln_border *border);

kiln_border random_border(kiln_type type, int channels);

/* Positions in and around a source, some of them whole, far outside or not finite. */
void mirror_scatter(kiln_mat map, int channel, int64_t side);

#endif
