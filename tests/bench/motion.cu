/* Times the motion example's fused count beside four calls of NPP and one of CUB. The counts are checked on the CPU. */
#include "frames.h"
#include "motion.h"

MOTION_KERNELS(KILN_EXPORT_REDUCE)

namespace
{
const motion limit = {25};

double count_on_cpu(const reduce_args &args)
{
    const auto all = [](kiln_mat m) { return rows_of<uint8_t>(m, 0, m.rows); };
    const std::vector<uint8_t> before = all(args.src[0]), now = all(args.src[1]), region = all(args.mask);
    int64_t count = 0;
    for (size_t n = 0; n < now.size(); n++)
        count += region[n] && moved(before[n], now[n], &limit);
    return (double)count;
}

bool report_count(const frame_size &size, mask_kind kind)
{
    const int copies = sets_for(size.bytes(3));
    const auto frames = [&](int count) { return rotation(size.rows, size.cols, 1, KILN_UCHAR, count); };
    const rotation before = frames(copies), now = frames(copies), regions = frames(copies), scratch = frames(2);
    const rotation result(1, 1, 1, KILN_DOUBLE, 1);
    const auto set = [&](int n) {
        reduce_args args = {{before.at(n, size.roi), now.at(n, size.roi)},
                            {result.at(0, false), scratch.at(0, size.roi)},
                            regions.at(n, size.roi),
                            {},
                            0,
                            0,
                            {scratch.at(1, false).data, size.bytes(1)},
                            bench_stream(),
                            0,
                            {}};
        return args;
    };
    for (int n = 0; n < copies; n++)
        draw_mask(set(n).mask, kind, bench_stream());
    const size_t bytes = size.bytes(1) + 2 * bytes_selected(set(0).src[0], false, kind);
    const auto fused = [&](int n) {
        const reduce_args a = set(n);
        return count_motion(a.src[0], a.src[1], limit, a.dst[0], a.mask, a.workspace, a.stream) == KILN_OK;
    };
    const double count = count_on_cpu(set(0));
    const bool right = fused(0) && rows_of<double>(set(0).dst[0], 0)[0] == count;
    const double time = time_of(bytes, fused);
    print_row(kind == BLOBS ? "blobs" : "random", size, bytes, time, right);

    [[maybe_unused]] const auto peer = [&](const char *name, bool (*run)(const reduce_args *, int)) {
        const auto call = [&](int n) {
            const reduce_args args = set(n);
            return run(&args, limit.limit);
        };
        if (!call(0))
            return;
        const bool agrees = rows_of<int>(set(0).dst[0], 0)[0] == count;
        const double theirs = time_of(bytes, call);
        printf("    %-32s %9.2f %6.1f times%s\n", name, theirs, theirs / time, agrees ? "" : " wrong");
    };
#ifdef HAVE_NPP
    peer("NPP, four calls", npp_count_motion);
#endif
#ifdef HAVE_CUB
    peer("CUB, fused", cub_count_motion);
#endif
    return right;
}
} // namespace

bool report_motion(void)
{
    bool right = true;
    start_report();
    for (const frame_size &size : frame_sizes)
        for (const mask_kind kind : {BLOBS, RANDOM})
            right = report_count(size, kind) && right;
    return right;
}
