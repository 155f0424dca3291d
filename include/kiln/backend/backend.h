/* Picks the backend that runs kernels. Both give the engines the same names; CUDA's files say what each one means. */
#ifndef KILN_IMPL_BACKEND_BACKEND_H
#define KILN_IMPL_BACKEND_BACKEND_H

#include "compiler.h"

#if KILN_IMPL_CUDA
#include "cuda.h"
#include "cuda_launch.h"
#if KILN_IMPL_DEVICE_PASS
#include "cuda_math.h"
#include "cuda_warp.h"
#endif
#elif defined(KILN_HOST)
#include "host.h"
#include "host_math.h"
#include "host_warp.h"
#endif

#endif
