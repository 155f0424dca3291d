/* Device memory and errors, for programs that exit at the first failure. */
#ifndef DEVICE_H
#define DEVICE_H

#include <kiln/memory.h>

#include "picture.h"

enum { EXIT_USAGE = 2, EXIT_NO_GPU = 77 };

void require_gpu(void);
void check(kiln_status status);

/* These two last until the program ends. */
kiln_mat on_device(int64_t rows, int64_t cols, int channels, kiln_type type);
kiln_workspace new_workspace(size_t size);

/* Downloads a matrix into dense memory, and waits for it. */
void fetch(kiln_mat device, void *host, kiln_stream stream);

/* The same into a PNG file. */
void save(kiln_mat device, const char *path, kiln_stream stream);

#endif
