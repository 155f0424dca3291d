/* Launchers that are built with KILN_CHECK_POINTERS: one for each way in which engines check their views. */
#ifndef CHECKED_STAMPS_H
#define CHECKED_STAMPS_H

#include <kiln/kiln.h>

enum { CHECKED_COPY, CHECKED_TRANSPOSE, CHECKED_FLIP, CHECKED_SPLIT, CHECKED_PAIRWISE, CHECKED_LAUNCHERS };

/* The views are square, of one channel. All are uchar, except a pairwise destination, which is float. */
KILN_IMPL_EXTERN kiln_status run_checked(int launcher, kiln_mat src, kiln_mat dst);
KILN_IMPL_EXTERN kiln_status checked_batch_copy(kiln_batch src, kiln_batch dst);
KILN_IMPL_EXTERN kiln_status checked_sum(kiln_mat src, kiln_mat result, kiln_workspace workspace);
KILN_IMPL_EXTERN kiln_status checked_upload(kiln_mat host, kiln_mat device);

#endif
