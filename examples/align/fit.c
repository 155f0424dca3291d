#include "fit.h"

typedef struct {
    double complex turn, shift;
} similarity;

static bool agrees(similarity s, point_pair p)
{
    return cabs(s.turn * p.from + s.shift - p.to) < 2;
}

/* Replaces `s` with the least-squares fit to the pairs that agree with it, and returns their number. */
static int refit(similarity *s, const point_pair *pairs, int count)
{
    double complex from = 0, to = 0, products = 0, squares = 0;
    int agreeing = 0;
    for (const point_pair *p = pairs; p < pairs + count; p++) {
        if (!agrees(*s, *p))
            continue;
        from += p->from, to += p->to, products += conj(p->from) * p->to, squares += conj(p->from) * p->from;
        agreeing++;
    }
    if (agreeing >= 2) {
        s->turn = (agreeing * products - conj(from) * to) / (agreeing * squares - conj(from) * from);
        s->shift = (to - s->turn * from) / agreeing;
    }
    return agreeing;
}

/* RANSAC: two pairs fix a candidate, and the one that most pairs agree with wins. */
int fit_similarity(const point_pair *pairs, int count, kiln_transform *transform)
{
    similarity best = {1, 0};
    int most = 0;
    for (uint32_t trial = 1; trial <= 1000 && count >= 2; trial++) {
        const point_pair a = pairs[trial * 0x9E3779B9U % (uint32_t)count],
                         b = pairs[trial * 0x85EBCA6BU % (uint32_t)count];
        if (a.from == b.from || a.to == b.to)
            continue;
        similarity s = {(b.to - a.to) / (b.from - a.from), 0};
        s.shift = a.to - s.turn * a.from;
        const int agreeing = refit(&s, pairs, count);
        best = agreeing > most ? s : best;
        most = agreeing > most ? agreeing : most;
    }
    most = refit(&best, pairs, count);
    *transform = kiln_transform_affine(creal(best.turn), -cimag(best.turn), creal(best.shift), cimag(best.turn),
                                       creal(best.turn), cimag(best.shift));
    return most;
}
