/* CUB's DeviceTransform as a peer. It takes dense data only, and has no per-channel scalar. Its masked forms would
 * rewrite unselected pixels, so they are not the same job. */
#include <map>

#include <cub/device/device_transform.cuh>

#include "bench.h"

namespace
{
template <op_kind kind>
constexpr bool compares = kind == EQ || kind == NE || kind == LT || kind == LE || kind == GT || kind == GE;

template <op_kind kind, typename T> __device__ bool holds(T a, T b)
{
    return kind == EQ   ? a == b
           : kind == NE ? a != b
           : kind == LT ? a < b
           : kind == LE ? a <= b
           : kind == GT ? a > b
                        : a >= b;
}

template <op_kind kind, typename T> struct binary {
    __device__ auto operator()(T a, T b) const
    {
        if constexpr (compares<kind>) {
            return static_cast<uint8_t>(holds<kind>(a, b) ? 255 : 0);
        } else {
            return static_cast<T>(kind == COPY  ? a
                                  : kind == NOT ? ~a
                                  : kind == AND ? a & b
                                  : kind == OR  ? a | b
                                                : a ^ b);
        }
    }
};

template <op_kind kind, typename T> struct with_constant {
    T constant;
    __device__ auto operator()(T a) const
    {
        return binary<kind, T>()(a, constant);
    }
};

template <typename T> struct fill {
    T constant;
    __device__ T operator()() const
    {
        return constant;
    }
};

template <op_kind kind, typename T> bool transform(const op_traits *op, const op_args *args)
{
    using result = cuda::std::conditional_t<compares<kind>, uint8_t, T>;
    const auto *a = static_cast<const T *>(args->src[0].data), *b = static_cast<const T *>(args->src[1].data);
    auto *dst = static_cast<result *>(args->dst[0].data);
    const int64_t count = args->dst[0].rows * args->dst[0].cols * args->dst[0].channels;
    const element scalar = nearest_element(args->scalar.v[0], op->type);
    T constant;
    memcpy(&constant, &scalar, sizeof constant);

    const auto run = [&](auto inputs, auto function) {
        return cub::DeviceTransform::Transform(inputs, dst, count, function, args->stream) == cudaSuccess;
    };
    if constexpr (kind == SET) {
        return run(cuda::std::tuple<>(), fill<T>{constant});
    } else {
        if constexpr (kind != COPY && kind != NOT)
            if (op->sources == 2)
                return run(cuda::std::make_tuple(a, b), binary<kind, T>());
        return run(cuda::std::make_tuple(a), with_constant<kind, T>{constant});
    }
}

template <op_kind kind> bool by_type(const op_traits *op, const op_args *args)
{
#ifdef FEW_TYPES /* all of them take over a minute to lint */
    return op->type == KILN_UCHAR && transform<kind, uint8_t>(op, args);
#else
    if constexpr (compares<kind>) {
        constexpr decltype(&transform<kind, float>) types[] = {
            transform<kind, uint8_t>, transform<kind, int8_t>, transform<kind, uint16_t>, transform<kind, int16_t>,
            transform<kind, int32_t>, transform<kind, float>,  transform<kind, double>};
        return types[op->type](op, args);
    } else {
        const size_t size = size_of(op->type);
        return size == 1   ? transform<kind, uint8_t>(op, args)
               : size == 2 ? transform<kind, uint16_t>(op, args)
               : size == 4 ? transform<kind, uint32_t>(op, args)
                           : transform<kind, uint64_t>(op, args);
    }
#endif
}
} // namespace

bool run_cub(const bench_case *c, const op_args *args)
{
    static const std::map<op_kind, decltype(&by_type<COPY>)> kinds = {
        {COPY, by_type<COPY>}, {SET, by_type<SET>}, {NOT, by_type<NOT>}, {AND, by_type<AND>},
        {OR, by_type<OR>},     {XOR, by_type<XOR>}, {EQ, by_type<EQ>},   {NE, by_type<NE>},
        {LT, by_type<LT>},     {LE, by_type<LE>},   {GT, by_type<GT>},   {GE, by_type<GE>}};
    const op_traits *op = &c->op->traits;
    if (c->layout != DENSE || op->has_mask || !kinds.count(op->kind) || (op->scalars && c->channels > 1))
        return false;
    return kinds.at(op->kind)(op, args);
}
