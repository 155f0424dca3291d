/* What all of the integral engine's kernels do with an element, and with a column of a block's threads. */
#ifndef KILN_IMPL_ENGINE_SCAN_TERMS_H
#define KILN_IMPL_ENGINE_SCAN_TERMS_H

#include "formula.h"
#include "scan_job.h"
#include "totals.h"

/* What an element that was loaded alone adds to the sums. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_term_in(const uint32_t *words, kiln_impl_scan_kind kind)
{
    const bool extended = kind.from == KILN_UCHAR || kind.from == KILN_USHORT; /* by the load */
    const kiln_impl_number n = kiln_impl_number_in(words, 0, extended ? KILN_INT : kind.from);
    const uint32_t whole = (uint32_t)n.i;
    const double real = kiln_impl_as_double(n);
    const kiln_impl_total term = {kind.squared ? whole * whole : whole,
                                  kind.squared ? fma(real, real, 0.0)
                                               : real}; /* which no compiler fuses with the sum */
    return term;
}

/* A sum within a tile, as one of the destination's type. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_widened(kiln_impl_total sum, kiln_impl_scan_kind kind)
{
    if (kind.tile == KILN_INT)
        sum.d = (int32_t)sum.i;
    return sum;
}

/* The sum over the threads above this one, where the block's `threads` stand in rows of `across`. All come here. */
KILN_IMPL_DEVICE kiln_impl_total kiln_impl_total_above(kiln_impl_total own, uint32_t across, uint32_t threads,
                                                       kiln_type type)
{
    const kiln_impl_total nothing = {0, 0};
    const uint32_t thread = kiln_impl_thread(), size = (uint32_t)kiln_type_size(type);
    KILN_IMPL_NO_UNROLL
    for (uint32_t reach = across, side = 0;; reach *= 2, side = threads - side) {
        char *mine = kiln_impl_shared() + (size_t)((side + thread) * size);
        kiln_impl_post_total(mine, own, type);
        kiln_impl_sync_block();
        if (reach + across >= threads)
            return thread < across ? nothing : kiln_impl_posted_total(mine - (size_t)(across * size), type);
        if (thread >= reach)
            own = kiln_impl_total_plus(kiln_impl_posted_total(mine - (size_t)(reach * size), type), own);
    }
}

#endif
