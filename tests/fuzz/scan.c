/* Gives any bytes to kiln-gen scan, which must print a list just when it succeeds. */
#include <stdint.h>

#include "as_file.h"
#include "scan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = "input.c", *paths[] = {path};
    text list = {NULL, 0};
    FILE *out = checked(open_memstream(&list.bytes, &list.size));
    write_input(path, data, size);
    const bool done = scan(paths, 1, LIST_ONLY, out);
    if (fclose(out) != 0 || done != (list.size > 0))
        abort();
    free(list.bytes);
    return 0;
}
