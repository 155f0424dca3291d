#include "distance_stamps.h"
#include "peak_metric.h"

/* clang-format off */
#define STAMPS(X)                                                                                                    \
    X(a, l2, float, float, 32, 128) X(b, l2, float, uchar, 8, 100) X(c, l1, uchar, uchar, 4, 128)                    \
    X(d, l2sqr, schar, schar, 1, 7) X(e, hamming, uchar, uchar, 2, 61) X(f, hamming2, short, schar, 16, 33)          \
    X(g, l2sqr, ushort, short, 64, 512) X(h, l1, int, float, 128, 300) X(i, l2, int, int, 1024, 2048)                \
    X(j, cosine, float, float, 16, 64) X(k, inner_product, float, float, 256, 1024) X(l, peak, uchar, float, 64, 70) \
    X(m, l2, double, short, 32, 20) X(n, cosine, float, half, 32, 96) X(o, l2, bfloat16, bfloat16, 4, 50)
/* clang-format on */

#define THREADS(group) ((group) > 128 ? (group) : 128)

KILN_IMPL_DEVICE const void *row_of(const kiln_mat *m, int64_t y)
{
    return (const char *)m->data + (size_t)y * m->step;
}

/* Groups within a warp leave on their own. Larger ones stay with their block, on the last query. */
/* clang-format off */
#define STAMP(name, metric, a, b, group, most)                                                                      \
    KILN_DEFINE_DISTANCE(own_##name, metric, a, b, group, most)                                                     \
    KILN_IMPL_FOR_DEVICE(KILN_IMPL_DEVICE void measure_##name(const distance_job *job)                              \
    {                                                                                                               \
        const int64_t y = (kiln_impl_block() * THREADS(group) + kiln_impl_thread()) / (group);                      \
        kiln_impl_await_stream();                                                                                   \
        if (y >= job->query.rows && (group) <= 32)                                                                  \
            return;                                                                                                 \
        const KILN_IMPL_C_TYPE_##a *query =                                                                         \
            (const KILN_IMPL_C_TYPE_##a *)row_of(&job->query, kiln_impl_min(y, job->query.rows - 1));               \
        const own_##name##_query cached =                                                                           \
            job->form == FULL ? own_##name##_load_full(query) : own_##name##_load(query, (int)job->query.cols);     \
        for (int64_t x = 0; x < job->train.rows; x++) {                                                             \
            const KILN_IMPL_C_TYPE_##b *train = (const KILN_IMPL_C_TYPE_##b *)row_of(&job->train, x);               \
            const double distance = job->form == CHECKED ? own_##name##_distance(&cached, train)                    \
                                    : job->form == FULL                                                             \
                                        ? own_##name##_distance_full(&cached, train)                                \
                                        : own_##name##_distance_uncached(query, train, job->query.cols);            \
            if (y < job->query.rows && kiln_impl_thread() % (group) == x * 37 % (group))                            \
                ((double *)((char *)job->dst.data + (size_t)y * job->dst.step))[x] = distance;                      \
        }                                                                                                           \
    })                                                                                                              \
    KILN_IMPL_KERNEL(kernel_##name, THREADS(group), 0, distance_job, measure_##name(job))                           \
    static kiln_status run_##name(distance_job job)                                                                 \
    {                                                                                                               \
        const uint32_t blocks = (uint32_t)kiln_impl_divide_up(job.query.rows * (group), THREADS(group));            \
        const kiln_impl_launch launch = {kernel_##name##_entry, &job, blocks, 1, THREADS(group), 0, NULL, NULL, 0}; \
        (void)launch;                                                                                               \
        KILN_IMPL_HOST_BODY(return kiln_impl_from_cuda(kiln_impl_enqueue(&launch));)                                \
    }
/* clang-format on */
STAMPS(STAMP)

#define ROW(name, metric, a, b, group, most)                                                                 \
    {METRIC_##metric, KILN_IMPL_TYPE_##a, KILN_IMPL_TYPE_##b, group, most, (int)sizeof(own_##name##_result), \
     run_##name},
const distance_stamp distance_stamps[] = {STAMPS(ROW){METRIC_l1, KILN_UCHAR, KILN_UCHAR, 0, 0, 0, NULL}};
