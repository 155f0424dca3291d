#ifndef GENERATOR_H
#define GENERATOR_H

#include <stdint.h>

/* Steps a seeded generator, and gives its next random bits. */
static inline uint64_t next_bits(uint64_t *generator)
{
    *generator = *generator * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (*generator ^ *generator >> 32) * 0xD6E8FEB86659FD93U;
    return mixed ^ mixed >> 32;
}

#endif
