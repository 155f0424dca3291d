/* A library that difference.py loads: one kernel, on tensors from any framework that speaks DLPack. */
#include <kiln/interop/dlpack.h>
#include <kiln/kiln.h>
#include <stdio.h>

KILN_DEFINE(absdiff, uchar)

#ifdef __cplusplus
extern "C"
#endif
    const char *
    difference(const DLTensor *a, const DLTensor *b, const DLTensor *dst, kiln_stream stream);

/* The tensors are rows by columns by channels. Returns null, or else why they were refused, until the next call. */
const char *difference(const DLTensor *a, const DLTensor *b, const DLTensor *dst, kiln_stream stream)
{
    static char message[200];
    const char *const names[] = {"a", "b", "dst"};
    const DLTensor *tensors[] = {a, b, dst};
    kiln_mat views[3];
    for (int i = 0; i < 3; i++) {
        const kiln_status refusal = kiln_mat_from_dlpack(tensors[i], KILN_LAYOUT_HWC, &views[i]);
        if (refusal) {
            (void)snprintf(message, sizeof message, "the %s %s", names[i], kiln_status_string(refusal));
            return message;
        }
    }
    const kiln_status status = kiln_absdiff_uchar(views[0], views[1], views[2], stream);
    return status ? kiln_status_string(status) : NULL;
}
