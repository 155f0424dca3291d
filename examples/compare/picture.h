/* RGB pictures in host memory, as dense three-channel uchar views. A function that fails says why on stderr. */
#ifndef PICTURE_H
#define PICTURE_H

#include <kiln/kiln.h>

/* These return a view with null data on failure. Free the data with free(). */
kiln_mat new_picture(int64_t rows, int64_t cols);
kiln_mat read_picture(const char *path);
/* A landscape with a ball, at a place that depends on the frame. */
kiln_mat draw_scene(int frame);

bool write_png(const char *path, kiln_mat picture);

#endif
