/* RGB pictures in host memory, as dense three-channel uchar views. A function that fails says why on stderr. */
#ifndef PICTURE_H
#define PICTURE_H

#include <kiln/kiln.h>

/* The name that starts each message. */
extern const char program[];

/* A view with null data on failure. Free the data with free(). */
kiln_mat new_picture(int64_t rows, int64_t cols);

/* Reads two pictures of one size, or with no paths draws two frames of a scene. After a success, free both. */
bool read_pair(kiln_mat *pair, char *const *paths);

bool write_png(const char *path, kiln_mat picture);

#endif
