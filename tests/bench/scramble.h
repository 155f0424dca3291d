#ifndef SCRAMBLE_H
#define SCRAMBLE_H

#include <stdint.h>

/* Random bits that depend only on n. */
static __device__ uint64_t scramble(uint64_t n)
{
    n = (n ^ n >> 31) * 0x9E3779B97F4A7C15U;
    n = (n ^ n >> 29) * 0xD6E8FEB86659FD93U;
    return n ^ n >> 32;
}

#endif
