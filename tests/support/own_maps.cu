#define KILN_IMPL_SLICE ((int64_t)2048)
#include "own_maps.h"

OWN_MAPS(KILN_EXPORT_MAP)

KILN_DEFINE(bit_xor_scalar_masked, short)
KILN_DEFINE(border_reflect, short)
KILN_DEFINE(flip_both, short)

kiln_status sliced_xor(kiln_mat a, kiln_scalar scalar, kiln_mat dst, kiln_mat mask)
{
    return kiln_bit_xor_scalar_masked_short(a, scalar, dst, mask, NULL);
}

kiln_status sliced_border(kiln_mat src, int top, int left, kiln_mat dst)
{
    return kiln_border_reflect_short(src, top, left, dst, NULL);
}

kiln_status sliced_flip(kiln_mat src, kiln_mat dst)
{
    return kiln_flip_both_short(src, dst, NULL);
}
