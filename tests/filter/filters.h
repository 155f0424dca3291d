/* The tested filters behind one signature, and their cases. */
#ifndef FILTERS_H
#define FILTERS_H

#include "filter_stamps.h"
#include "images.h"

/* Every launcher's arguments, by the names in its form. */
typedef struct {
    kiln_batch src;
    union {
        kiln_batch dst;
        kiln_batch dst_x;
    };
    kiln_batch dst_y;
    union {
        int width;
        int size;
    };
    int height;
    int dx;
    int dy;
    union {
        double sigma_x;
        double sigma_color;
        double offset;
    };
    union {
        double sigma_y;
        double sigma_space;
        double maximum;
    };
    union {
        const double *weights;
        const double *weights_x;
    };
    const double *weights_y;
    const uint8_t *element;
    kiln_border border;
    kiln_workspace workspace;
    kiln_stream stream;
} filter_args;

typedef struct {
    const char *name;
    kiln_type from;
    kiln_type to;
    kiln_status (*launch)(const filter_args *);
    size_t (*workspace_size)(const filter_args *); /* or null */
} filter_entry;

extern const filter_entry filters[];
extern const size_t filter_count;

/* Whether the filter's name has this word. */
bool is_named(const filter_entry *f, const char *word);
const filter_entry *find_filter(const char *name, kiln_type from);

/* Arguments that the filter takes, with sides of at most these, and a random border and weights. It has no views. */
filter_args random_window(const filter_entry *f, int width, int height, int channels);

/* Starts a case: gives the arguments views of a random image, aligned alike or scattered, and a workspace. */
void add_images(const filter_entry *f, filter_args *a, int64_t images, int64_t rows, int64_t cols, int channels);

/* Uploads, runs the filter, compares its results with the reference, and checks that nothing else changed. */
void expect_filtered(const filter_entry *f, const filter_args *a);

/* The same on `count` seeded images and windows, from 1x1 up and around the tiles' edges. */
void sweep_filter(const filter_entry *f, int count, int longest);

/* filter_reference.c, which shares no code with kiln. A result may be any from `low` to `high`, once those are rounded.
 */
typedef struct {
    double low;
    double high;
} interval;

/* Call this before each image. */
void prepare_reference(const filter_entry *f, const filter_args *a, const kiln_mat *host);
interval reference_at(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination);

#endif
