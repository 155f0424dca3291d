#define KILN_CHECK_POINTERS
#include "checked_stamps.h"

#include <kiln/memory.h>

KILN_DEFINE(copy, uchar)
KILN_DEFINE(transpose, uchar)
KILN_DEFINE(flip_horizontal, uchar)
KILN_DEFINE(split, uchar)
KILN_DEFINE(pairwise_hamming, uchar)
KILN_DEFINE(norm_l1, uchar)

KILN_FN uint8_t same_byte(uint8_t a)
{
    return a;
}

KILN_DEFINE_MAP(copy_batch, same_byte, void, (uchar), uchar, batched)

kiln_status run_checked(int launcher, kiln_mat src, kiln_mat dst)
{
    switch (launcher) {
    case CHECKED_COPY:
        return kiln_copy_uchar(src, dst, NULL);
    case CHECKED_TRANSPOSE:
        return kiln_transpose_uchar(src, dst, NULL);
    case CHECKED_FLIP:
        return kiln_flip_horizontal_uchar(src, dst, NULL);
    case CHECKED_SPLIT:
        return kiln_split_uchar(src, &dst, 1, NULL);
    default:
        return kiln_pairwise_hamming_uchar(src, src, dst, NULL);
    }
}

kiln_status checked_batch_copy(kiln_batch src, kiln_batch dst)
{
    return copy_batch(src, dst, NULL);
}

kiln_status checked_sum(kiln_mat src, kiln_mat result, kiln_workspace workspace)
{
    return kiln_norm_l1_uchar(src, result, workspace, NULL);
}

kiln_status checked_upload(kiln_mat host, kiln_mat device)
{
    return kiln_upload(host, device, NULL);
}
