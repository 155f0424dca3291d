#include "op_table.h"

static kiln_batch batch_at(const argument_cursor *c, int i)
{
    return kiln_batch_of(*view_at((op_args *)c->args, i), c->args->images, c->args->strides[i]);
}

kiln_batch next_source(argument_cursor *c)
{
    return batch_at(c, c->sources++);
}

kiln_batch next_destination(argument_cursor *c)
{
    return batch_at(c, FIRST_DST + c->destinations++);
}

kiln_batch the_mask(const argument_cursor *c)
{
    return batch_at(c, MASK_VIEW);
}

const kiln_mat *plane_views(const argument_cursor *c)
{
    return c->sources ? c->args->dst : c->args->src;
}

const kiln_batch *plane_batches(argument_cursor *c)
{
    for (int i = 0; i < MOST_OPERANDS; i++)
        c->planes[i] = batch_at(c, (c->sources ? FIRST_DST : 0) + i);
    return c->planes;
}

void next_argument(argument_cursor *c, const char *name, void *value, size_t size)
{
    const op_args *args = c->args;
    const int *order = args->order;
    const bool splits = c->sources > 0 && !c->has_order;
    const void *from = NULL;
    if (strcmp(name, "order") == 0) {
        from = &order;
        c->has_order = true;
    } else if (strcmp(name, "count") == 0) {
        from = splits ? &args->src[0].channels : &args->dst[0].channels;
    } else if (size == sizeof(int)) {
        from = strcmp(name, "top") == 0 ? &args->top : &args->left;
    } else if (size == sizeof(double)) {
        from = &args->numbers[c->numbers++];
    } else {
        from = c->scalars++ ? &args->scalar2 : &args->scalar;
    }
    memcpy(value, from, size);
}
