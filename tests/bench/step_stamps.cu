#include "step_stamps.h"

KILN_FN uint8_t look_up(uint8_t byte, const byte_table *table)
{
    return table->entries[byte];
}

KILN_FN float evaluate(float x, const polynomial *p)
{
    float sum = 0;
    for (const float term : p->terms)
        sum = fmaf(sum, x, term);
    return sum;
}

STEP_STAMPS(KILN_EXPORT)
USER_STEPS(KILN_EXPORT_MAP)
