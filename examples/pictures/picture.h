/* Pictures in host memory, as dense RGB or RGBA views of uchar or ushort. A function that fails says why on stderr. */
#ifndef PICTURE_H
#define PICTURE_H

#include <kiln/kiln.h>

/* The name that starts each message. */
extern const char program[];

/* A view with null data on failure. Free the data with free(). */
kiln_mat new_picture(int64_t rows, int64_t cols, int channels, kiln_type type);

/* Two frames of a scene, in RGB bytes. Free both, even after a failure. */
bool draw_pair(kiln_mat *pair);

/* A file, upright, with alpha if it has that, and as ushort if it has over 8 bits; one of over `most_bits` is refused.
 * Free it, even after a failure. */
bool read_picture(kiln_mat *picture, const char *path, unsigned most_bits);

/* The same for two files of one size. Both get alpha or ushort if either does. */
bool read_pair(kiln_mat *pair, char *const *paths, unsigned most_bits);

bool write_png(const char *path, kiln_mat picture);

#endif
