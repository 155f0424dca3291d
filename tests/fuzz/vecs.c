/* Gives any bytes to the match example's reader. What it accepts must be the whole file, and its shards the same rows.
 */
#include "vecs.h"
#include "as_file.h"

const char program[] = "fuzz";

static void require(bool holds)
{
    if (!holds)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { SHARDS = 3 };
    const char *path = size % 4 ? "input.bvecs" : "input.fvecs";
    descriptors whole = {0};
    write_input(path, data, size);
    const bool valid = read_vecs(path, (shard){0, 1}, &whole);
    require(!valid || (size_t)whole.rows.rows * whole.rows.step == size);
    size_t at = 0;
    for (int number = 0; number < SHARDS; number++) {
        descriptors part = {0};
        const bool read = read_vecs(path, (shard){number, SHARDS}, &part);
        const size_t bytes = (size_t)part.rows.rows * part.rows.step;
        require(!valid || (read && at + bytes <= size && (!bytes || memcmp(part.memory, data + at, bytes) == 0)));
        at += bytes;
        free(part.memory);
    }
    require(!valid || at == size);
    free(whole.memory);
    return 0;
}
