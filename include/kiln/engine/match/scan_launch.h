/* The host side of a search by scan and finish: picks a scan, and enqueues the kernels for each batch and slice. */
#ifndef KILN_IMPL_ENGINE_MATCH_SCAN_LAUNCH_H
#define KILN_IMPL_ENGINE_MATCH_SCAN_LAUNCH_H

#include "check.h"
#include "guide.h"
#include "scan.h"
#include "team.h"

/* A call on its way through the batches and slices. */
typedef struct {
    const kiln_impl_matcher *matcher;
    kiln_impl_call *call;
    const kiln_impl_search_args *args;
    kiln_impl_tensor_kernel *tensor; /* null for the other scans */
    bool streamed;
    int64_t multiprocessors;
    int64_t searches;          /* in each launch: one, except for match_pairs */
    int64_t room;              /* cells in the workspace, for each of those */
    kiln_impl_view results[3]; /* the indices, the distances and the third */
    kiln_impl_match_job job;
} kiln_impl_matching;

KILN_IMPL_HOST bool kiln_impl_masks_queries_alike(const kiln_impl_search_args *args)
{
    for (int image = 0; args->masks && image < args->images; image++)
        if (args->masks[image].rows > 1 && args->masks[image].cols > 0)
            return false;
    return true;
}

KILN_IMPL_HOST kiln_impl_tensor_kernel *kiln_impl_pick_tensor_scan(kiln_impl_tensor_kernel *scans, int64_t bytes,
                                                                   const kiln_impl_facts *facts)
{
    const kiln_impl_mma_type operand = scans->shape.operand;
    const int64_t shortest = operand == KILN_IMPL_HALVES
                                 ? KILN_IMPL_TENSOR_MIN_FLOATS * (int64_t)kiln_type_size(scans->shape.source)
                                 : (int64_t)KILN_IMPL_TENSOR_MIN_BYTES;
    if (bytes < shortest || !kiln_impl_has_products(operand, facts->compiled_for) ||
        !kiln_impl_has_products(operand, (int)kiln_impl_max(facts->runs_on, facts->compiled_for)))
        return NULL;
    for (; scans->shape.width; scans++)
        if (bytes <= (int64_t)scans->shape.width * kiln_impl_narrowing(scans->shape.source))
            return scans;
    return NULL;
}

KILN_IMPL_HOST void kiln_impl_choose_scan(kiln_impl_matching *m, const kiln_impl_facts *facts)
{
    const kiln_impl_metric_traits *traits = &m->matcher->traits;
    const int64_t length = kiln_impl_descriptor_length(m->call);
    m->tensor = kiln_impl_pick_tensor_scan(m->matcher->tensor_scans, m->job.pairs.bytes, facts);
    m->streamed = kiln_impl_streams(traits, length) && length <= KILN_IMPL_STREAMED_FLOATS &&
                  kiln_impl_has_products(KILN_IMPL_HALVES, facts->compiled_for);
    const uint32_t narrow = m->tensor && !m->streamed ? KILN_IMPL_NARROW_FOR_TENSOR : KILN_IMPL_NARROW_GUIDE;
    m->job.narrow_samples = KILN_IMPL_GUIDE_SAMPLES / narrow;
    m->job.steps = (uint32_t)kiln_impl_row_steps(length, traits->type);
    m->job.slack = kiln_impl_streamed_slack(length, traits);
    m->job.floor = kiln_impl_streamed_floor(length, traits->expansion == KILN_IMPL_AS_SQUARES);
}

KILN_IMPL_HOST kiln_impl_scan_plan kiln_impl_plan_for(const kiln_impl_matching *m, int64_t queries, bool tensor)
{
    if (tensor && m->streamed)
        return kiln_impl_plan_streamed_scan(queries, m->multiprocessors, kiln_impl_streamed_cells(m->job.k, queries));
    const bool exact = !tensor || m->tensor->shape.operand != KILN_IMPL_HALVES;
    const bool k_groups_do =
        exact && !(m->matcher->variant & (KILN_IMPL_WITHIN_RADIUS | (tensor ? 0 : KILN_IMPL_GUIDED)));
    const int64_t cells = kiln_impl_wanted_cells(m->job.k, k_groups_do);
    return tensor ? kiln_impl_plan_tensor_scan(&m->tensor->shape, queries, m->multiprocessors, cells)
                  : kiln_impl_plan_scan(&m->matcher->traits, queries, m->multiprocessors, cells);
}

KILN_IMPL_HOST void kiln_impl_cut_slice(kiln_impl_matching *m, kiln_impl_scan_plan plan)
{
    plan.query_blocks *= m->searches;
    m->job.cut = kiln_impl_cut_rows(&plan, m->job.pairs.trains, m->room / m->job.pairs.queries);
}

/* A search's blocks, where one search alone would get a wave of them. */
KILN_IMPL_HOST int64_t kiln_impl_share_of_waves(const kiln_impl_matching *m, int64_t wave)
{
    return kiln_impl_min(kiln_impl_divide_up(KILN_IMPL_PAIR_WAVES * wave, m->searches), wave);
}

/* `blocks` is for each search. */
KILN_IMPL_HOST void kiln_impl_enqueue_part(kiln_impl_matching *m, kiln_impl_kernel *kernel, int64_t blocks,
                                           uint32_t blocks_y, int threads, int shared_bytes)
{
    m->job.blocks = (uint32_t)blocks;
    m->job.threads = (uint32_t)threads;
    if (m->matcher->argument)
        *m->matcher->argument = m->job;
    kiln_impl_launch_kernel(m->call, kernel, m->matcher->argument ? m->matcher->argument : &m->job,
                            blocks * m->searches, blocks_y, m->job.threads, (uint32_t)shared_bytes);
}

KILN_IMPL_HOST void kiln_impl_enqueue_tensor_scan(kiln_impl_matching *m)
{
    const kiln_impl_tensor_shape *shape = &m->tensor->shape;
    const kiln_impl_pairs *pairs = &m->job.pairs;
    const kiln_impl_scan_plan plan = kiln_impl_plan_for(m, pairs->queries, true);
    const int threads = KILN_IMPL_WARP_SIZE * (int)kiln_impl_tensor_warps(shape, pairs->queries);
    kiln_impl_cut_slice(m, plan);
    m->job.byte_flip = m->matcher->traits.type == KILN_UCHAR ? 0x80808080U : 0;
    m->job.stage_rows = (uint32_t)kiln_impl_stage_rows(shape, threads);
    m->job.filtered = shape->operand == KILN_IMPL_HALVES;
    kiln_impl_enqueue_part(m, m->tensor->kernel, plan.query_blocks, m->job.cut.spans, threads,
                           2 * kiln_impl_stage_bytes(shape, (int)m->job.stage_rows));
}

KILN_IMPL_HOST void kiln_impl_enqueue_streamed_scan(kiln_impl_matching *m)
{
    const kiln_impl_pairs *pairs = &m->job.pairs;
    const kiln_impl_scan_plan plan = kiln_impl_plan_for(m, pairs->queries, true);
    kiln_impl_cut_slice(m, plan);
    m->job.filtered = true;
    kiln_impl_enqueue_part(m, m->matcher->streamed, plan.query_blocks,
                           (uint32_t)kiln_impl_divide_up(m->job.cut.spans, plan.block_spans),
                           KILN_IMPL_STREAMED_THREADS, 2 * KILN_IMPL_QUERY_STAGE_BYTES);
}

/* A retry usually has few queries or none. So it is cut as if it had one, and gets no more than a wave of blocks. */
KILN_IMPL_HOST void kiln_impl_enqueue_scan(kiln_impl_matching *m)
{
    const kiln_impl_metric_traits *traits = &m->matcher->traits;
    const int64_t queries = m->job.pairs.queries;
    kiln_impl_cut_slice(m, kiln_impl_plan_for(m, m->job.retry ? 1 : queries, false));
    m->job.filtered = false;
    const int64_t items = kiln_impl_divide_up(queries, kiln_impl_pair_tile_queries(traits)) * m->job.cut.spans;
    const int64_t few = kiln_impl_share_of_waves(m, kiln_impl_pair_tile_wave(traits, m->multiprocessors));
    kiln_impl_enqueue_part(m, m->matcher->scan, m->job.retry ? kiln_impl_min(items, few) : items, 1,
                           KILN_IMPL_PAIR_TILE_THREADS,
                           kiln_impl_score_place(traits, kiln_impl_pair_tile_queries(traits), 0));
}

KILN_IMPL_HOST void kiln_impl_enqueue_finish(kiln_impl_matching *m)
{
    const kiln_impl_match_job *job = &m->job;
    if (m->matcher->team && !m->matcher->traits.wide && job->cut.cells > 0 &&
        kiln_impl_suits_team(job->k, job->cut.group, job->cut.cells,
                             kiln_impl_divide_up(job->pairs.queries, m->multiprocessors))) {
        kiln_impl_enqueue_part(m, m->matcher->team, job->pairs.queries, 1, KILN_IMPL_TEAM_THREADS,
                               kiln_impl_team_finish_bytes(job->pairs.bytes));
        return;
    }
    const int64_t all = kiln_impl_divide_up(m->job.pairs.queries, KILN_IMPL_FINISH_WARPS);
    const int64_t few = kiln_impl_share_of_waves(m, KILN_IMPL_RETRY_BLOCKS * m->multiprocessors);
    const int64_t fewest = m->job.retry ? 0 : m->searches > 1 ? all / KILN_IMPL_WARP_QUERIES : all;
    const int queue = m->matcher->sample_guide ? 4 * KILN_IMPL_GUIDE_QUEUE : 0;
    kiln_impl_enqueue_part(m, m->matcher->finish, kiln_impl_min(all, kiln_impl_max(few, fewest)), 1,
                           KILN_IMPL_FINISH_THREADS,
                           KILN_IMPL_FINISH_WARPS * (kiln_impl_warp_chunks(m->job.pairs.bytes, true) + queue));
}

KILN_IMPL_HOST void kiln_impl_enqueue_slice(kiln_impl_matching *m)
{
    const kiln_impl_cut no_cells = {0, 0, 0, 0, 1, 0, 0};
    m->job.cut = no_cells;
    m->job.retry = m->job.filtered = false;
    const bool scanned = m->job.pairs.trains > 0 && !m->job.unscanned;
    if (scanned && m->matcher->sample_guide)
        kiln_impl_enqueue_part(m, m->matcher->sample_guide, 1, 1, KILN_IMPL_WARP_SIZE, 0);
    if (scanned)
        (m->streamed ? kiln_impl_enqueue_streamed_scan
         : m->tensor ? kiln_impl_enqueue_tensor_scan
                     : kiln_impl_enqueue_scan)(m);
    kiln_impl_enqueue_finish(m);
    if (!m->job.filtered)
        return;
    m->job.retry = true;
    kiln_impl_enqueue_scan(m);
    kiln_impl_enqueue_finish(m);
}

/* Lists an image's train rows or mask among the call's regions, and gives it from a row and a column on. */
KILN_IMPL_HOST kiln_impl_operand kiln_impl_use_image(kiln_impl_call *call, const kiln_mat *views, int image, int64_t y,
                                                     int64_t x)
{
    const kiln_impl_view view = kiln_impl_image_view(views, image, KILN_ARG_SRC2);
    kiln_impl_add_region(call, &view);
    return kiln_impl_operand_at(&view, 0, y, x);
}

/* A mask of one row gives that row to every query. */
KILN_IMPL_HOST kiln_impl_operand kiln_impl_use_mask(kiln_impl_matching *m, int image, int64_t first_query, int64_t row)
{
    const bool one_row = m->args->masks[image].rows == 1;
    kiln_impl_operand mask = kiln_impl_use_image(m->call, m->args->masks, image, one_row ? 0 : first_query, row);
    mask.step = one_row ? 0 : mask.step;
    return mask;
}

/* An image without rows still gets a slice, which notes where it starts or writes the results. */
KILN_IMPL_HOST void kiln_impl_enqueue_image(kiln_impl_matching *m, int64_t first_query, int image)
{
    const kiln_impl_search_args *args = m->args;
    const int shared = m->call->checked;
    const int64_t rows = image < args->images ? args->trains[image].rows : 0;
    kiln_impl_match_job *job = &m->job;
    job->image = (uint32_t)image;
    for (int64_t row = 0; row == 0 || row < rows; row += KILN_IMPL_SLICE_ROWS, m->call->checked = shared) {
        if (rows > 0)
            job->pairs.train = kiln_impl_use_image(m->call, args->trains, image, row, 0);
        if (rows > 0 && args->masks)
            job->mask = kiln_impl_use_mask(m, image, first_query, row);
        job->pairs.trains = kiln_impl_min(rows - row, KILN_IMPL_SLICE_ROWS);
        kiln_impl_note_alignment(&job->pairs);
        job->base = job->image_base + (uint32_t)row;
        job->resume = image > 0 || row > 0;
        job->last = image + 1 >= args->images && row + job->pairs.trains == rows;
        kiln_impl_enqueue_slice(m);
    }
    job->image_base += (uint32_t)rows;
}

KILN_IMPL_HOST void kiln_impl_enqueue_batch(kiln_impl_matching *m, int64_t first, int64_t count)
{
    kiln_impl_match_job *job = &m->job;
    job->first.query = (int32_t)first;
    job->pairs.query = kiln_impl_operand_at(m->call->src, 0, first, 0);
    job->pairs.queries = count;
    job->index = kiln_impl_operand_at(m->results, 0, first, 0);
    job->distance = kiln_impl_operand_at(&m->results[1], 0, first, 0);
    job->third = kiln_impl_operand_at(&m->results[2], 0, first, 0);
    job->image_base = 0;
    if (m->streamed)
        kiln_impl_enqueue_part(m, m->matcher->prepare, kiln_impl_round_up(count, 16) / KILN_IMPL_FINISH_WARPS, 1,
                               KILN_IMPL_FINISH_THREADS, 0);
    for (int image = 0; image == 0 || image < m->args->images; image++)
        kiln_impl_enqueue_image(m, first, image);
}

/* The parts go from the most aligned to the least. */
KILN_IMPL_HOST void kiln_impl_share_workspace(kiln_impl_matching *m, char *start, const kiln_impl_match_budget *bytes,
                                              int64_t batch)
{
    kiln_impl_match_job *job = &m->job;
    m->room = (bytes->pool - batch * bytes->own) / bytes->cell;
    job->prepared = start;
    job->cells = job->prepared + kiln_impl_round_up(batch, 16) * bytes->prepared;
    job->buffers = job->cells + m->room * bytes->cell;
    job->kept = job->buffers + batch * bytes->buffers;
    job->retry_list = job->kept + batch * bytes->kept;
    job->guide_is_narrow = job->retry_list + 4 * (1 + batch);
    job->image_bases = job->guide_is_narrow + 4;
}

/* The plan of the scan that a search will start with. */
KILN_IMPL_HOST kiln_impl_scan_plan kiln_impl_first_plan(const kiln_impl_matching *m)
{
    return kiln_impl_plan_for(m, m->call->src[0].mat.rows, m->streamed || m->tensor);
}

/* Searches for all the queries, in the part of the workspace from `start` on. */
KILN_IMPL_HOST void kiln_impl_enqueue_search(kiln_impl_matching *m, char *start, const kiln_impl_match_budget *bytes)
{
    const int64_t queries = m->call->src[0].mat.rows;
    const kiln_impl_scan_plan plan = kiln_impl_first_plan(m);
    const int64_t batch = kiln_impl_batch_size(&plan, queries, kiln_impl_longest_image(m->args), bytes);
    kiln_impl_share_workspace(m, start, bytes, batch);
    for (int64_t first = 0; first < queries && !m->call->status; first += batch)
        kiln_impl_enqueue_batch(m, first, kiln_impl_min(batch, queries - first));
}

KILN_IMPL_HOST void kiln_impl_begin_matching(kiln_impl_matching *m, kiln_impl_call *call,
                                             const kiln_impl_matcher *matcher, const kiln_impl_search_args *args)
{
    const kiln_impl_facts facts = kiln_impl_device_facts(call);
    memset(m, 0, sizeof *m);
    m->matcher = matcher;
    m->call = call;
    m->args = args;
    m->multiprocessors = facts.multiprocessors;
    m->searches = 1;
    memcpy(m->results, call->dst, sizeof m->results);
    m->job.k = (uint32_t)args->k;
    m->job.pairs.bytes = (int64_t)kiln_impl_row_bytes(&call->src[0].mat);
    m->job.unscanned = kiln_impl_outgrows_packing(&matcher->traits, m->job.pairs.bytes);
    if (matcher->variant & KILN_IMPL_WITHIN_RADIUS)
        m->job.beyond_radius = kiln_impl_radius_key(args->radius, &matcher->traits);
    if (kiln_impl_masks_queries_alike(args))
        kiln_impl_choose_scan(m, &facts);
}

#endif
