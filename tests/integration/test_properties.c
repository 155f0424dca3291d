/* Valid calls of every launcher, with their views bent at random. Each is refused with nothing written, or else right.
 */
#include "../reduce/user_reductions.h"
#include "match_lists.h"
#include "reduce_cases.h"

enum { TURNS = 12, MANY_TURNS = 600, MOST_VIEWS = 2 * MOST_IMAGES + 4 };

typedef struct {
    kiln_mat *views[MOST_VIEWS];
    int count;
    bool overflows; /* so the call must be refused */
} operands;

static int taken, refused;

static void list_view(operands *all, kiln_mat *view)
{
    if (view->channels)
        all->views[all->count++] = view;
}

/* A view grows by only a few bytes a row, so it stays within the spare room at the arena's end. */
static void bend(operands *all, kiln_mat *m)
{
    const kiln_mat *other = all->views[random_below(all->count)];
    const int nudge = (random_below(9) - 4) * (random_below(4) ? (int)size_of(m->type) : 1);
    const int fewer_rows = random_below(3), fewer_cols = random_below(3);
    switch (random_below(9)) {
    case 0:
        m->data = (void *)((uintptr_t)m->data + (uintptr_t)(m->data ? nudge : 0));
        break;
    case 1:
        m->data = (void *)((uintptr_t)other->data + (uintptr_t)(other->data && random_below(2) ? nudge : 0));
        m->step = random_below(2) ? other->step : m->step;
        break;
    case 2:
        m->step += m->step >= 32 ? (size_t)nudge : 1;
        break;
    case 3:
        m->channels = random_below(8) ? 1 + random_below(5) : -1;
        break;
    case 4:
        m->type = (kiln_type)random_below(STORAGE_TYPES);
        break;
    case 5:
        m->data = random_below(4) ? m->data : NULL;
        m->rows -= fewer_rows;
        m->cols -= fewer_cols;
        break;
    default: /* all alike, which is often valid */
        for (int i = 0; i < all->count; i++) {
            all->views[i]->rows -= all->views[i]->rows > 1 ? fewer_rows : 0;
            all->views[i]->cols -= all->views[i]->cols > 1 ? fewer_cols : 0;
        }
    }
}

/* Most of these products are small again once they wrap. */
static void overflow(kiln_mat *m)
{
    const int bits = 2 + random_below(61);
    m->rows = random_below(4) ? (int64_t)1 << bits : INT64_MAX;
    if (random_below(2))
        m->cols = ((int64_t)1 << (64 - bits)) + random_below(2);
    m->cols += m->cols == 0;
    m->step = ((size_t)1 << (64 - bits)) * (size_t)(1 + random_below(2)) + 8 * (size_t)random_below(2);
}

static void leave_spare_room(void)
{
    arena_view(1, 1 << 14, 1, KILN_UCHAR, 0, 0);
}

static void bend_some(operands *all)
{
    leave_spare_room();
    for (int n = random_below(2); n >= 0; n--)
        bend(all, all->views[random_below(all->count)]);
    all->overflows = random_below(10) == 0;
    if (all->overflows)
        overflow(all->views[random_below(all->count)]);
}

static bool is_taken(const operands *all, kiln_status status, const char *name)
{
    assert_true(status > 0 || (status == KILN_OK && !all->overflows));
    assert_string_not_equal(kiln_status_string(status), "not a kiln status");
    if (status)
        arena_verify(name);
    ++*(status ? &refused : &taken);
    return status == KILN_OK;
}

static void expect_plenty_of_both(void)
{
    assert_true(taken > refused / 8 && refused > taken / 8);
    taken = refused = 0;
}

static void operations_on_images(void **state)
{
    (void)state;
    for (size_t n = 0; n < TURNS * op_count; n++) {
        const op_entry *op = &all_ops[n / TURNS];
        op_args args =
            arena_operands(&op->traits, 1 + random_below(5), 1 + random_below(30), 1 + random_below(5), true);
        operands all = {0};
        for (int i = 0; i < VIEWS; i++)
            list_view(&all, view_at(&args, i));
        kiln_mat *whole = op->traits.kind == SPLIT ? args.src : args.dst;
        const int planes = whole->channels;
        bend_some(&all);
        if ((op->traits.kind == SPLIT || op->traits.kind == MERGE) && whole->channels > 0 && whole->channels < planes)
            whole->channels = planes; /* since op_args takes the number of planes from it */
        arena_upload();
        if (is_taken(&all, op->run(&args), op->name)) {
            mirror_apply(&op->traits, &args);
            arena_verify(op->name);
        }
    }
    expect_plenty_of_both();
}

static void reductions(void **state)
{
    (void)state;
    for (size_t n = 0; n < TURNS * reduce_op_count(); n++) {
        const reduce_op *op = reduce_op_at(n / TURNS);
        reduce_args args = arena_reduction(op, 1 + random_below(5), 1 + random_below(30),
                                           1 + random_below(2) % most_channels(op), true, true);
        kiln_mat *views[] = {&args.src[0], &args.src[1], &args.dst[0], &args.dst[1],
                             &args.dst[2], &args.dst[3], &args.mask};
        operands all = {0};
        for (size_t i = 0; i < COUNT(views); i++)
            list_view(&all, views[i]);
        bend_some(&all);
        args.workspace =
            dirty_workspace(op->workspace_size && !all.overflows ? op->workspace_size(args.src[0]) : 1 << 20);
        arena_upload();
        if (!is_taken(&all, op->run(&args), op->name))
            continue;
        if (op->kind == R_otsu || op->kind == R_rect_std_dev) { /* whose sources, once moved, mean nothing */
            mirror_adopt(args.dst[0]);
            arena_verify(op->name);
            continue;
        }
        mirror_draw_modest(args.src[0]); /* which may have moved onto any bits */
        mirror_draw_modest(args.src[1]);
        expect_reduction(op, &args);
    }
    expect_plenty_of_both();
}

static void distances_and_searches(void **state)
{
    (void)state;
    for (size_t n = 0; match_op_at(n / TURNS); n++) {
        const match_op *op = match_op_at(n / TURNS);
        match_case c;
        arena_match(&c, op,
                    (match_shape){1 + random_below(4), 1 + random_below(6), 1 + random_below(20), 1 + random_below(3),
                                  WILD, true});
        operands all = {0};
        list_view(&all, &c.args.query);
        list_view(&all, &c.args.distance);
        for (int i = 0; i < c.args.images; i++) {
            list_view(&all, &c.trains[i]);
            if (is_masked(op->use))
                list_view(&all, &c.masks[i]);
        }
        if (is_search(op->use))
            list_view(&all, &c.args.index);
        if (is_collection(op->use) || is_radius(op->use))
            list_view(&all, &c.args.third);
        bend_some(&all);
        c.args.workspace = dirty_workspace(all.overflows ? 1 << 20 : op->workspace_size(&c.args));
        arena_upload();
        if (is_taken(&all, op->run(&c.args), op->name)) {
            mirror_match(op, &c.args);
            arena_verify(op->name);
        }
    }
    expect_plenty_of_both();
}

static void list_neighbours(operands *all, neighbours *list)
{
    list_view(all, &list->index);
    list_view(all, &list->distance);
}

static void merges(void **state)
{
    (void)state;
    int64_t merged = 0;
    for (int n = 0; n < MANY_TURNS; n++) {
        const kiln_type type = n % 2 ? KILN_DOUBLE : KILN_FLOAT;
        const bool root = n % 4 >= 2;
        const int queries = 1 + random_below(5), into = random_below(4);
        neighbours lists[3], *a = lists, *b = lists + 1, *dst = lists + 2;
        operands all = {0};
        arena_reset();
        for (int i = 0; i < 3; i++) {
            lists[i] = i == 2 && into < 2 ? lists[into] : arena_neighbours(queries, 1 + random_below(6), type);
            lists[i].offset = random_below(4);
            list_neighbours(&all, &lists[i]);
        }
        bend_some(&all);
        arena_upload();
        const kiln_status status = (type == KILN_FLOAT ? (root ? kiln_knn_merge_sqrt_float : kiln_knn_merge_float)
                                                       : (root ? kiln_knn_merge_sqrt_double : kiln_knn_merge_double))(
            a->index, a->distance, b->index, b->distance, a->offset, b->offset, dst->index, dst->distance, NULL);
        if (is_taken(&all, status, "merge")) {
            merged += mirror_merge(*a, *b, *dst, root);
            arena_verify("merge");
        }
    }
    assert_true(merged > taken);
    expect_plenty_of_both();
}

static kiln_status run_filter(const filter_args *f, kiln_type type, bool collection, bool cross)
{
    const kiln_workspace workspace = dirty_workspace(kiln_match_filter_float_workspace_size(f->index, f->distance));
#define REST f->rules, f->matches, f->match_distance, f->count, workspace, NULL
    if (collection && cross)
        return (type == KILN_FLOAT
                    ? kiln_match_filter_collection_cross_float
                    : kiln_match_filter_collection_cross_double)(f->index, f->distance, f->image, f->reverse, REST);
    if (collection)
        return kiln_match_filter_collection_float(f->index, f->distance, f->image, REST);
    if (cross)
        return kiln_match_filter_cross_float(f->index, f->distance, f->reverse, REST);
    return (type == KILN_FLOAT ? kiln_match_filter_float : kiln_match_filter_double)(f->index, f->distance, REST);
#undef REST
}

/* Numbers from -1 up to, but not including, `limit`. */
static kiln_mat table_below(int64_t rows, int64_t cols, int limit)
{
    const kiln_mat table = scattered_view(rows, cols, 1, KILN_INT);
    for (int64_t i = 0; i < rows * cols; i++)
        mirror_set(table, i / cols, i % cols, random_below(limit + 1) - 1);
    return table;
}

static void filters(void **state)
{
    (void)state;
    for (int n = 0; n < MANY_TURNS; n++) {
        const bool collection = n % 2, cross = n % 4 >= 2;
        const kiln_type type = collection == cross && n % 8 >= 4 ? KILN_DOUBLE : KILN_FLOAT;
        const int queries = 1 + random_below(6), k = 2 + random_below(3), capacity = 1 + random_below(queries);
        arena_reset();
        const neighbours found = arena_neighbours(queries, k, type);
        filter_args f = {.index = found.index, .distance = found.distance, .rules.squared = random_below(2)};
        f.rules.ratio = random_below(2) ? 0.75 : INFINITY;
        f.rules.max_distance = random_below(2) ? 1 : INFINITY;
        f.image = collection ? table_below(queries, k, 3) : f.image;
        f.reverse = cross ? table_below(2 + random_below(2), 2, queries) : f.reverse;
        f.matches = scattered_view(capacity, 3, 1, KILN_INT);
        f.match_distance = scattered_view(capacity, 1, 1, type);
        f.count = scattered_view(1, 1, 1, KILN_INT);
        kiln_mat *views[] = {&f.index, &f.distance, &f.image, &f.reverse, &f.matches, &f.match_distance, &f.count};
        operands all = {0};
        for (size_t i = 0; i < COUNT(views); i++)
            list_view(&all, views[i]);
        bend_some(&all);
        arena_upload();
        if (is_taken(&all, run_filter(&f, type, collection, cross), "filter")) {
            mirror_filter(&f);
            arena_verify("filter");
        }
    }
    expect_plenty_of_both();
}

/* Bends the first images' views, or else a batch's count or stride. */
static void bend_batches(operands *all, kiln_batch *batches, int count)
{
    kiln_batch *batch = &batches[random_below(count)];
    for (int i = 0; i < count; i++)
        list_view(all, &batches[i].first);
    if (random_below(2)) {
        bend_some(all);
        return;
    }
    leave_spare_room();
    switch (random_below(5)) {
    case 0:
        batch->stride = random_below(2) ? 0 : batches[random_below(count)].stride;
        break;
    case 1:
        batch->stride = (size_t)random_below(2 * (int)batch->stride);
        break;
    case 2:
        batch->images -= 1 + random_below(2);
        break;
    case 3: /* each last image's address wraps round to the first's, so no overlap gives the overflow away */
        all->overflows = true;
        batch->stride = (size_t)1 << (12 + random_below(51));
        for (int i = 0; i < count; i++)
            batches[i] = kiln_batch_of(batches[i].first, (int64_t)(SIZE_MAX / batch->stride) + 2, batch->stride);
        break;
    default: /* one batch over another, some images along */
        batch->first.data = (char *)batches[0].first.data + batches[0].stride * (size_t)random_below(2);
        batch->stride = batches[0].stride;
    }
}

static element mirror_get(kiln_batch batch, kiln_place at)
{
    const kiln_mat host = mirror_of(kiln_batch_at(batch, at.image));
    return read_element(&host, at.y, at.x, at.channel % host.channels);
}

static int64_t elements_of(kiln_batch batch)
{
    return batch.images * batch.first.rows * batch.first.cols * batch.first.channels;
}

static kiln_place place_in(kiln_mat image, int64_t n)
{
    const int64_t pixel = n / image.channels, row = pixel / image.cols;
    return (kiln_place){pixel % image.cols, row % image.rows, row / image.rows, (int)(n % image.channels)};
}

static void a_map_over_batches(void **state)
{
    (void)state;
    for (int n = 0; n < MANY_TURNS; n++) {
        const int images = 1 + random_below(4), rows = 1 + random_below(3), cols = 1 + random_below(20),
                  channels = 1 + random_below(3);
        kiln_batch b[3];
        operands all = {0};
        arena_reset();
        for (int i = 0; i < 3; i++)
            b[i] = scattered_batch(images, rows, cols, i < 2 ? channels : 1, i < 2 ? KILN_SHORT : KILN_UCHAR);
        bend_batches(&all, b, 3);
        arena_upload();
        if (!is_taken(&all, add_places(b[0], b[1], b[2], NULL), "add_places"))
            continue;
        for (int64_t i = 0; i < elements_of(b[1]); i++) {
            const kiln_place at = place_in(b[1].first, i);
            const element sum = {(uint16_t)add_place(mirror_get(b[0], at).s16, at)};
            if (mirror_get(b[2], at).u8)
                mirror_put(kiln_batch_at(b[1], at.image), at.y, at.x, at.channel, sum);
        }
        arena_verify("add_places");
    }
    expect_plenty_of_both();
}

static void a_reduction_over_batches(void **state)
{
    (void)state;
    for (int n = 0; n < MANY_TURNS; n++) {
        const int images = 1 + random_below(4), rows = 1 + random_below(3), cols = 1 + random_below(20);
        const motion m = {random_below(255)};
        operands all = {0};
        arena_reset();
        kiln_batch src = scattered_batch(images, rows, cols, 1 + random_below(3), KILN_UCHAR);
        kiln_mat boxes = scattered_view(images, 1, 4, KILN_INT);
        list_view(&all, &boxes);
        bend_batches(&all, &src, 1);
        const kiln_workspace workspace = dirty_workspace(all.overflows ? 1 << 20 : bright_box_workspace_size(src));
        arena_upload();
        if (!is_taken(&all, bright_box(src, m, boxes, workspace, NULL), "bright_box"))
            continue;
        for (int64_t image = 0; image < src.images; image++) {
            const int64_t each = elements_of(src) / src.images;
            kiln_int4 box = no_box();
            for (int64_t i = image * each; i < (image + 1) * each; i++) {
                const kiln_place at = place_in(src.first, i);
                box = box_around(box, box_if_bright(mirror_get(src, at).u8, at, &m));
            }
            for (int channel = 0; channel < 4; channel++)
                mirror_put(boxes, image, 0, channel, nearest_element(box.v[channel], KILN_INT));
        }
        arena_verify("bright_box");
    }
    expect_plenty_of_both();
}

TEST_GROUP(cmocka_unit_test(operations_on_images), cmocka_unit_test(reductions),
           cmocka_unit_test(distances_and_searches), cmocka_unit_test(merges), cmocka_unit_test(filters),
           cmocka_unit_test(a_map_over_batches), cmocka_unit_test(a_reduction_over_batches))
