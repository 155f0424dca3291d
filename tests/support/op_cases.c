/* Builds element-wise and layout calls in the arena, and checks them against the reference. */
#include <stdio.h>

#include "arena.h"

/* Often equal to elements, or at the edge of their range. */
static double random_value(const op_traits *op)
{
    if (is_in(op->kind, SHIFTS))
        return random_below(8) ? random_below(8 * (int)size_of(op->type) + 2) : 1e10;
    const double value =
        random_below(2) ? special_value() : (random_below(1200) - 400) / (random_below(2) ? 2.0 : 300.0);
    if (is_in(op->kind, BITWISE) && is_integer(op->type))
        return isfinite(value) && random_below(2) ? floor(value) : (double)(random_bits() >> 24);
    return isnan(value) && is_in(op->kind, THRESHOLDS) ? 100 : value;
}

static void draw_parameters(const op_traits *op, op_args *args, int channels)
{
    for (int i = 0; i < 4; i++) {
        const double one = random_value(op), other = random_value(op);
        const bool sorted = op->kind == IN_RANGE && random_below(8), repeated = channels > 4 && i > 0;
        args->scalar.v[i] = repeated ? args->scalar.v[0] : sorted ? fmin(one, -fabs(other)) : one;
        args->scalar2.v[i] = repeated ? args->scalar2.v[0] : sorted ? fmax(one, fabs(other)) : other;
    }
    for (size_t i = 0; i < COUNT(args->numbers); i++)
        args->numbers[i] = random_value(op);
    for (size_t i = 0; i < COUNT(args->order); i++)
        args->order[i] = random_below(channels);
}

/* Leaves at least one of `size` to the source. */
static int random_border(int64_t size)
{
    return size > 1 ? (int)(any_size(7) % size) : 0;
}

op_args arena_operands(const op_traits *op, int64_t rows, int64_t cols, int channels, bool scattered)
{
    op_args args = {0};
    channels = channels_for(op, channels);
    draw_parameters(op, &args, channels);
    arena_reset();
    for (int i = 0; i < VIEWS; i++) {
        kiln_mat m = shape_of_view(op, i, rows, cols, channels);
        if (i == 0 && is_in(op->kind, BORDERS)) {
            m.rows -= args.top = random_border(m.rows);
            m.cols -= args.left = random_border(m.cols);
            m.rows -= random_border(m.rows);
            m.cols -= random_border(m.cols);
        }
        if (m.channels)
            *view_at(&args, i) = scattered ? scattered_view(m.rows, m.cols, m.channels, m.type)
                                           : arena_view(m.rows, m.cols, m.channels, m.type, 0, 0);
    }
    if (op->has_mask)
        mirror_draw_mask(args.mask, MASK_RANDOM);
    return args;
}

static void apply_to_plane(const op_traits *op, const op_args *before, int plane, kiln_mat dst)
{
    const kiln_mat actual = downloaded(dst);
    for (int64_t y = 0; y < dst.rows; y++) {
        for (int64_t x = 0; x < dst.cols; x++) {
            for (int channel = 0; channel < dst.channels; channel++) {
                if (!is_written(op, before, y, x, channel))
                    continue;
                const outcome o = reference_element(op, before, plane, y, x, channel);
                const element given = read_element(&actual, y, x, channel);
                mirror_put(dst, y, x, channel, is_accepted(&o, given, dst.type) ? given : o.nearest);
            }
        }
    }
}

void mirror_apply_to_images(const op_traits *op, const op_args *args, int64_t images)
{
    mirror_save(); /* reads come from a copy, so that a destination may be any of them */
    if (is_in(op->kind, COMPUTED))
        arena_download();
    op_args image = *args, before = *args;
    for (int64_t n = 0; n < images; n++) {
        for (int i = 0; i < VIEWS; i++) {
            kiln_mat *view = view_at(&image, i);
            view->data = n && view->data ? (char *)view->data + args->strides[i] : view->data;
            *view_at(&before, i) = saved_copy_of(*view);
        }
        for (int plane = 0; plane < MOST_OPERANDS; plane++)
            apply_to_plane(op, &before, plane, image.dst[plane]);
    }
}

void mirror_apply(const op_traits *op, const op_args *args)
{
    mirror_apply_to_images(op, args, 1);
}

void expect_reference(const op_entry *op, const op_args *args)
{
    const kiln_mat *dst = args->dst;
    char what[240];
    (void)snprintf(what, sizeof what, "%s_%s with %g, %g into %lld rows of %lld x %d at byte %d, step %zu", op->name,
                   op->type_name, op->traits.numbers ? args->numbers[0] : args->scalar.v[0],
                   op->traits.numbers ? args->numbers[1] : args->scalar2.v[0], (long long)dst->rows,
                   (long long)dst->cols, dst->channels, (int)((uintptr_t)dst->data % 256), dst->step);
    arena_upload();
    assert_ok(op->run(args));
    mirror_apply(&op->traits, args);
    arena_verify(what);
}
