/* Functions of one element. */
#ifndef KILN_IMPL_OPS_FUNCTIONS_H
#define KILN_IMPL_OPS_FUNCTIONS_H

#include "table.h"

/* clang-format off */
#define KILN_IMPL_OP_abs(X)  X(NUMERIC, UNARY, FORMULA, abs, WORKING)
#define KILN_IMPL_OP_sqr(X)  X(NUMERIC, UNARY, FORMULA, sqr, WORKING)
#define KILN_IMPL_OP_sqrt(X) X(NUMERIC, UNARY, FORMULA, sqrt, WORKING)
#define KILN_IMPL_OP_exp(X)  X(NUMERIC, UNARY, FORMULA, exp, WORKING)
#define KILN_IMPL_OP_log(X)  X(NUMERIC, UNARY, FORMULA, log, WORKING)
#define KILN_IMPL_OP_pow(X)  X(NUMERIC, POWER, FORMULA, pow, WORKING)

#define KILN_IMPL_FUNCTION_OPS(X) \
    X(abs) X(sqr) X(sqrt) X(exp) X(log) X(pow)
/* clang-format on */

#if KILN_IMPL_HAS_BACKEND
#include "../engine/map/formula.h"
#endif

#if KILN_IMPL_DEVICE_PASS
KILN_IMPL_DEVICE void kiln_impl_op_abs(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_absolute(t->in[0]);
}

KILN_IMPL_DEVICE void kiln_impl_op_sqr(kiln_impl_terms *t)
{
    t->out[0] = kiln_impl_times(t->in[0], t->in[0]);
}

KILN_IMPL_DEVICE void kiln_impl_op_sqrt(kiln_impl_terms *t)
{
    const kiln_impl_number x = kiln_impl_as(t->work, t->in[0]);
    t->out[0] = t->work == KILN_DOUBLE
                    ? kiln_impl_double(sqrt(x.d))
                    : kiln_impl_single(t->to == KILN_FLOAT ? kiln_impl_root_float(x.f) : kiln_impl_rough_root(x.f));
}

KILN_IMPL_DEVICE void kiln_impl_op_exp(kiln_impl_terms *t)
{
    const kiln_impl_number x = kiln_impl_as(t->work, t->in[0]);
    t->out[0] = t->work == KILN_DOUBLE ? kiln_impl_double(exp(x.d)) : kiln_impl_single(expf(x.f));
}

KILN_IMPL_DEVICE void kiln_impl_op_log(kiln_impl_terms *t)
{
    const kiln_impl_number x = kiln_impl_as(t->work, t->in[0]);
    t->out[0] = t->work == KILN_DOUBLE ? kiln_impl_double(log(x.d))
                                       : kiln_impl_single(t->to == KILN_FLOAT ? logf(x.f) : kiln_impl_rough_log(x.f));
}

KILN_IMPL_DEVICE void kiln_impl_op_pow(kiln_impl_terms *t)
{
    const kiln_impl_number x = kiln_impl_as(t->work, t->in[0]), power = kiln_impl_as(t->work, t->in[1]);
    t->out[0] = t->work == KILN_DOUBLE ? kiln_impl_double(pow(x.d, power.d)) : kiln_impl_single(powf(x.f, power.f));
}
#endif

#endif
