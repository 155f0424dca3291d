/* The memory, sizes and layouts of every case's operands, and the floor that is timed on that memory. */
#include "bench.h"

enum { SECTOR = 32, PITCH = 512 };

char *pool(int operand, size_t bytes)
{
    static struct {
        char *data;
        size_t size;
    } pools[VIEWS];
    if (pools[operand].size < bytes) {
        check_cuda(cudaFree(pools[operand].data));
        check_cuda(cudaMalloc((void **)&pools[operand].data, bytes));
        pools[operand].size = bytes;
        fill_noise(pools[operand].data, bytes, bench_stream());
    }
    return pools[operand].data;
}

kiln_mat frame_of(size_class size, int channels, size_t element_size)
{
    const int64_t side = (size_t)channels * element_size < 8 ? 16384 : 8192;
    const int64_t pixels = 1 << 23;
    const int64_t cols[SIZES] = {640, 1920, 3840, side, 4095, 4097, 12288, 1, 3, 17, pixels / 3 + 1};
    const int64_t rows[SIZES] = {480, 1080, 2160, side, 2049, 2049, 6750, pixels, pixels / 3 + 1, pixels / 17 + 1, 3};
    return (kiln_mat){.rows = rows[size], .cols = cols[size]};
}

static size_t row_bytes(kiln_mat m)
{
    return (size_t)(m.cols * m.channels) * size_of(m.type);
}

kiln_mat parent_in(kiln_mat shape, layout how)
{
    const size_t unit = row_bytes(shape) < PITCH ? SECTOR : PITCH;
    if (how == ODD && shape.channels)
        shape.step = row_bytes(shape) + (row_bytes(shape) / size_of(shape.type) % 2 ? 2 : 1) * size_of(shape.type);
    if (how == PADDED && shape.channels)
        shape.step = (row_bytes(shape) / unit + 1) * unit;
    return shape;
}

kiln_mat view_in(kiln_mat parent, layout how, int operand)
{
    /* In elements. Each source is out of phase with the first destination, for every element size. */
    static const size_t skews[VIEWS] = {2, 4, 6, 8, 10, 1, 2, 3, 4, 5, 7};
    if (how <= ODD || parent.rows == 1) /* a table */
        return parent;
    kiln_mat view = kiln_mat_roi(parent, how == ROI, how == ROI, parent.cols - 1, parent.rows - 1);
    if (how == SKEWED)
        view.data = (char *)view.data + skews[operand] * size_of(view.type);
    return view;
}

size_t bytes_in(kiln_mat m)
{
    return (size_t)m.rows * m.step;
}

/* A narrow view counts by its sectors. Memory has to read one that is partly written. */
size_t bytes_moved(kiln_mat m, bool written)
{
    const size_t row = row_bytes(m);
    if (row == m.step || row >= PITCH || row % SECTOR == 0)
        return (size_t)m.rows * row;
    return (size_t)m.rows * (row / SECTOR + 1 + written) * SECTOR;
}

/* Memory has to read a sector that is only partly written. */
size_t bytes_selected(kiln_mat m, bool written, mask_kind mask)
{
    const double read = (double)bytes_moved(m, false), ends = (double)bytes_moved(m, written) - read;
    if (mask == NO_MASK || read == 0)
        return bytes_moved(m, written);
    const sector_shares selected = shares_under(m, mask);
    return (size_t)(read * selected.some +
                    (written ? fmax(read * (selected.some - selected.all), ends * selected.some) : 0));
}

typedef struct {
    char *from, *to;
    size_t bytes;
    int sets;
} copying;

static void copy(const void *context, int number)
{
    const copying *c = context;
    const size_t offset = whole_pages(c->bytes) * (size_t)(number % c->sets);
    launch_floor(c->from + offset, c->to + offset, c->bytes, bench_stream());
}

double time_floor(size_t bytes)
{
    const size_t all = whole_pages(bytes / 2) * (size_t)sets_for(bytes);
    const copying c = {pool(0, all), pool(FIRST_DST, all), bytes / 2, sets_for(bytes)};
    return time_batches(copy, &c, calls_for(bytes));
}
