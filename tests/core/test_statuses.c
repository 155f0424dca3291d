/* Statuses keep their numbers, and each has a message. */
#include "arena.h"

static void statuses_have_fixed_numbers_and_messages(void **state)
{
    (void)state;
    const int argument_numbers[] = {KILN_ARG_NONE, KILN_ARG_SRC,  KILN_ARG_SRC2,   KILN_ARG_SRC3,
                                    KILN_ARG_SRC4, KILN_ARG_DST,  KILN_ARG_DST2,   KILN_ARG_DST3,
                                    KILN_ARG_DST4, KILN_ARG_MASK, KILN_ARG_SCALAR, KILN_ARG_WORKSPACE};
    const int cause_numbers[] = {KILN_NO_CAUSE,          KILN_BAD_TYPE,         KILN_BAD_CHANNELS, KILN_BAD_SHAPE,
                                 KILN_NULL_DATA,         KILN_SHORT_STEP,       KILN_MISALIGNED,   KILN_TOO_LARGE,
                                 KILN_SIZE_MISMATCH,     KILN_CHANNEL_MISMATCH, KILN_OVERLAP,      KILN_NOT_INTEGER,
                                 KILN_NOT_UNIFORM,       KILN_NO_MEMORY,        KILN_TOO_SMALL,    KILN_BAD_VALUE,
                                 KILN_TOO_MANY_CHANNELS, KILN_UNREACHABLE,      KILN_BAD_LAYOUT};
    for (size_t i = 0; i < COUNT(argument_numbers); i++)
        assert_int_equal(argument_numbers[i], i);
    for (size_t i = 0; i < COUNT(cause_numbers); i++)
        assert_int_equal(cause_numbers[i], i);

    assert_int_equal(KILN_OK, 0);
    assert_string_equal(kiln_status_string(905), "mask: step is less than a row");
    assert_string_equal(kiln_status_string(1013), "scalar: out of memory");
    assert_non_null(strstr(kiln_status_string(118), "first source: axes or strides"));
    assert_true(kiln_status_argument(905) == KILN_ARG_MASK && kiln_status_cause(905) == KILN_SHORT_STEP);
    assert_int_equal(kiln_status_cuda_error(905), 0);
    assert_true(kiln_status_argument(-700) == KILN_ARG_NONE && kiln_status_cause(-700) == KILN_CUDA_FAILED);
    assert_int_equal(kiln_status_cuda_error(-700), 700);
    static const kiln_status strangers[] = {1, 100, 199, 9901, INT32_MAX};
    for (size_t i = 0; i < COUNT(strangers); i++)
        assert_string_equal(kiln_status_string(strangers[i]), "not a kiln status");
}

TEST_GROUP(cmocka_unit_test(statuses_have_fixed_numbers_and_messages))
