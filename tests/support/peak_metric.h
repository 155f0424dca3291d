/* The tests' own metric, as a user would write it. match_reference.h describes it. */
#ifndef PEAK_METRIC_H
#define PEAK_METRIC_H

#include <math.h>

#include <kiln/kiln.h>

typedef struct {
    float greatest;
    int equal;
} peak_state;
typedef float peak_result;

KILN_FN peak_state peak_start(void)
{
    const peak_state nothing = {0, 0};
    return nothing;
}

KILN_FN peak_state peak_combine(peak_state a, peak_state b)
{
    const peak_state both = {b.greatest > a.greatest ? b.greatest : a.greatest, a.equal + b.equal};
    return both;
}

KILN_FN peak_state peak_step(peak_state sum, float a, float b)
{
    const peak_state one = {fabsf(a - b), a == b};
    return peak_combine(sum, one);
}

KILN_FN peak_result peak_finish(peak_state sum)
{
    return sum.greatest + (float)sum.equal;
}

#endif
