/* Picks the backend that runs kernels. Both give the engines the same names; cuda.h says what each one means. */
#ifndef KILN_IMPL_BACKEND_BACKEND_H
#define KILN_IMPL_BACKEND_BACKEND_H

#include "compiler.h"

#if KILN_IMPL_CUDA
#include "cuda.h"
#elif defined(KILN_HOST)
#include "host.h"
#endif

#endif
