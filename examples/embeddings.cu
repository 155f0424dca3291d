/* Finds the catalogue items whose embeddings are most like a query's, among those up to a price.
 * Build with: nvcc -arch=native -Iinclude examples/embeddings.cu */
#include <stdio.h>
#include <stdlib.h>

#include <kiln/kiln.h>
#include <kiln/memory.h>

KILN_DEFINE(convert, float, half)
KILN_DEFINE(cmp_le_scalar, float)
KILN_DEFINE(knn_cosine_masked, half)

enum { ITEMS = 2000, LENGTH = 384, TOPICS = 50, K = 5, MOST_PRICE = 30 };

static void check(kiln_status status)
{
    if (status == KILN_OK)
        return;
    (void)fprintf(stderr, "%s\n", kiln_status_string(status));
    exit(EXIT_FAILURE);
}

static float noise(uint32_t n)
{
    n = (n ^ n >> 15) * 0x2C1B3C6DU;
    return (float)((n ^ n >> 12) * 0x297A2D39U >> 16) / 65536 - 0.5F;
}

int main(void)
{
    /* A model would give these. Items of one topic are alike, and the last row is the query: a topic itself. */
    static float embeddings[ITEMS + 1][LENGTH], prices[ITEMS];
    for (uint32_t item = 0; item < ITEMS; item++) {
        for (uint32_t i = 0; i < LENGTH; i++)
            embeddings[item][i] = noise(item % TOPICS * LENGTH + i) + noise((TOPICS + item) * LENGTH + i);
        prices[item] = roundf(50 + 100 * noise(~item));
    }
    for (uint32_t i = 0; i < LENGTH; i++)
        embeddings[ITEMS][i] = noise(7 * LENGTH + i);

    enum { FLOATS, HALVES, PRICES, AFFORDABLE, INDEX, DISTANCE, SCRATCH, MATRICES };
    kiln_mat m[MATRICES];
    check(kiln_mat_alloc(&m[FLOATS], ITEMS + 1, LENGTH, 1, KILN_FLOAT));
    check(kiln_mat_alloc(&m[HALVES], ITEMS + 1, LENGTH, 1, KILN_HALF));
    check(kiln_mat_alloc(&m[PRICES], 1, ITEMS, 1, KILN_FLOAT));
    check(kiln_mat_alloc(&m[AFFORDABLE], 1, ITEMS, 1, KILN_UCHAR));
    check(kiln_mat_alloc(&m[INDEX], 1, K, 1, KILN_INT));
    check(kiln_mat_alloc(&m[DISTANCE], 1, K, 1, KILN_FLOAT));
    const kiln_mat items = kiln_mat_roi(m[HALVES], 0, 0, LENGTH, ITEMS),
                   query = kiln_mat_roi(m[HALVES], 0, ITEMS, LENGTH, 1);
    const size_t size = kiln_knn_cosine_masked_half_workspace_size(query, items, K);
    check(kiln_mat_alloc(&m[SCRATCH], 1, (int64_t)size, 1, KILN_UCHAR));
    const kiln_workspace workspace = {m[SCRATCH].data, size};

    /* Halves take half the memory. */
    check(kiln_upload(kiln_mat_wrap(embeddings, ITEMS + 1, LENGTH, 1, KILN_FLOAT, 0), m[FLOATS], NULL));
    check(kiln_upload(kiln_mat_wrap(prices, 1, ITEMS, 1, KILN_FLOAT, 0), m[PRICES], NULL));
    check(kiln_convert_float_half(m[FLOATS], m[HALVES], NULL));

    /* The filter is a mask of one row, which applies to every query. */
    check(kiln_cmp_le_scalar_float(m[PRICES], kiln_scalar_all(MOST_PRICE), m[AFFORDABLE], NULL));
    check(kiln_knn_cosine_masked_half(query, items, m[INDEX], m[DISTANCE], m[AFFORDABLE], workspace, NULL));

    int32_t index[K];
    float distance[K];
    check(kiln_download(m[INDEX], kiln_mat_wrap(index, 1, K, 1, KILN_INT, 0), NULL));
    check(kiln_download(m[DISTANCE], kiln_mat_wrap(distance, 1, K, 1, KILN_FLOAT, 0), NULL));
    check(kiln_synchronize(NULL));
    for (int i = 0; i < K && index[i] >= 0; i++)
        printf("item %4d: topic %d, price %2.0f, cosine %.3f\n", index[i], index[i] % TOPICS, (double)prices[index[i]],
               1 - (double)distance[i]);
    for (int i = 0; i < MATRICES; i++)
        check(kiln_mat_free(&m[i]));
    return EXIT_SUCCESS;
}
