/* kiln as one header, written by kiln-gen bundle. It stands for <kiln/kiln.h> and <kiln/interop/opencv.h>.
 *
 * The other parts need headers of their own. Define a switch before you include this file:
 *     KILN_WITH_MEMORY   <kiln/memory.h>, which is always there under nvcc or KILN_HOST
 *     KILN_WITH_PITCHED  <kiln/interop/pitched.h>, which is always there under nvcc
 *     KILN_WITH_DLPACK   <kiln/interop/dlpack.h> */
#include "../include/kiln/kiln.h"

#include "../include/kiln/interop/opencv.h"

#if KILN_IMPL_HAS_BACKEND || defined(KILN_WITH_MEMORY)
#include "../include/kiln/memory.h"
#endif

#if KILN_IMPL_CUDA || defined(KILN_WITH_PITCHED)
#include "../include/kiln/interop/pitched.h"
#endif

#ifdef KILN_WITH_DLPACK
#include "../include/kiln/interop/dlpack.h"
#endif
