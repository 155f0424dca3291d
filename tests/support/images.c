#include "images.h"

#include <float.h>

double image_scale(kiln_type type)
{
    return size_of(type) == 1 ? 255 : type == KILN_INT ? 4e9 : is_integer(type) ? 65535 : 1000;
}

void mirror_scramble(kiln_mat view)
{
    const double scale = image_scale(view.type),
                 lowest = view.type == KILN_UCHAR || view.type == KILN_USHORT ? 0 : -0.5;
    for (int64_t y = 0; y < view.rows; y++)
        for (int64_t x = 0; x < view.cols; x++)
            for (int c = 0; c < view.channels; c++) {
                const double share = random_below(4) ? random_unit() : random_below(2);
                mirror_put(view, y, x, c, nearest_element(scale * (lowest + share), view.type));
            }
}

kiln_mat random_image(int64_t rows, int64_t cols, int channels, kiln_type type)
{
    const kiln_mat view = scattered_view(rows, cols, channels, type);
    mirror_scramble(view);
    return view;
}

double element_value(const kiln_mat *host, int64_t y, int64_t x, int channel)
{
    return value_of(read_element(host, y, x, channel), host->type);
}

void adopt_and_verify(kiln_mat view)
{
    mirror_adopt(view);
    arena_verify("the bytes around the destination");
}

void expect_near(const kiln_mat *host, int64_t y, int64_t x, int channel, double exact, double slack)
{
    const double got = element_value(host, y, x, channel);
    const double low = value_of(nearest_element(exact - slack, host->type), host->type);
    const double high = value_of(nearest_element(exact + slack, host->type), host->type);
    if (!(got >= low && got <= high))
        fail_msg("type %d, %d x %d x %d, row %d, column %d, channel %d: %.17g, not %.17g", host->type, (int)host->rows,
                 (int)host->cols, host->channels, (int)y, (int)x, channel, got, exact);
}

double working_error(kiln_type type, double taps)
{
    return (taps + 4) * image_scale(type) * (type == KILN_INT || type == KILN_DOUBLE ? 512 * DBL_EPSILON : FLT_EPSILON);
}

double keys_kernel(double distance, double a)
{
    const double d = fabs(distance);
    return d <= 1 ? (a + 2) * pow(d, 3) - (a + 3) * d * d + 1 : d < 2 ? a * (pow(d, 3) - 5 * d * d + 8 * d - 4) : 0;
}

/* -1 for the border's value. */
static int64_t inside_index(int64_t at, int64_t size, kiln_border_mode mode)
{
    if (at >= 0 && at < size)
        return at;
    if (mode == KILN_BORDER_CONSTANT || mode == KILN_BORDER_REPLICATE)
        return mode == KILN_BORDER_CONSTANT ? -1 : at < 0 ? 0 : size - 1;
    const int64_t period = mode == KILN_BORDER_WRAP ? size : mode == KILN_BORDER_REFLECT ? 2 * size : 2 * size - 2;
    const int64_t phase = period ? (at % period + period) % period : 0;
    return phase < size ? phase : period - phase - (mode == KILN_BORDER_REFLECT);
}

static double border_value(const kiln_mat *host, int channel, const kiln_border *border)
{
    return value_of(nearest_element(border->value.v[channel % 4], host->type), host->type);
}

double bordered_value(const kiln_mat *host, int64_t y, int64_t x, int channel, const kiln_border *border)
{
    const int64_t column = inside_index(x, host->cols, border->mode), row = inside_index(y, host->rows, border->mode);
    return column < 0 || row < 0 ? border_value(host, channel, border) : element_value(host, row, column, channel);
}

static double tap_weight(double distance, int taps)
{
    return taps == 1 ? 1 : taps == 2 ? 1 - fabs(distance) : keys_kernel(distance, -0.75);
}

double sample_exactly(const kiln_mat *host, double x, double y, int channel, int taps, const kiln_border *border)
{
    if (isnan(x) || isnan(y))
        return border_value(host, channel, border);
    x = fmin(fmax(taps == 1 ? x + 0.5 : x, -0x1p62), 0x1p62);
    y = fmin(fmax(taps == 1 ? y + 0.5 : y, -0x1p62), 0x1p62);
    double sum = 0;
    for (int n = 0; n < taps * taps; n++) {
        const int across = n % taps - (taps == 4), down = n / taps - (taps == 4);
        sum += tap_weight(x - floor(x) - across, taps) * tap_weight(y - floor(y) - down, taps) *
               bordered_value(host, (int64_t)floor(y) + down, (int64_t)floor(x) + across, channel, border);
    }
    return sum;
}

kiln_border random_border(kiln_type type, int channels)
{
    kiln_border border = kiln_border_of((kiln_border_mode)random_below(5));
    for (int c = 0; c < 4; c++)
        border.value.v[c] = c > 0 && channels > 4 ? border.value.v[0] : image_scale(type) * (random_unit() - 0.3);
    return border;
}

void mirror_scatter(kiln_mat map, int channel, int64_t side)
{
    static const double odd[] = {NAN, INFINITY, -INFINITY, 32768.5, -70000.25, 3e9, -5e12, 1e30, -1e-30, -1, -0.5};
    for (int64_t y = 0; y < map.rows; y++) {
        for (int64_t x = 0; x < map.cols; x++) {
            const double near = (double)(side + 6) * random_unit() - 3;
            const double position = random_below(12) == 0 ? odd[random_below((int)COUNT(odd))]
                                    : random_below(5)     ? near
                                                          : floor(near);
            mirror_put(map, y, x, channel, nearest_element(position, KILN_FLOAT));
        }
    }
}
