/* A PyTorch extension with the steps before and after a segmentation network. vision.py builds and calls it. */
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <kiln/kiln.h>

KILN_DEFINE(to_tensor_linear, float)
KILN_DEFINE(to_tensor_linear, bfloat16)
KILN_DEFINE(arg_max_planes, bfloat16, uchar)
KILN_DEFINE(resize_nearest, uchar)

/* Each class but 0 gets a colour from the bits of its number, at half strength. */
KILN_FN kiln_uchar3 tint(kiln_uchar3 pixel, uint8_t label)
{
    for (int c = 0; label && c < 3; c++)
        pixel.v[c] = (uint8_t)((pixel.v[c] + (label >> c & 1) * 170 + (label >> (c + 3) & 1) * 85) / 2);
    return pixel;
}
KILN_DEFINE_MAP(tint_classes, tint, void, (uchar3, uchar), uchar3)

namespace
{
void check(kiln_status status)
{
    TORCH_CHECK(status == KILN_OK, kiln_status_string(status));
}

/* Rows may have gaps between them, as those of a crop do. */
kiln_mat view_of(const at::Tensor &image, at::Device device, int channels)
{
    TORCH_CHECK(image.is_cuda() && image.device() == device && image.scalar_type() == at::kByte && image.dim() == 3 &&
                    image.size(2) == channels && (image.numel() == 0 || image.select(0, 0).is_contiguous()),
                "a frame must be uint8 on the one GPU, of rows by columns by 3, with no gaps inside a row");
    return kiln_mat_wrap(image.data_ptr(), image.size(0), image.size(1), channels, KILN_UCHAR,
                         image.size(0) > 1 ? (size_t)image.stride(0) : 0);
}

/* BGR frames of any sizes become one RGB batch, with ImageNet's normalisation. */
at::Tensor to_batch(at::TensorList frames, int64_t side, at::ScalarType dtype)
{
    TORCH_CHECK(!frames.empty() && side > 0 && side <= INT32_MAX,
                "there must be frames, and the side must be positive");
    TORCH_CHECK(dtype == at::kBFloat16 || dtype == at::kFloat, "the dtype must be bfloat16 or float32");
    std::vector<kiln_frame> list;
    for (const at::Tensor &frame : frames) {
        list.push_back(kiln_frame_of(KILN_BGR, view_of(frame, frames[0].device(), 3)));
        list.back().place = kiln_rect_of(0, 0, (int)side, (int)side);
    }
    const c10::cuda::CUDAGuard guard(frames[0].device());
    const int count = (int)list.size();
    const bool narrow = dtype == at::kBFloat16;
    const at::Tensor batch = at::empty({count, 3, side, side}, frames[0].options().dtype(dtype));
    const kiln_tensor_format format = kiln_tensor_format_of(KILN_RGB, kiln_scalar_of(123.675, 116.28, 103.53, 0),
                                                            kiln_scalar_of(58.395, 57.12, 57.375, 1), 0);
    check((narrow ? kiln_to_tensor_linear_bfloat16 : kiln_to_tensor_linear_float)(
        list.data(), count, format,
        kiln_nchw(batch.data_ptr(), count, 3, side, side, narrow ? KILN_BFLOAT16 : KILN_FLOAT),
        c10::cuda::getCurrentCUDAStream()));
    return batch;
}

/* The frame, tinted by each pixel's likeliest class. The logits are classes by rows by columns, of any size. */
at::Tensor overlay(const at::Tensor &logits, const at::Tensor &frame)
{
    const at::Device device = frame.device();
    const kiln_mat pixels = view_of(frame, device, 3);
    TORCH_CHECK(logits.device() == device && logits.scalar_type() == at::kBFloat16 && logits.dim() == 3 &&
                    logits.is_contiguous(),
                "the logits must be contiguous bfloat16 on the frame's GPU, of classes by rows by columns");
    const c10::cuda::CUDAGuard guard(device);
    const kiln_stream stream = c10::cuda::getCurrentCUDAStream();
    const at::Tensor labels = at::empty({logits.size(1), logits.size(2), 1}, frame.options()),
                     enlarged = at::empty({pixels.rows, pixels.cols, 1}, frame.options()),
                     tinted = at::empty(frame.sizes(), frame.options());
    const kiln_batch planes =
        kiln_nchw(logits.data_ptr(), 1, (int)logits.size(0), logits.size(1), logits.size(2), KILN_BFLOAT16);
    check(kiln_arg_max_planes_bfloat16_uchar(planes, view_of(labels, device, 1), stream));
    check(kiln_resize_nearest_uchar(view_of(labels, device, 1), view_of(enlarged, device, 1), stream));
    check(tint_classes(pixels, view_of(enlarged, device, 1), view_of(tinted, device, 3), stream));
    return tinted;
}
} // namespace

TORCH_LIBRARY(vision, library)
{
    library.def("to_batch", to_batch);
    library.def("overlay", overlay);
}
