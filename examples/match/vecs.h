/* Sets of descriptors in host memory. */
#ifndef VECS_H
#define VECS_H

#include <kiln/kiln.h>

/* The name that starts each message. */
extern const char program[];

/* `memory` is the caller's to free. */
typedef struct {
    void *memory;
    kiln_mat rows;
} descriptors;

/* One of several nearly equal runs of a set's rows, counted from 0. */
typedef struct {
    int number, of;
} shard;

/* Reads a .bvecs or .fvecs file, in which each row is a little-endian 32-bit length and then that many bytes or floats.
 * On failure it prints why, and returns false. */
bool read_vecs(const char *path, shard part, descriptors *set);

/* Two views of one made-up scene: each fourth row of view 1 is a row of view 0 with some bits changed. */
bool make_descriptors(int view, shard part, descriptors *set);

#endif
