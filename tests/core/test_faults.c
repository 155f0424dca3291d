/* The host backend stops a kernel that breaks the rules. The other tests rely on that to see stray reads. */
#include "child.h"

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

static int run_faulty(const void *what)
{
    fault job = *(const fault *)what;
    const kiln_impl_region view = {(uintptr_t)&image[0][4], 32, 16, 2, 0, 1, false};
    const kiln_impl_launch launch = {faulty_entry, &job, 2, 1, 64, 16, NULL, &view, 1};
    return kiln_impl_enqueue(&launch);
}

static void expect_outcome(fault what, const char *message)
{
    expect_child(run_faulty, &what, message);
}

static void each_fault_is_named(void **state)
{
    (void)state;
    expect_outcome(NONE, NULL);
    expect_outcome(READ_PADDING, "a load from outside the views");
    expect_outcome(READ_BEFORE, "a load from outside the views");
    expect_outcome(WRITE_SOURCE, "a store outside the destinations");
    expect_outcome(MISALIGN, "a misaligned access");
    expect_outcome(PAST_SHARED, "stray access to shared memory");
    expect_outcome(SKIP_BARRIER, "a barrier that the others never reach");
}

TEST_GROUP(cmocka_unit_test(each_fault_is_named))
