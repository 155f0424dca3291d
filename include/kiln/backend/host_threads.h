/* Runs a grid on the calling CPU thread, a block at a time.
 *
 * A GPU thread runs until it ends or has to wait for others. Only then does it keep its stack, while the next thread
 * goes on with another; such a stack with its saved registers is a fiber. A kernel that never waits runs wholly on
 * the caller's stack. Odd blocks start their threads last to first, so that a missing barrier shows either way. */
#ifndef KILN_IMPL_BACKEND_HOST_THREADS_H
#define KILN_IMPL_BACKEND_HOST_THREADS_H

#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include "launch.h"

enum { KILN_IMPL_MAX_THREADS = 1024, KILN_IMPL_FIBER_STACK = 64 * 1024 };

typedef struct kiln_impl_fiber {
    ucontext_t context;
    struct kiln_impl_fiber *next; /* in the one list that holds it: ready, idle or waiting at a barrier */
    uint32_t thread;
} kiln_impl_fiber;

typedef struct {
    kiln_impl_fiber *waiting;
    uint32_t arrived;
} kiln_impl_barrier;

typedef struct {
    const kiln_impl_launch *launch;
    char *shared;
    uint32_t block;
    uint32_t block_y;
    uint32_t started;  /* threads */
    uint32_t finished; /* threads */
    kiln_impl_fiber caller, *current, *ready, *idle;
    kiln_impl_barrier block_barrier;
    kiln_impl_barrier *group_barriers; /* a binary tree for each warp: the warp, its halves, and so on */
    void **posts;                      /* what each thread has brought to its group */
} kiln_impl_grid;

static KILN_IMPL_THREAD_LOCAL kiln_impl_grid *kiln_impl_running KILN_IMPL_UNUSED;

KILN_IMPL_HOST void kiln_impl_report(const char *fault)
{
    (void)fprintf(stderr, "kiln host backend: %s\n", fault);
}

/* Stops the program at a kernel's fault, with the faulty thread on the stack for a debugger. */
#define KILN_IMPL_REQUIRE(holds, fault) ((holds) ? (void)0 : (kiln_impl_report(fault), abort()))

KILN_IMPL_HOST void kiln_impl_push(kiln_impl_fiber **list, kiln_impl_fiber *fiber)
{
    fiber->next = *list;
    *list = fiber;
}

KILN_IMPL_HOST kiln_impl_fiber *kiln_impl_pop(kiln_impl_fiber **list)
{
    kiln_impl_fiber *fiber = *list;
    KILN_IMPL_REQUIRE(fiber != NULL, "threads wait at a barrier that the others never reach");
    *list = fiber->next;
    return fiber;
}

/* This is swapcontext(), which AddressSanitizer would intercept and warn about. */
KILN_IMPL_HOST void kiln_impl_switch_to(kiln_impl_fiber *fiber)
{
    volatile bool resumed = false;
    getcontext(&kiln_impl_running->current->context);
    if (resumed)
        return;
    resumed = true;
    kiln_impl_running->current = fiber;
    setcontext(&fiber->context);
}

/* Every fiber's main loop: run threads that haven't started, and give way to those that can go on. It returns, on the
 * caller's fiber alone, when the block is done. */
KILN_IMPL_HOST void kiln_impl_run_threads(void)
{
    kiln_impl_grid *grid = kiln_impl_running;
    const kiln_impl_launch *launch = grid->launch;
    kiln_impl_fiber *self = grid->current;
    for (;;) {
        if (!grid->ready && grid->started < launch->threads) {
            self->thread = grid->block % 2 ? launch->threads - 1 - grid->started : grid->started;
            grid->started++;
            ((void (*)(const void *))launch->kernel)(launch->job);
            grid->finished++;
            continue;
        }
        const bool done = grid->finished == launch->threads;
        if (self != &grid->caller)
            kiln_impl_push(&grid->idle, self);
        else if (done)
            return;
        kiln_impl_switch_to(done ? &grid->caller : kiln_impl_pop(&grid->ready));
    }
}

KILN_IMPL_HOST void kiln_impl_prime_fiber(kiln_impl_fiber *fiber)
{
    getcontext(&fiber->context);
    fiber->context.uc_stack.ss_sp = fiber + 1;
    fiber->context.uc_stack.ss_size = KILN_IMPL_FIBER_STACK;
    fiber->context.uc_link = NULL;
    makecontext(&fiber->context, kiln_impl_run_threads, 0);
}

KILN_IMPL_HOST kiln_impl_fiber *kiln_impl_spare_fiber(kiln_impl_grid *grid)
{
    if (grid->idle)
        return kiln_impl_pop(&grid->idle);
    kiln_impl_fiber *fiber = (kiln_impl_fiber *)malloc(sizeof *fiber + KILN_IMPL_FIBER_STACK);
    KILN_IMPL_REQUIRE(fiber != NULL, "no memory for a thread's stack");
    kiln_impl_prime_fiber(fiber);
    return fiber;
}

/* Returns once `count` threads have arrived. The last of them gets true, and runs before any other goes on. */
KILN_IMPL_HOST bool kiln_impl_arrive(kiln_impl_barrier *barrier, uint32_t count)
{
    kiln_impl_grid *grid = kiln_impl_running;
    if (++barrier->arrived == count) {
        while (barrier->waiting)
            kiln_impl_push(&grid->ready, kiln_impl_pop(&barrier->waiting));
        barrier->arrived = 0;
        return true;
    }
    const bool start_another = !grid->ready && grid->started < grid->launch->threads;
    kiln_impl_push(&barrier->waiting, grid->current);
    kiln_impl_switch_to(start_another ? kiln_impl_spare_fiber(grid) : kiln_impl_pop(&grid->ready));
    return false;
}

/* Waits for the caller's aligned group of up to a warp. The last to come gets all of the group's posts, in order, and
 * writes each one's answer into it; the others get null. */
KILN_IMPL_HOST void **kiln_impl_meet(uint32_t group, void *post)
{
    kiln_impl_grid *grid = kiln_impl_running;
    const uint32_t thread = grid->current->thread, lane = thread % KILN_IMPL_WARP_SIZE;
    grid->posts[thread] = post;
    kiln_impl_barrier *barrier = &grid->group_barriers[2 * (thread - lane) + (KILN_IMPL_WARP_SIZE + lane) / group];
    return kiln_impl_arrive(barrier, group) ? grid->posts + (thread - lane % group) : NULL;
}

KILN_IMPL_HOST void kiln_impl_run_grid(const kiln_impl_launch *launch)
{
    enum { poison = 0xDB }; /* what a thread finds in shared memory that none has written */
    kiln_impl_grid grid;
    memset(&grid, 0, sizeof grid);
    grid.launch = launch;
    grid.current = &grid.caller;
    grid.shared = (char *)malloc(launch->shared_bytes + 1);
    grid.group_barriers =
        (kiln_impl_barrier *)calloc(launch->threads + KILN_IMPL_WARP_SIZE, 2 * sizeof(kiln_impl_barrier));
    grid.posts = (void **)calloc(launch->threads, sizeof(void *));
    KILN_IMPL_REQUIRE(grid.shared && grid.group_barriers && grid.posts, "no memory for a block");

    kiln_impl_running = &grid;
    for (grid.block_y = 0; grid.block_y < launch->blocks_y; grid.block_y++) {
        for (grid.block = 0; grid.block < launch->blocks; grid.block++) {
            memset(grid.shared, poison, launch->shared_bytes);
            grid.started = grid.finished = 0;
            kiln_impl_run_threads();
        }
    }
    kiln_impl_running = NULL;

    while (grid.idle)
        free(kiln_impl_pop(&grid.idle));
    free(grid.shared);
    free(grid.group_barriers);
    free(grid.posts);
}

#endif
