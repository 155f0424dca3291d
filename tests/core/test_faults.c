/* The host backend stops a kernel that breaks the rules. The other tests rely on that to see stray reads. */
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "arena.h"

typedef enum { NONE, READ_PADDING, READ_BEFORE, WRITE_SOURCE, MISALIGN, PAST_SHARED, SKIP_BARRIER } fault;

static _Alignas(16) char image[2][32];

static void misbehave(fault what)
{
    uint32_t words[4] = {0};
    kiln_impl_load(words, what == READ_PADDING ? &image[0][20] : what == READ_BEFORE ? image[0] : &image[1][16], 4);
    kiln_impl_load(words, &image[0][what == MISALIGN ? 6 : 8], 4);
    if (what == WRITE_SOURCE)
        kiln_impl_store(&image[0][4], words, 4);
    kiln_impl_store_shared(kiln_impl_shared() + (what == PAST_SHARED ? 16 : 12), words, 4);
    if (what != SKIP_BARRIER || kiln_impl_thread() != 40)
        kiln_impl_sync_warp();
}

KILN_IMPL_KERNEL(faulty, 64, 0, fault, misbehave(*job))

/* Runs the kernel in a child, and checks how that ends and what it says. */
static void expect_outcome(fault what, const char *message)
{
    int pipe_ends[2], status = 0;
    assert_int_equal(pipe(pipe_ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        const kiln_impl_region view = {(uintptr_t)&image[0][4], 32, 16, 2, 0, 1, false};
        const kiln_impl_launch launch = {faulty_entry, &what, 2, 1, 64, 16, NULL, &view, 1};
        dup2(pipe_ends[1], STDERR_FILENO);
        _exit(kiln_impl_enqueue(&launch));
    }
    char said[200] = {0};
    close(pipe_ends[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(read(pipe_ends[0], said, sizeof said - 1) >= 0);
    close(pipe_ends[0]);
    assert_true(what == NONE ? status == 0 : WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_non_null(strstr(said, message));
}

static void each_fault_is_named(void **state)
{
    (void)state;
    expect_outcome(NONE, "");
    expect_outcome(READ_PADDING, "a load from outside the views");
    expect_outcome(READ_BEFORE, "a load from outside the views");
    expect_outcome(WRITE_SOURCE, "a store outside the destinations");
    expect_outcome(MISALIGN, "a misaligned access");
    expect_outcome(PAST_SHARED, "stray access to shared memory");
    expect_outcome(SKIP_BARRIER, "a barrier that the others never reach");
}

TEST_GROUP(cmocka_unit_test(each_fault_is_named))
