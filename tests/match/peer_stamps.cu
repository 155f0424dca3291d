/* A shared library for peers.py. */
#include <kiln/match.h>

#include "peer_memory.h"

KILN_EXPORT(match_pairs_hamming, uchar)
KILN_EXPORT(match_pairs_l2, uchar)
KILN_EXPORT(match_pairs_l2, float)
