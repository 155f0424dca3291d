/* Each filter from its definition, in double and tap by tap. */
#include <float.h>

#include "filters.h"

enum { MOST = KILN_MAX_RECTANGLE_SIDE };

typedef interval reference_fn(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination);

/* The filter that is being checked. */
static struct {
    const filter_entry *f;
    filter_args a;
    reference_fn *at;
    double weights[2][MOST * MOST]; /* for each destination, row by row */
    double divisor;
    double precision; /* a result's error, as a share of the sum of its taps' sizes */
    bool maximum;
    bool half_up;
    kiln_mat first_stage; /* of an opening or a closing */
} now;

static interval within(double value, double slack)
{
    return (interval){value - slack, value + slack};
}

/* Tap n of a window, row by row. */
static double tap(const kiln_mat *host, int64_t y, int64_t x, int channel, int n)
{
    return bordered_value(host, y + n / now.a.width - now.a.height / 2, x + n % now.a.width - now.a.width / 2, channel,
                          &now.a.border);
}

static interval result_of(double sum, double size)
{
    const double value = sum / now.divisor;
    if (now.half_up)
        return within(floor(value + 0.5), 0);
    return within(value, now.precision * size / now.divisor);
}

static interval weighted(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    double sum = 0, weight = 0, largest = 0;
    for (int n = 0; n < now.a.width * now.a.height; n++) {
        const double w = now.weights[destination][n], value = w != 0 ? tap(host, y, x, channel, n) : 0;
        sum += w * value;
        weight += fabs(w);
        largest = fmax(largest, fabs(value));
    }
    return result_of(sum, weight * largest);
}

static interval halved(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    return weighted(host, 2 * y, 2 * x, channel, destination);
}

/* The source is spread out with zeros, to twice its size, and mirrored there. */
static int64_t spread_index(int64_t at, int64_t size)
{
    const int64_t mirrored = at < 0 ? -at : at >= 2 * size ? 4 * size - 2 - at : at;
    return mirrored % 2 ? -1 : mirrored / 2 % size;
}

static interval doubled(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    double sum = 0;
    for (int n = 0; n < 25; n++) {
        const int64_t row = spread_index(y + n / 5 - 2, host->rows), column = spread_index(x + n % 5 - 2, host->cols);
        sum += row < 0 || column < 0 ? 0 : 4 * now.weights[destination][n] * element_value(host, row, column, channel);
    }
    return result_of(sum, 256 * image_scale(host->type));
}

static interval adaptive_threshold(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    const interval blur = weighted(host, y, x, channel, destination);
    const bool inverse = is_named(now.f, "_inv");
    const double level = element_value(host, y, x, channel) + (inverse ? floor(now.a.offset) : ceil(now.a.offset));
    const double one = (level > nearbyint(blur.low)) != inverse, other = (level > nearbyint(blur.high)) != inverse;
    return (interval){fmin(one, other) * now.a.maximum, fmax(one, other) * now.a.maximum};
}

static interval deviation(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    const int area = now.a.width * now.a.height;
    const double first = tap(host, y, x, channel, 0);
    double sum = 0, squares = 0;
    (void)destination;
    for (int n = 0; n < area; n++)
        sum += tap(host, y, x, channel, n) - first;
    for (int n = 0; n < area; n++)
        squares += pow(tap(host, y, x, channel, n) - first - sum / area, 2);
    return within(sqrt(squares / area), sqrt(squares / area) * (now.f->to == KILN_FLOAT ? 1e-4 : 1e-11));
}

static interval bilateral(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    const int radius = now.a.size / 2;
    double sum = 0, total = 0;
    (void)destination;
    for (int n = 0; n < now.a.size * now.a.size; n++) {
        const int dx = n % now.a.size - radius, dy = n / now.a.size - radius;
        double distance = 0;
        for (int c = 0; c < host->channels; c++)
            distance += fabs(tap(host, y, x, c, n) - element_value(host, y, x, c));
        const double weight =
            exp(-(pow(distance / now.a.sigma_color, 2) + (dx * dx + dy * dy) / pow(now.a.sigma_space, 2)) / 2);
        if (dx * dx + dy * dy <= radius * radius && weight > 0) {
            sum += weight * tap(host, y, x, channel, n);
            total += weight;
        }
    }
    return within(total > 0 ? sum / total : element_value(host, y, x, channel), 2e-5 * image_scale(host->type));
}

/* NaN comes last. */
static int compare_values(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return isnan(a) || isnan(b) ? !isnan(b) - !isnan(a) : (a > b) - (a < b);
}

static interval median(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    const int area = now.a.size * now.a.size;
    double *taps = now.weights[destination];
    for (int n = 0; n < area; n++)
        taps[n] = tap(host, y, x, channel, n);
    qsort(taps, (size_t)area, sizeof *taps, compare_values);
    return within(taps[area / 2], 0);
}

/* Of the pixels of a window that are inside the image, and in any element. */
static double extreme(const kiln_mat *host, int64_t y, int64_t x, int channel, int width, int height, bool maximum)
{
    double best = maximum ? -HUGE_VAL : HUGE_VAL;
    for (int64_t row = y > height / 2 ? y - height / 2 : 0; row <= y + (height - 1) / 2 && row < host->rows; row++) {
        for (int64_t column = x > width / 2 ? x - width / 2 : 0; column <= x + (width - 1) / 2 && column < host->cols;
             column++) {
            if (now.a.element && !now.a.element[(row - y + height / 2) * width + column - x + width / 2])
                continue;
            const double value = element_value(host, row, column, channel);
            best = maximum ? fmax(best, value) : fmin(best, value);
        }
    }
    return best;
}

static interval morphology(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    const bool twice = now.first_stage.data != NULL;
    (void)destination;
    return within(
        extreme(twice ? &now.first_stage : host, y, x, channel, now.a.width, now.a.height, now.maximum != twice), 0);
}

static kiln_mat whole_stage(const kiln_mat *host, int width, int height)
{
    const int64_t elements = host->rows * host->cols * host->channels;
    double *values = malloc((size_t)elements * sizeof *values);
    assert_non_null(values);
    for (int64_t n = 0; n < elements; n++)
        values[n] = extreme(host, n / host->channels / host->cols, n / host->channels % host->cols,
                            (int)(n % host->channels), width, height, now.maximum);
    return kiln_mat_wrap(values, host->rows, host->cols, host->channels, KILN_DOUBLE, 0);
}

static void prepare_morphology(const kiln_mat *host)
{
    now.at = morphology;
    now.maximum = is_named(now.f, "dilate") || is_named(now.f, "close");
    now.a.element = is_named(now.f, "element") ? now.a.element : NULL;
    if (!now.f->workspace_size)
        return;
    now.first_stage = whole_stage(host, now.a.width, now.a.element ? now.a.height : 1);
    if (!now.a.element) {
        const kiln_mat across = now.first_stage;
        now.first_stage = whole_stage(&across, 1, now.a.height);
        free(across.data);
    }
}

static void add_product(int destination, const double *across, const double *down)
{
    for (int n = 0; n < now.a.width * now.a.height; n++)
        now.weights[destination][n] += across[n % now.a.width] * down[n / now.a.width];
}

static void gaussian_line(double *line, int side, double sigma, bool in_256ths)
{
    static const double fixed[][9] = {
        {1}, {1, 2, 1}, {1, 4, 6, 4, 1}, {2, 7, 14, 18, 14, 7, 2}, {4, 13, 30, 51, 60, 51, 30, 13, 4}};
    const int centre = side / 2;
    double sum = 0, exact = 0, given = 0;
    for (int n = 0; n < side; n++) {
        line[n] = sigma <= 0 && side < 10 ? fixed[centre][n]
                                          : exp(-pow((n - centre) / (sigma > 0 ? sigma : 0.15 * side + 0.35), 2) / 2);
        sum += line[n];
    }
    for (int n = 0; n < side; n++)
        line[n] /= sum;
    for (int n = 0; in_256ths && n < centre; n++) {
        exact += 256 * line[n];
        line[n] = line[side - 1 - n] = nearbyint(exact - given) / 256;
        given += 256 * line[n];
    }
    line[centre] = in_256ths ? 1 - given / 128 : line[centre];
}

static double choose(int n, int k)
{
    double ways = k >= 0 && k <= n;
    for (int i = 0; i < k; i++)
        ways = ways * (n - i) / (i + 1);
    return ways;
}

static void add_derivative(int destination, int dx, int dy, const double *smoothing)
{
    double lines[2][7] = {{0}};
    for (int n = 0; n < 2 * now.a.size; n++) {
        const int order = n % 2 ? dy : dx, at = n / 2;
        for (int k = 0; k <= order; k++)
            lines[n % 2][at] += ((order - k) % 2 ? -1 : 1) * choose(order, k) * choose(now.a.size - 1 - order, at - k);
    }
    add_product(destination, smoothing && !dx ? smoothing : lines[0], smoothing && !dy ? smoothing : lines[1]);
}

static void prepare_derivatives(void)
{
    static const double scharr[] = {3, 10, 3}, middle[] = {0, 1, 0};
    const double *smoothing = is_named(now.f, "scharr") ? scharr : now.a.size == 1 ? middle : NULL;
    now.a.size = now.a.height;
    now.precision = is_integer(now.f->from) ? 0 : now.precision;
    if (is_named(now.f, "laplacian")) {
        add_derivative(0, 2, 0, smoothing);
        add_derivative(0, 0, 2, smoothing);
    } else {
        add_derivative(0, now.a.dx, now.a.dy, smoothing);
        add_derivative(1, 0, 1, smoothing);
    }
}

static void prepare_blur(void)
{
    const bool adaptive = is_named(now.f, "adaptive"), gaussian = is_named(now.f, "gaussian");
    double across[MOST], down[MOST];
    for (int n = 0; n < MOST; n++)
        across[n] = down[n] = 1;
    now.half_up = gaussian && !adaptive && now.f->from == KILN_UCHAR;
    if (gaussian) {
        gaussian_line(across, now.a.width, adaptive ? 0 : now.a.sigma_x, now.half_up);
        gaussian_line(down, now.a.height,
                      adaptive            ? 0
                      : now.a.sigma_y > 0 ? now.a.sigma_y
                                          : now.a.sigma_x,
                      now.half_up);
    } else {
        now.divisor = now.a.width * now.a.height;
        now.precision = is_integer(now.f->from) ? 0 : now.precision;
    }
    add_product(0, across, down);
    now.at = adaptive ? adaptive_threshold : weighted;
}

static void prepare_pyramid(void)
{
    static const double binomial[] = {1, 4, 6, 4, 1};
    now.a.width = now.a.height = 5;
    now.a.border.mode = KILN_BORDER_REFLECT_101;
    now.divisor = 256;
    now.half_up = is_integer(now.f->from);
    now.at = is_named(now.f, "pyr_up") ? doubled : halved;
    memset(now.weights[0], 0, 25 * sizeof(double));
    add_product(0, binomial, binomial);
}

void prepare_reference(const filter_entry *f, const filter_args *a, const kiln_mat *host)
{
    const bool wide = size_of(f->from) == 8 || size_of(f->to) == 8 || f->from == KILN_INT || f->to == KILN_INT;
    const int taps = strcmp(f->name, "filter") == 0 || wide ? a->width * a->height : a->width + a->height;
    free(now.first_stage.data);
    memset(&now, 0, sizeof now);
    now.f = f;
    now.a = *a;
    now.at = weighted;
    now.divisor = 1;
    now.precision = (taps + 4) * (wide ? 4 * DBL_EPSILON : (double)FLT_EPSILON);
    if (is_named(f, "median") || is_named(f, "adaptive"))
        now.a.border.mode = KILN_BORDER_REPLICATE;
    if (is_named(f, "median") || is_named(f, "bilateral") || is_named(f, "std_dev"))
        now.at = is_named(f, "median") ? median : is_named(f, "bilateral") ? bilateral : deviation;
    else if (is_named(f, "gaussian") || is_named(f, "box") || is_named(f, "adaptive"))
        prepare_blur();
    else if (is_named(f, "pyr_"))
        prepare_pyramid();
    else if (is_named(f, "separable"))
        add_product(0, a->weights_x, a->weights_y);
    else if (is_named(f, "filter"))
        memcpy(now.weights[0], a->weights, (size_t)taps * sizeof(double));
    else if (is_named(f, "sobel") || is_named(f, "scharr") || is_named(f, "laplacian"))
        prepare_derivatives();
    else
        prepare_morphology(host);
}

interval reference_at(const kiln_mat *host, int64_t y, int64_t x, int channel, int destination)
{
    return now.at(host, y, x, channel, destination);
}
