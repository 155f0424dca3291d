#include "filters.h"

/* clang-format off */
#define ARGUMENT(kind, name) a->name,
#define SIZE_ARGUMENT(kind, name) , a->name
#define WORKSPACE(form) a->workspace,
#define SIZER(form, name)                                                                                  \
    static size_t size_##name(const filter_args *a)                                                        \
    {                                                                                                      \
        return KILN_IMPL_CALL_WITH(kiln_##name##_workspace_size,                                           \
            KILN_IMPL_REST(~ KILN_IMPL_SIZE_FORM(form)(SIZE_ARGUMENT, SIZE_ARGUMENT, KILN_IMPL_NOTHING))); \
    }
#define CALLER(form, name)                                                 \
    static kiln_status call_##name(const filter_args *a)                   \
    {                                                                      \
        return kiln_##name(form(ARGUMENT, ARGUMENT, WORKSPACE) a->stream); \
    }                                                                      \
    KILN_IMPL_IF_SIZED(form, SIZER)(form, name)
#define CALL_ONE(op, type) CALLER(KILN_IMPL_FORM_OF(_##op), op##_batched_##type)
#define CALL_TWO(op, from, to) CALLER(KILN_IMPL_FORM_OF(_##op), op##_batched_##from##_##to)
ALL_STAMPS(CALL_ONE, CALL_TWO)

#define ENTRY(op, from, to, name)                                                                       \
    {#op, KILN_IMPL_TYPE_##from, KILN_IMPL_TYPE_##to, call_##name,                                      \
     KILN_IMPL_FIRST(KILN_IMPL_IF_SIZED(KILN_IMPL_FORM_OF(_##op), KILN_IMPL_ALL)(size_##name, ) NULL)},
#define ENTRY_ONE(op, type) ENTRY(op, type, type, op##_batched_##type)
#define ENTRY_TWO(op, from, to) ENTRY(op, from, to, op##_batched_##from##_##to)
const filter_entry filters[] = {ALL_STAMPS(ENTRY_ONE, ENTRY_TWO)};
const size_t filter_count = COUNT(filters);
/* clang-format on */

bool is_named(const filter_entry *f, const char *word)
{
    return strstr(f->name, word) != NULL;
}

const filter_entry *find_filter(const char *name, kiln_type from)
{
    size_t n = 0;
    while (n + 1 < filter_count && !(strcmp(filters[n].name, name) == 0 && filters[n].from == from))
        n++;
    assert_string_equal(filters[n].name, name);
    return &filters[n];
}

static void random_weights(filter_args *a)
{
    static double weights[2][KILN_MAX_WINDOW_SIDE * KILN_MAX_WINDOW_SIDE];
    static uint8_t set[KILN_MAX_ELEMENT_SIDE * KILN_MAX_ELEMENT_SIDE];
    const int gaps = 2 + random_below(40);
    for (size_t n = 0; n < 2 * COUNT(*weights); n++)
        weights[n % 2][n / 2] = random_below(5) ? (random_unit() - 0.4) * 4 / (a->width + a->height) : 0;
    for (size_t n = 0; n < COUNT(set); n++)
        set[n] = random_below(gaps) ? (uint8_t)(1 + random_below(255)) : 0;
    set[random_below(a->width * a->height) % (int)COUNT(set)] = 1;
    a->weights = weights[0];
    a->weights_y = weights[1];
    a->element = set;
}

static void random_derivative(const filter_entry *f, filter_args *a)
{
    const bool first = is_named(f, "scharr") || is_named(f, "_xy");
    a->size = a->height = is_named(f, "scharr") || a->size < 5 ? 3 : a->size < 7 ? 5 : 7;
    a->dx = is_named(f, "_xy") ? 1 : random_below(first ? 2 : a->size);
    a->dy = first ? 1 - a->dx : !a->dx + random_below(a->size - !a->dx);
    if (is_named(f, "laplacian") && a->size == 3 && random_below(2))
        a->size = 1;
}

filter_args random_window(const filter_entry *f, int width, int height, int channels)
{
    const bool square = is_named(f, "median") || is_named(f, "bilateral") || is_named(f, "adaptive");
    const bool odd = square || is_named(f, "gaussian");
    filter_args a = {.width = width | odd, .height = height | odd, .border = random_border(f->from, channels)};
    if (square)
        a.size = a.height = a.size < 3 && !is_named(f, "bilateral") ? 3 : a.size;
    if (is_named(f, "sobel") || is_named(f, "scharr") || is_named(f, "laplacian"))
        random_derivative(f, &a);
    a.sigma_x = random_below(3) ? 0.1 + random_unit() * a.width / 3 : 0;
    a.sigma_y = random_below(3) ? 0.1 + random_unit() * a.height / 3 : 0;
    if (is_named(f, "bilateral")) {
        a.sigma_color = image_scale(f->from) * (0.02 + random_unit());
        a.sigma_space = 0.3 + 5 * random_unit();
    } else if (is_named(f, "adaptive")) {
        a.offset = (random_below(80) - 40) / 2.0;
        a.maximum = 1 + random_below(300);
    }
    random_weights(&a);
    return a;
}

/* Aligned images are an ROI at `x` of a parent whose rows are whole vectors. */
static kiln_batch some_batch(int64_t images, int64_t rows, int64_t cols, int channels, kiln_type type, int x)
{
    if (x < 0)
        return scattered_batch(images, rows, cols, channels, type);
    const kiln_mat parent = arena_view(images * rows, (x + cols + 15) / 16 * 16, channels, type, 0, 0);
    return kiln_batch_of(kiln_mat_roi(parent, x, 0, cols, rows), images, (size_t)rows * parent.step);
}

static int64_t result_side(const filter_entry *f, int64_t side)
{
    return is_named(f, "pyr_down") ? (side + 1) / 2 : is_named(f, "pyr_up") ? 2 * side - random_below(2) : side;
}

void add_images(const filter_entry *f, filter_args *a, int64_t images, int64_t rows, int64_t cols, int channels)
{
    const int x = random_below(3) ? random_below(2) * random_below(20) : -1;
    arena_reset();
    a->src = some_batch(images, rows, cols, channels, f->from, random_below(5) ? x : random_below(3));
    a->dst = some_batch(images, result_side(f, rows), result_side(f, cols), channels, f->to, x);
    if (is_named(f, "_xy"))
        a->dst_y = some_batch(images, rows, cols, channels, f->to, random_below(2) ? x : -1);
    if (f->workspace_size)
        a->workspace = dirty_workspace(f->workspace_size(a));
    for (int64_t image = 0; image < images; image++)
        mirror_scramble(kiln_batch_at(a->src, image));
}

static void expect_element(const filter_entry *f, const filter_args *a, const kiln_mat *src, const kiln_mat *got,
                           int64_t n, int destination)
{
    const int channel = (int)(n % got->channels);
    const int64_t x = n / got->channels % got->cols, y = n / got->channels / got->cols;
    const interval right = reference_at(src, y, x, channel, destination);
    const double value = element_value(got, y, x, channel);
    const double low = value_of(nearest_element(right.low, got->type), got->type);
    const double high = value_of(nearest_element(right.high, got->type), got->type);
    if (isnan(low) || isnan(high) ? isfinite(value) : !(value >= low && value <= high))
        fail_msg(
            "%s, type %d, %dx%d, border %d, %d x %d x %d; row %d, column %d, channel %d: %.17g, not %.17g to %.17g",
            f->name, f->from, a->width, a->height, a->border.mode, (int)src->rows, (int)src->cols, src->channels,
            (int)y, (int)x, channel, value, low, high);
}

/* The reference takes every tap, so of a large window's results it checks a sample. */
void expect_filtered(const filter_entry *f, const filter_args *a)
{
    const int64_t budget = (ON_GPU ? 2000000 : 500000) / (a->width * a->height + 8);
    arena_upload();
    assert_ok(f->launch(a));
    arena_download();
    for (int64_t image = 0; image < a->src.images; image++) {
        const kiln_mat src = mirror_of(kiln_batch_at(a->src, image));
        prepare_reference(f, a, &src);
        for (int d = 0; d <= is_named(f, "_xy"); d++) {
            const kiln_mat dst = kiln_batch_at(d ? a->dst_y : a->dst, image), got = downloaded(dst);
            const int64_t elements = got.rows * got.cols * got.channels, stride = elements * a->src.images / budget;
            for (int64_t n = 0; n < elements; n += 1 + random_below((int)(2 * stride + 1)))
                expect_element(f, a, &src, &got, n, d);
            expect_element(f, a, &src, &got, elements - 1, d);
            mirror_adopt(dst);
        }
    }
    arena_verify(f->name);
}

static int64_t around(int64_t edge)
{
    return edge + random_below(5) - 2;
}

/* Every fourth case fills the card, so that its tiles have their full size. */
static void add_images_for(int n, const filter_entry *f, filter_args *a, int channels)
{
    const int64_t row = size_of(f->from) == 1 ? 256 : 128; /* elements in a tile's, more or less */
    if (n % 4 == 3 && ON_GPU)
        add_images(f, a, 1, around(1024), around(7 * row / channels), channels);
    else if (n % 4 == 3)
        add_images(f, a, 1, around(128), around(2 * row / channels + 16), channels);
    else if (n % 4 == 1)
        add_images(f, a, 1 + random_below(2), around(8 << random_below(3)), around((row >> random_below(2)) / channels),
                   channels);
    else
        add_images(f, a, 1 + random_below(3), n ? 1 + any_size(5) : 1, n ? 1 + any_size(6) : 1, channels);
}

void sweep_filter(const filter_entry *f, int count, int longest)
{
    for (int n = 0; n < count; n++) {
        const int channels = random_below(8) || is_named(f, "bilateral") ? 1 + random_below(4) : 5 + random_below(5);
        const int limits[] = {7, 20, longest}, most = limits[n % 3] < longest ? limits[n % 3] : longest;
        const int width = n == 2 ? longest : 1 + random_below(most), height = n == 2 ? longest : 1 + random_below(most);
        filter_args a = random_window(f, n % 3 ? width : height, height, channels);
        add_images_for(n, f, &a, channels);
        expect_filtered(f, &a);
    }
}
