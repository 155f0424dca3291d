/* Views of DLPack tensors, and tensors of views. */
#include <kiln/interop/dlpack.h>

#include "arena.h"

#define LIST(...) ((int64_t[]){__VA_ARGS__})

static const DLDevice here = {ON_GPU ? kDLCUDA : kDLCPU, 0};
static const char *const axis_names[] = {"W", "HW", "HWC", "CHW", "NHW", "NHWC", "NCHW"};
static float memory[1];

static DLTensor floats(kiln_layout layout, int64_t *shape, int64_t *strides)
{
    return (DLTensor){memory, here, (int)strlen(axis_names[layout]), {kDLFloat, 32, 1}, shape, strides, 0};
}

/* The element at these indices, as DLPack defines it. */
static uintptr_t address_in(const DLTensor *t, const int64_t *at)
{
    int64_t offset = 0;
    for (int i = 0; i < t->ndim; i++)
        offset = t->strides ? offset + at[i] * t->strides[i] : offset * t->shape[i] + at[i];
    return (uintptr_t)t->data + t->byte_offset + (size_t)offset * sizeof(float);
}

static void expect_same_elements(const DLTensor *t, kiln_layout layout, kiln_batch batch)
{
    const char *names = axis_names[layout];
    int64_t at[4] = {0}, image = 0, x = 0, y = 0, channel = 0, elements = 1;
    for (int i = 0; i < t->ndim; i++) {
        at[i] = random_below((int)t->shape[i]);
        elements *= t->shape[i];
        if (names[i] == 'W' || names[i] == 'H')
            *(names[i] == 'W' ? &x : &y) = at[i];
        else if (!names[i + 1])
            channel = at[i];
        else
            image = image * t->shape[i] + at[i];
    }
    const kiln_mat m = kiln_mat_roi(kiln_batch_at(batch, image), x, y, 1, 1);
    assert_int_equal((uintptr_t)m.data + (size_t)channel * sizeof(float), address_in(t, at));
    assert_int_equal(batch.images * batch.first.rows * batch.first.cols * batch.first.channels, elements);
}

/* Rows and images are padded at random, and an axis of 1 has any stride. */
static void every_layout_there_and_back(void **state)
{
    (void)state;
    for (int n = 0; n < 5000; n++) {
        const kiln_layout layout = (kiln_layout)(n % (int)COUNT(axis_names));
        const char *names = axis_names[layout];
        int64_t shape[4], strides[4], dense = 1;
        DLTensor t = floats(layout, shape, random_below(4) ? strides : NULL);
        for (int i = t.ndim - 1; i >= 0; i--) {
            const bool may_pad = strchr(names + i + 1, 'W') && !(layout == KILN_LAYOUT_NCHW && i == 0);
            shape[i] = 1 + random_below(4);
            dense += may_pad && shape[i] > 1 ? random_below(3) : 0;
            strides[i] = shape[i] == 1 ? random_below(100) - 50 : dense;
            dense *= shape[i];
        }
        t.byte_offset = sizeof(float) * (size_t)random_below(5);
        kiln_batch batch = {0};
        kiln_dlpack_axes axes;
        assert_ok(kiln_batch_from_dlpack(&t, layout, &batch));
        expect_same_elements(&t, layout, batch);
        assert_ok(kiln_batch_to_dlpack(batch, layout, here, &axes, &t));
        assert_true(t.shape == axes.shape && t.strides == axes.strides && t.device.device_type == here.device_type);
        expect_same_elements(&t, layout, batch);
    }
}

static void the_layout_tells_planes_from_pixels(void **state)
{
    (void)state;
    const DLTensor t = floats(KILN_LAYOUT_CHW, LIST(3, 224, 224), NULL);
    kiln_batch planes = {0};
    kiln_mat pixels = {0};
    assert_ok(kiln_batch_from_dlpack(&t, KILN_LAYOUT_CHW, &planes));
    assert_true(planes.images == 3 && planes.first.channels == 1 && planes.stride == sizeof(float[224][224]));
    assert_refused(kiln_mat_from_dlpack(&t, KILN_LAYOUT_CHW, &pixels), KILN_ARG_TENSOR, KILN_BAD_LAYOUT);
    assert_ok(kiln_mat_from_dlpack(&t, KILN_LAYOUT_HWC, &pixels));
    assert_true(pixels.rows == 3 && pixels.cols == 224 && pixels.channels == 224);
}

static void a_kernel_writes_through_a_tensor(void **state)
{
    (void)state;
    static const DLDataType types[] = {{kDLUInt, 8, 1}, {kDLInt, 8, 1},    {kDLUInt, 16, 1},  {kDLInt, 16, 1},
                                       {kDLInt, 32, 1}, {kDLFloat, 32, 1}, {kDLFloat, 64, 1}, {kDLFloat, 16, 1}};
    for (size_t type = 0; type < COUNT(types); type++) {
        arena_reset();
        const kiln_mat view = scattered_view(6, 9, 3, (kiln_type)type);
        kiln_dlpack_axes axes;
        DLTensor t = {0};
        kiln_mat again = {0};
        assert_ok(kiln_mat_to_dlpack(view, KILN_LAYOUT_HWC, here, &axes, &t));
        assert_memory_equal(&t.dtype, &types[type], sizeof t.dtype);
        assert_ok(kiln_mat_from_dlpack(&t, KILN_LAYOUT_HWC, &again));
        assert_int_equal(again.type, type);
        if (type != KILN_SHORT)
            continue;
        arena_upload();
        assert_ok(kiln_set_short(kiln_scalar_all(7), again, NULL));
        mirror_fill(view, 7);
        arena_verify("a tensor");
    }
}

static kiln_cause cause_of(DLTensor t, kiln_layout layout)
{
    kiln_batch batch = {.images = -7};
    const kiln_status status = kiln_batch_from_dlpack(&t, layout, &batch);
    assert_true(status == KILN_OK || (batch.images == -7 && kiln_status_argument(status) == KILN_ARG_TENSOR));
    return kiln_status_cause(status);
}

static void shapes_and_strides_that_no_view_has(void **state)
{
    (void)state;
    const int64_t huge = (int64_t)1 << 61;
    const struct {
        int64_t *shape, *strides;
        kiln_layout layout;
        kiln_cause cause;
    } cases[] = {
        {LIST(4, 5), LIST(1, 4), KILN_LAYOUT_HW, KILN_BAD_LAYOUT},                 /* transposed */
        {LIST(4, 5), LIST(10, 2), KILN_LAYOUT_HW, KILN_BAD_LAYOUT},                /* every other column */
        {LIST(4, 5), LIST(-5, 1), KILN_LAYOUT_HW, KILN_BAD_LAYOUT},                /* flipped */
        {LIST(4, 5), LIST(0, 1), KILN_LAYOUT_HW, KILN_BAD_LAYOUT},                 /* one row, repeated */
        {LIST(4, 5, 3), LIST(20, 4, 1), KILN_LAYOUT_HWC, KILN_BAD_LAYOUT},         /* three channels of four */
        {LIST(2, 3, 4, 5), LIST(60, 1, 15, 3), KILN_LAYOUT_NCHW, KILN_BAD_LAYOUT}, /* channels last */
        {LIST(2, 3, 4, 5), LIST(80, 20, 5, 1), KILN_LAYOUT_NCHW, KILN_BAD_LAYOUT}, /* three planes of four */
        {LIST(2, 4, 5), LIST(5, 10, 1), KILN_LAYOUT_NHW, KILN_BAD_LAYOUT},         /* images that interleave */
        {LIST(2, 4, 5), LIST(0, 5, 1), KILN_LAYOUT_NHW, KILN_NO_CAUSE},            /* one image, repeated */
        {LIST(0, 4, 5), LIST(-1, -1, -1), KILN_LAYOUT_NHW, KILN_NO_CAUSE},
        {LIST(4, -5), NULL, KILN_LAYOUT_HW, KILN_BAD_SHAPE},
        {LIST(4, 5, 513), NULL, KILN_LAYOUT_HWC, KILN_BAD_CHANNELS},
        {LIST(4, 5, 0), NULL, KILN_LAYOUT_HWC, KILN_BAD_CHANNELS},
        {LIST(4, 5, ((int64_t)1 << 32) + 3), NULL, KILN_LAYOUT_HWC, KILN_BAD_CHANNELS},
        {LIST(huge, huge), NULL, KILN_LAYOUT_HW, KILN_TOO_LARGE},
        {LIST(2, 2), LIST(INT64_MAX, 1), KILN_LAYOUT_HW, KILN_TOO_LARGE},
        {LIST(huge, huge, 0, 1), NULL, KILN_LAYOUT_NCHW, KILN_TOO_LARGE},
        {NULL, NULL, KILN_LAYOUT_HW, KILN_NULL_DATA},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(cause_of(floats(cases[i].layout, cases[i].shape, cases[i].strides), cases[i].layout),
                         cases[i].cause);
    assert_int_equal(cause_of(floats(KILN_LAYOUT_HW, LIST(4, 5), NULL), KILN_LAYOUT_HWC), KILN_BAD_LAYOUT);
}

static void types_devices_and_addresses(void **state)
{
    (void)state;
    static const DLDataType foreign[] = {{kDLInt, 64, 1},     {kDLUInt, 32, 1},  {kDLBfloat, 32, 1},
                                         {kDLComplex, 64, 1}, {kDLFloat, 32, 4}, {kDLUInt, 1, 1}};
    const DLTensor good = floats(KILN_LAYOUT_W, LIST(5), NULL);
    DLTensor t = good;
    kiln_mat m = {0};
    for (size_t i = 0; i < COUNT(foreign); i++) {
        t.dtype = foreign[i];
        assert_int_equal(cause_of(t, KILN_LAYOUT_W), KILN_BAD_TYPE);
    }
    t.dtype = (DLDataType){kDLBfloat, 16, 1};
    assert_ok(kiln_mat_from_dlpack(&t, KILN_LAYOUT_W, &m));
    assert_int_equal(m.type, KILN_BFLOAT16);
    DLTensor back;
    assert_ok(kiln_mat_to_dlpack(m, KILN_LAYOUT_W, here, &(kiln_dlpack_axes){{0}, {0}}, &back));
    assert_true(back.dtype.code == kDLBfloat && back.dtype.bits == 16);
    t.dtype = (DLDataType){6, 8, 1}; /* booleans */
    assert_ok(kiln_mat_from_dlpack(&t, KILN_LAYOUT_W, &m));
    assert_int_equal(m.type, KILN_BOOL);
    assert_ok(kiln_mat_to_dlpack(m, KILN_LAYOUT_W, here, &(kiln_dlpack_axes){{0}, {0}}, &t));
    assert_true(t.dtype.code == 6 && t.dtype.bits == 8);

    t = good;
    t.device.device_type = ON_GPU ? kDLROCM : kDLCUDA;
    assert_int_equal(cause_of(t, KILN_LAYOUT_W), KILN_UNREACHABLE);
    t.device.device_type = kDLCUDAManaged;
    assert_int_equal(cause_of(t, KILN_LAYOUT_W), KILN_NO_CAUSE);
    t.byte_offset = 2;
    assert_int_equal(cause_of(t, KILN_LAYOUT_W), KILN_MISALIGNED);
    t.byte_offset = UINT64_MAX - 3;
    assert_int_equal(cause_of(t, KILN_LAYOUT_W), KILN_TOO_LARGE);
    t.data = NULL;
    assert_int_equal(cause_of(t, KILN_LAYOUT_W), KILN_NULL_DATA);
    assert_refused(kiln_mat_from_dlpack(NULL, KILN_LAYOUT_W, &m), KILN_ARG_TENSOR, KILN_NULL_DATA);
    assert_refused(kiln_mat_from_dlpack(&good, KILN_LAYOUT_W, NULL), KILN_ARG_DST, KILN_NULL_DATA);
    assert_refused(kiln_mat_from_dlpack(&good, (kiln_layout)7, &m), KILN_ARG_SCALAR, KILN_BAD_VALUE);
}

static void views_that_a_layout_lacks_axes_for(void **state)
{
    (void)state;
    const kiln_mat colour = kiln_mat_wrap(memory, 4, 5, 3, KILN_FLOAT, 0);
    kiln_dlpack_axes axes;
    DLTensor t = {.ndim = -7};
    assert_refused(kiln_mat_to_dlpack(colour, KILN_LAYOUT_HW, here, &axes, &t), KILN_ARG_TENSOR, KILN_BAD_LAYOUT);
    assert_refused(kiln_mat_to_dlpack(colour, KILN_LAYOUT_CHW, here, &axes, &t), KILN_ARG_TENSOR, KILN_BAD_LAYOUT);
    assert_refused(kiln_batch_to_dlpack(kiln_batch_of(colour, 2, 0), KILN_LAYOUT_HWC, here, &axes, &t), KILN_ARG_TENSOR,
                   KILN_BAD_LAYOUT);
    assert_refused(kiln_mat_to_dlpack(kiln_mat_roi(colour, 0, 0, 6, 1), KILN_LAYOUT_HWC, here, &axes, &t),
                   KILN_ARG_TENSOR, KILN_BAD_SHAPE);
    assert_refused(kiln_mat_to_dlpack(colour, KILN_LAYOUT_HWC, here, NULL, &t), KILN_ARG_DST, KILN_NULL_DATA);
    assert_int_equal(t.ndim, -7);
}

TEST_GROUP(cmocka_unit_test(every_layout_there_and_back), cmocka_unit_test(the_layout_tells_planes_from_pixels),
           cmocka_unit_test(a_kernel_writes_through_a_tensor), cmocka_unit_test(shapes_and_strides_that_no_view_has),
           cmocka_unit_test(types_devices_and_addresses), cmocka_unit_test(views_that_a_layout_lacks_axes_for))
