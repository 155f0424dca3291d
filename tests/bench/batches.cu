/* Times batched launchers on dense batches. The last image's result is checked against the plain launcher's. */
#include <functional>

#include "frames.h"

KILN_DEFINE_BATCHED(add, uchar)
KILN_DEFINE_BATCHED(flip_both, uchar)
KILN_DEFINE_BATCHED(transpose, uchar)
KILN_DEFINE_BATCHED(sum, uchar)

namespace
{
struct batch_size {
    const char *name;
    int64_t images, side;
    int channels;
};

/* Launches an operation on two sources, of which it may use one, for the batches or for their first images alone. */
struct batched_op {
    const char *name;
    size_t moved; /* bytes for each element */
    bool reduces;
    std::function<kiln_status(kiln_batch a, kiln_batch b, kiln_batch dst, kiln_workspace space)> batched, plain;
};

std::vector<uint8_t> bytes_of(kiln_mat m)
{
    return rows_of<uint8_t>(kiln_mat_wrap(m.data, 1, (int64_t)m.step * m.rows, 1, KILN_UCHAR, 0), 0);
}

bool report_batch(const batched_op &op, const batch_size &size)
{
    const int64_t rows = size.images * size.side, out_side = op.reduces ? 1 : size.side;
    const size_t bytes = rows * size.side * size.channels * op.moved;
    const kiln_type type = op.reduces ? KILN_DOUBLE : KILN_UCHAR;
    const int copies = sets_for(bytes);
    const rotation as(rows, size.side, size.channels, KILN_UCHAR, copies);
    const rotation bs(rows, size.side, size.channels, KILN_UCHAR, copies);
    const rotation outs(size.images * out_side, out_side, size.channels, type, copies);
    const rotation alone(out_side, out_side, size.channels, type, 1), scratch(1, 1 << 24, 1, KILN_UCHAR, 1);
    const kiln_workspace space = {scratch.at(0, false).data, 1 << 24};
    const auto batch = [&](const rotation &all, int n) {
        kiln_mat first = all.at(n, false);
        first.rows /= size.images;
        return kiln_batch_of(first, size.images, first.step * first.rows);
    };
    const auto last = [&](const rotation &all) {
        return kiln_batch_of(kiln_batch_at(batch(all, 0), size.images - 1), 1, 0);
    };
    const auto call = [&](int n) { return op.batched(batch(as, n), batch(bs, n), batch(outs, n), space) == KILN_OK; };
    const bool right = call(0) &&
                       op.plain(last(as), last(bs), kiln_batch_of(alone.at(0, false), 1, 0), space) == KILN_OK &&
                       bytes_of(last(outs).first) == bytes_of(alone.at(0, false));
    const double time = time_of(bytes, call), floor = time_floor(bytes);
    printf("%-9s %-16s %9.2f %9.2f %6.3f%s\n", op.name, size.name, floor, time, floor / time, right ? "" : " wrong");
    return right;
}
} // namespace

bool report_batches(void)
{
    const batch_size sizes[] = {
        {"62,500 8x8", 62500, 8, 1}, {"20,000 28x28", 20000, 28, 1}, {"128 224x224x3", 128, 224, 3}};
    cudaStream_t on = bench_stream();
    const batched_op ops[] = {
        {"add", 3, false, [=](auto a, auto b, auto dst, auto) { return kiln_add_batched_uchar(a, b, dst, on); },
         [=](auto a, auto b, auto dst, auto) { return kiln_add_uchar(a.first, b.first, dst.first, on); }},
        {"flip", 2, false, [=](auto a, auto, auto dst, auto) { return kiln_flip_both_batched_uchar(a, dst, on); },
         [=](auto a, auto, auto dst, auto) { return kiln_flip_both_uchar(a.first, dst.first, on); }},
        {"transpose", 2, false, [=](auto a, auto, auto dst, auto) { return kiln_transpose_batched_uchar(a, dst, on); },
         [=](auto a, auto, auto dst, auto) { return kiln_transpose_uchar(a.first, dst.first, on); }},
        {"sum", 1, true,
         [=](auto a, auto, auto dst, auto space) {
             dst.first.rows = dst.images;
             return kiln_sum_batched_uchar(a, dst.first, space, on);
         },
         [=](auto a, auto, auto dst, auto space) {
             const reduce_args args = {{a.first}, {dst.first}, {}, {}, 0, 0, space, on, 0, {}};
             return reduce_op_for("sum", KILN_UCHAR, KILN_UCHAR)->run(&args);
         }}};
    bool right = true;
    start_report();
    for (const batch_size &size : sizes)
        for (const batched_op &op : ops)
            right = report_batch(op, size) && right;
    return right;
}
