/* What each reduction should give, by plain loops over the mirror: in 128 bits for integers, and otherwise in long
 * double. */
#include "reduce_cases.h"

__extension__ typedef __int128 exact;

/* A case's views in the mirror, and what the device holds in its destinations. */
typedef struct {
    const reduce_op *op;
    const reduce_args *args;
    kiln_mat src[2], mask, seen[4];
} scene;

typedef struct {
    int64_t top, bottom, left, right;
    int channel; /* -1 for all */
} region;

typedef struct {
    long double count, nonzero, sum, sizes, squares, spread;
    double least, greatest, peak, least_at[2], greatest_at[2];
    double error; /* allowed, in proportion to the sum of the terms' sizes */
} facts;

/* Expects `value`, or else what the device has, if that is the rounding of something within `slack` of it. */
static void put(const scene *s, int i, int64_t y, int64_t x, int channel, long double value, long double slack)
{
    const kiln_type type = s->seen[i].type;
    const element theirs = read_element(&s->seen[i], y, x, channel);
    const double actual = value_of(theirs, type);
    const bool near = slack > 0 && actual >= value_of(nearest_element((double)(value - slack), type), type) &&
                      actual <= value_of(nearest_element((double)(value + slack), type), type);
    mirror_put(s->args->dst[i], y, x, channel,
               near || (isnan(actual) && isnan(value)) ? theirs : nearest_element((double)value, type));
}

static double element_of(const kiln_mat *m, int64_t y, int64_t x, int channel)
{
    return value_of(read_element(m, y, x, channel), m->type);
}

static bool selects(const scene *s, int64_t y, int64_t x, int channel)
{
    return !s->mask.channels || read_element(&s->mask, y, x, s->mask.channels == 1 ? 0 : channel).u8;
}

static bool is_below(double a, double b)
{
    return a < b || (a == b && signbit(a) && !signbit(b));
}

static void note_extremes(facts *f, double value, int64_t y, int64_t x)
{
    const double at[2] = {(double)x, (double)y};
    const bool first = f->least_at[0] < 0 && !isnan(value);
    if (first || is_below(value, f->least)) {
        f->least = value;
        memcpy(f->least_at, at, sizeof at);
    }
    if (first || is_below(f->greatest, value)) {
        f->greatest = value;
        memcpy(f->greatest_at, at, sizeof at);
    }
    f->peak = isnan(value) || fabs(value) > f->peak ? fabs(value) : f->peak;
}

/* The spread, which is the sum of squared distances from the mean, is updated as Welford showed. */
static facts facts_of(const scene *s, region r)
{
    const kiln_type type = s->src[0].type;
    facts f = {.least = value_of(nearest_element(INFINITY, type), type),
               .greatest = value_of(nearest_element(-INFINITY, type), type),
               .least_at = {-1, -1},
               .greatest_at = {-1, -1},
               .error = is_integer(type) ? 0 : 1e-13};
    const int channels = r.channel < 0 ? s->src[0].channels : 1;
    const bool finite_only = is_one_of(s->op->kind, NORMALIZATIONS);
    exact squares = 0;
    long double mean = 0;
    for (int64_t y = r.top; y < r.bottom; y++) {
        for (int64_t n = r.left * channels; n < r.right * channels; n++) {
            const int64_t x = n / channels;
            const int channel = r.channel < 0 ? (int)(n % channels) : r.channel;
            const double first = element_of(&s->src[0], y, x, channel);
            if (!selects(s, y, x, channel) || (finite_only && !isfinite(first)))
                continue;
            const double value = s->src[1].channels ? first - element_of(&s->src[1], y, x, channel) : first;
            const long double gap = value - mean;
            mean += gap / ++f.count;
            f.spread += gap * (value - mean);
            f.nonzero += value != 0;
            f.sum += value;
            f.sizes += fabs(value);
            f.squares += (long double)value * value;
            squares += is_integer(type) ? (exact)(int64_t)value * (int64_t)value : 0;
            note_extremes(&f, value, y, x);
        }
    }
    f.squares = is_integer(type) ? (double)squares : f.squares;
    return f;
}

/* The first result of a kind of reduction. */
static void put_measure(const scene *s, int64_t y, int64_t x, int channel, const facts *f)
{
    const reduce_kind kind = s->op->kind;
    const long double count = fmaxl(f->count, 1);
    if (kind == R_sum || kind == R_row_sum || kind == R_col_sum)
        put(s, 0, y, x, channel, f->sum, f->error * f->sizes);
    else if (kind == R_mean_std_dev || kind == R_row_mean || kind == R_col_mean)
        put(s, 0, y, x, channel, f->error ? f->sum / count : (double)f->sum / (double)count,
            f->error * f->sizes / count);
    else if (kind == R_abs_sum || kind == R_norm_l1 || kind == R_norm_diff_l1)
        put(s, 0, y, x, channel, f->sizes, f->error * f->sizes);
    else if (kind == R_sqr_sum)
        put(s, 0, y, x, channel, f->squares, f->error * f->squares);
    else if (kind == R_norm_l2 || kind == R_norm_diff_l2)
        put(s, 0, y, x, channel, sqrt((double)f->squares), f->error * sqrtl(f->squares));
    else if (kind == R_count_nonzero)
        put(s, 0, y, x, channel, f->nonzero, 0);
    else if (kind == R_norm_max || kind == R_norm_diff_max)
        put(s, 0, y, x, channel, f->peak, 0);
    else
        put(s, 0, y, x, channel, kind == R_row_max || kind == R_col_max ? f->greatest : f->least, 0);
}

static void put_others(const scene *s, int channel, const facts *f)
{
    const long double deviation = sqrtl(f->spread / fmaxl(f->count, 1));
    if (s->op->kind == R_mean_std_dev)
        put(s, 1, 0, 0, channel, deviation, 1e-12 * deviation);
    if (s->op->kind == R_min_max || s->op->kind == R_min_max_loc)
        put(s, 1, 0, 0, channel, f->greatest, 0);
    for (int i = 0; s->op->kind == R_min_max_loc && i < 2; i++) {
        put(s, 2, 0, 0, i, f->least_at[i], 0);
        put(s, 3, 0, 0, i, f->greatest_at[i], 0);
        if (f->least_at[0] < 0)
            put(s, i, 0, 0, 0, 0, 0);
    }
}

static void reduce_regions(const scene *s)
{
    const kiln_mat *src = s->src, *dst = s->args->dst;
    const bool by_row = is_one_of(s->op->kind, OF_ROWS), by_column = is_one_of(s->op->kind, OF_COLUMNS);
    const bool pooled = is_one_of(s->op->kind, POOLED);
    for (int64_t n = 0; n < dst->rows * dst->cols * dst->channels; n++) {
        const int64_t line = n / dst->channels, y = by_row ? line : 0, x = by_column ? line : 0;
        const int channel = (int)(n % dst->channels);
        const facts f = facts_of(
            s, (region){y, by_row ? y + 1 : src->rows, x, by_column ? x + 1 : src->cols, pooled ? -1 : channel});
        put_measure(s, y, x, channel, &f);
        put_others(s, channel, &f);
    }
}

static double scaling_error(const reduce_op *op)
{
    const bool in_float = size_of(op->type) <= 2 && op->to != KILN_INT && op->to != KILN_DOUBLE;
    return in_float ? 2e-7 : 1e-13;
}

/* The element that must become the end of the range exactly, or NaN. */
static double element_at_the_top(const reduce_op *op, const facts *f)
{
    return op->kind == R_normalize_min_max ? f->greatest : op->kind == R_normalize_max ? f->peak : NAN;
}

static void normalize(const scene *s)
{
    const kiln_mat *src = s->src;
    const facts f = facts_of(s, (region){0, src->rows, 0, src->cols, -1});
    const double *wanted = s->args->numbers;
    const bool to_range = s->op->kind == R_normalize_min_max;
    const long double sizes[] = {[R_normalize_l1] = f.sizes,
                                 [R_normalize_l2] = sqrtl(f.squares),
                                 [R_normalize_max] = f.peak,
                                 [R_normalize_min_max] = (long double)f.greatest - f.least};
    const long double size = sizes[s->op->kind];
    const long double scale = size > 0 ? (to_range ? fabs(wanted[1] - wanted[0]) : wanted[0]) / size : 0;
    const double base = to_range ? fmin(wanted[0], wanted[1]) : 0, origin = to_range && f.count > 0 ? f.least : 0;
    const double top = to_range ? fmax(wanted[0], wanted[1]) : wanted[0];
    const double exact_top = size > 0 ? element_at_the_top(s->op, &f) : NAN;
    const double exact_bottom = to_range ? origin : NAN, bottom = to_range ? base : -top;
    const double error = scaling_error(s->op);
    for (int64_t y = 0; y < src->rows; y++) {
        for (int64_t n = 0; n < src->cols * src->channels; n++) {
            const double x = element_of(src, y, 0, (int)n);
            const long double moved = (x - (long double)origin) * scale;
            if (!selects(s, y, n / src->channels, (int)(n % src->channels)))
                continue;
            if (x == INFINITY || x == exact_top)
                put(s, 0, y, 0, (int)n, top, 0);
            else if (x == -INFINITY || x == exact_bottom)
                put(s, 0, y, 0, (int)n, bottom, 0);
            else
                put(s, 0, y, 0, (int)n, moved + base, (fabsl(moved) + fabs(base)) * error + 1e-300);
        }
    }
}

static void count_bins(const scene *s)
{
    const kiln_mat *src = s->src;
    for (int channel = 0; channel < src->channels; channel++) {
        double bins[256] = {0};
        for (int64_t y = 0; y < src->rows; y++)
            for (int64_t x = 0; x < src->cols; x++)
                bins[read_element(src, y, x, channel).u8] += selects(s, y, x, channel);
        for (int bin = 0; bin < 256; bin++)
            put(s, 0, 0, bin, channel, bins[bin], 0);
    }
}

/* By the other definition: the level with the least variance within the two classes. */
static int otsu_level(const kiln_mat *bins, int channel)
{
    long double least = INFINITY;
    int best = 0;
    for (int level = 0; level < 256; level++) {
        long double counts[2] = {0}, sums[2] = {0}, within = 0;
        for (int bin = 0; bin < 256; bin++) {
            counts[bin > level] += element_of(bins, 0, bin, channel);
            sums[bin > level] += element_of(bins, 0, bin, channel) * bin;
        }
        if (counts[0] == 0 || counts[1] == 0)
            continue;
        for (int bin = 0; bin < 256; bin++) {
            const long double gap = bin - sums[bin > level] / counts[bin > level];
            within += element_of(bins, 0, bin, channel) * gap * gap;
        }
        best = within < least ? level : best;
        least = fminl(within, least);
    }
    return best;
}

static void integrate(const scene *s, int channel)
{
    const kiln_mat *src = s->src, *dst = s->args->dst;
    struct total {
        long double real, size;
        uint32_t wrapped;
    } *above = calloc((size_t)dst->cols, sizeof *above);
    assert_non_null(above);
    for (int64_t y = 0; y < dst->rows; y++) {
        struct total row = {0};
        for (int64_t x = 0; x < dst->cols; x++) {
            const double value = x && y ? element_of(src, y - 1, x - 1, channel) : 0;
            const double factor = s->op->kind == R_integral_sqr ? value : 1;
            row.real += (long double)value * factor;
            row.size += fabs(value * factor);
            row.wrapped += is_integer(src->type) ? (uint32_t)((int64_t)value * (int64_t)factor) : 0;
            above[x] =
                (struct total){above[x].real + row.real, above[x].size + row.size, above[x].wrapped + row.wrapped};
            if (dst->type == KILN_INT)
                mirror_put(*dst, y, x, channel, (element){above[x].wrapped});
            else
                put(s, 0, y, x, channel, above[x].real,
                    is_integer(src->type) && above[x].size < 9e15 ? 0 : 1e-13 * above[x].size);
        }
    }
    free(above);
}

static long double rect_sum(const scene *s, int i, int64_t y, int n)
{
    const kiln_mat *m = &s->src[i];
    const int64_t bottom = y + s->args->height, width = s->args->width;
    const long double sum = (long double)element_of(m, bottom, width, n) - element_of(m, bottom, 0, n) -
                            element_of(m, y, width, n) + element_of(m, y, 0, n);
    return i ? (long double)(uint32_t)(int64_t)sum : (int32_t)(int64_t)sum;
}

static void slide_rect(const scene *s)
{
    const kiln_mat *dst = s->args->dst;
    const long double area = (long double)s->args->width * s->args->height;
    for (int64_t y = 0; y < dst->rows; y++) {
        for (int n = 0; n < dst->cols * dst->channels; n++) {
            const long double sum = rect_sum(s, 0, y, n),
                              deviation = sqrtl(area * rect_sum(s, 1, y, n) - sum * sum) / area;
            put(s, 0, y, 0, n, deviation, 1e-14 * deviation);
        }
    }
}

void mirror_reduce_downloaded(const reduce_op *op, const reduce_args *args)
{
    scene s = {op, args, {mirror_of(args->src[0]), mirror_of(args->src[1])}, mirror_of(args->mask), {{0}}};
    for (size_t i = 0; i < COUNT(args->dst) && args->dst[i].channels; i++)
        s.seen[i] = downloaded(args->dst[i]);
    if (is_one_of(op->kind, OF_IMAGES | OF_LINES))
        reduce_regions(&s);
    else if (is_one_of(op->kind, NORMALIZATIONS))
        normalize(&s);
    else if (op->kind == R_histogram)
        count_bins(&s);
    else if (op->kind == R_rect_std_dev)
        slide_rect(&s);
    for (int channel = 0; op->kind == R_otsu && channel < s.src->channels; channel++)
        put(&s, 0, 0, 0, channel, otsu_level(s.src, channel), 0);
    for (int channel = 0; is_one_of(op->kind, INTEGRALS) && channel < s.src->channels; channel++)
        integrate(&s, channel);
}

void mirror_reduce(const reduce_op *op, const reduce_args *args)
{
    arena_download();
    mirror_reduce_downloaded(op, args);
}
