/* The version of these headers. */
#ifndef KILN_IMPL_CORE_VERSION_H
#define KILN_IMPL_CORE_VERSION_H

#define KILN_VERSION_MAJOR 0
#define KILN_VERSION_MINOR 2
#define KILN_VERSION_PATCH 0
#define KILN_VERSION_STRING "0.2.0"

/* One number to compare: 1.2.3 is 10203. */
#define KILN_VERSION (KILN_VERSION_MAJOR * 10000 + KILN_VERSION_MINOR * 100 + KILN_VERSION_PATCH)

#endif
