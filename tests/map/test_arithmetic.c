/* The documented values of the arithmetic, written out, so that kiln and the reference can't be wrong together. */
#include "arena.h"

#define MAX INT32_MAX
#define MIN INT32_MIN
#define PI 3.14159265358979323846
#define U8 KILN_UCHAR
#define S8 KILN_SCHAR
#define U16 KILN_USHORT
#define S16 KILN_SHORT
#define S32 KILN_INT
#define F16 KILN_HALF
#define BF16 KILN_BFLOAT16
#define F32 KILN_FLOAT
#define F64 KILN_DOUBLE

enum { WIDTH = 100 }; /* enough for packets and for edges */

typedef struct {
    const char *op;
    kiln_type type, to;
    double in[5]; /* the sources, then the scalars or numbers */
    double out[2];
} example;

static void check_example(const example *e)
{
    const op_entry *op = find_pair(e->op, e->type, e->to);
    assert_non_null(op);
    op_args args = arena_operands(&op->traits, 1, WIDTH, 1, true);
    const double *next = e->in;
    for (int i = 0; i < op->traits.sources; i++)
        mirror_fill(args.src[i], *next++);
    for (int i = 0; i < op->traits.scalars; i++)
        *(i ? &args.scalar2 : &args.scalar) = kiln_scalar_all(*next++);
    for (int i = 0; i < op->traits.numbers; i++)
        args.numbers[i] = *next++;
    arena_upload();
    assert_ok(op->run(&args));
    for (int i = 0; i < op->traits.destinations; i++) {
        const kiln_mat actual = device_copy_of(args.dst[i]);
        const double expected = value_of(nearest_element(e->out[i], actual.type), actual.type);
        for (int x = 0; x < WIDTH; x++) {
            const double value = value_at(&actual, 0, x, 0);
            const bool sign_counts = op->traits.kind != CART_DEGREES;
            if (isnan(expected) ? !isnan(value)
                                : value != expected || (sign_counts && !signbit(value) != !signbit(expected)))
                fail_msg("%s_%s of %g, %g is %.17g, not %.17g", e->op, op->type_name, e->in[0], e->in[1], value,
                         expected);
        }
    }
}

#define EXAMPLES(name, ...)                          \
    static void name(void **state)                   \
    {                                                \
        (void)state;                                 \
        const example examples[] = {__VA_ARGS__};    \
        for (size_t i = 0; i < COUNT(examples); i++) \
            check_example(&examples[i]);             \
    }

/* clang-format off */
EXAMPLES(conversions,
    {"convert", F32, S16, {0.5}, {0}}, {"convert", F32, S16, {1.5}, {2}}, {"convert", F32, S16, {2.5}, {2}},
    {"convert", F32, S16, {-2.5}, {-2}}, {"convert", F32, U8, {300}, {255}}, {"convert", S8, U8, {-1}, {0}},
    {"convert", F32, S32, {3e9}, {MAX}}, {"convert", F32, U16, {3e9}, {65535}}, {"convert", F64, S8, {INFINITY}, {127}},
    {"convert", F32, S32, {NAN}, {0}}, {"convert", F64, S32, {NAN}, {0}}, {"convert", F64, S16, {NAN}, {0}},
    {"convert", F64, U8, {0.5 + 1e-12}, {1}}, {"convert", F64, F32, {1e-40}, {1e-40F}},
    {"convert", F32, F16, {65519}, {65504}}, {"convert", S32, F16, {65520}, {INFINITY}},
    {"convert", F32, BF16, {257}, {256}}, {"convert", F32, BF16, {259}, {260}},
    {"convert", F64, BF16, {257 + 1e-9}, {258}}, {"convert", S32, BF16, {0x1p30 + 0x1p22 + 1}, {0x1p30 + 0x1p23}},
    {"convert", F32, BF16, {3.4e38}, {INFINITY}}, {"convert", BF16, F16, {1e5}, {INFINITY}},
    {"convert", F64, F16, {2049 + 1e-9}, {2050}}, {"convert", F16, F32, {0x1p-24}, {0x1p-24}},
    {"convert_scaled", U16, F32, {123, 1 / 255.0, -0.485}, {fmaf(123, (float)(1 / 255.0), -0.485F)}},
    {"convert_scaled", S32, F32, {16777217, 1, 1}, {16777218}}, {"convert_scaled", U8, U8, {1, 1e10, 0}, {255}})

EXAMPLES(sums_and_differences,
    {"add", U8, U8, {200, 100}, {255}}, {"subtract", U8, U8, {5, 10}, {0}},
    {"subtract", S16, S16, {0, -32768}, {32767}}, {"subtract", U8, S16, {5, 10}, {-5}},
    {"add", S32, S32, {MAX, 1}, {MAX}}, {"absdiff", S32, S32, {MAX, MIN}, {MAX}}, {"abs", S8, S8, {-128}, {127}},
    {"abs", S32, S32, {MIN}, {MAX}}, {"absdiff", S8, S8, {127, -128}, {127}}, {"add_scalar", U8, U8, {1, 0.5}, {1}},
    {"add_scalar", U8, U8, {1, 1.5}, {3}}, {"add_scalar", U8, U8, {20, -10}, {10}},
    {"subtract_from_scalar", U8, U8, {100, 300}, {200}}, {"add_scalar", U8, U8, {1, 1e10}, {255}},
    {"add_scalar", S32, S32, {MIN, 4294967290.0}, {MAX - 5}}, {"add_scalar", U8, F32, {1, 0.5}, {1.5}},
    {"add_weighted", U8, U8, {201, 77, 0.3, 0.6, 1.7}, {rintf(fmaf(201, 0.3F, fmaf(77, 0.6F, 1.7F)))}})

EXAMPLES(products_and_quotients,
    {"multiply", U16, U16, {65535, 65535}, {65535}}, {"multiply", S32, S32, {MIN, MAX}, {MIN}},
    {"sqr", S8, S8, {-12}, {127}}, {"multiply_scaled", U8, U8, {1, 1, 0.5}, {0}},
    {"multiply_scaled", U8, U8, {3, 1, 0.5}, {2}}, {"multiply_scaled", U8, U8, {5, 1, 0.5}, {2}},
    {"multiply_scalar", U8, U8, {1, 0.5}, {0}}, {"multiply_scalar", U8, U8, {3, 0.5}, {2}},
    {"multiply_scalar", U8, U8, {5, 0.5}, {2}}, {"divide", U8, U8, {1, 2}, {0}}, {"divide", U8, U8, {3, 2}, {2}},
    {"divide", U8, U8, {5, 2}, {2}}, {"divide", S16, S16, {-7, 2}, {-4}}, {"divide", S8, S8, {-128, -1}, {127}},
    {"divide", U8, U8, {5, 0}, {0}}, {"divide", S32, S32, {5, 0}, {0}}, {"divide", F32, F32, {1, 0}, {INFINITY}},
    {"divide", F32, F32, {0, 0}, {NAN}}, {"divide", U8, F32, {1, 0}, {INFINITY}},
    {"divide", S32, S32, {16777217, 1}, {16777217}}, {"divide", S32, S32, {MIN, -1}, {MAX}},
    {"divide_scalar", S16, S16, {5, 0}, {0}}, {"divide_scalar", U8, U8, {100, 2.5}, {40}},
    {"divide_scalar", F32, F32, {-0.0, 3}, {-0.0}}, {"divide_scalar", F32, F32, {1, -0.0}, {-INFINITY}},
    {"divide_scalar", F32, F32, {INFINITY, 1e300}, {INFINITY}}, {"divide_scalar", F32, F32, {0, 1e-310}, {0}},
    {"divide_scalar", F32, F32, {-1, INFINITY}, {-0.0}}, {"divide_scalar", F32, F32, {1e-45, 1e-300}, {INFINITY}},
    {"divide_scalar_by", U8, U8, {4, 10}, {2}}, {"divide_scaled", U8, U8, {1, 2, 255}, {128}})

EXAMPLES(extremes_and_shifts,
    {"min", F32, F32, {NAN, 1}, {1}}, {"max", F64, F64, {1, NAN}, {1}}, {"min", F32, F32, {0, -0.0}, {-0.0}},
    {"min", F64, F64, {0, -0.0}, {-0.0}}, {"max", F32, F32, {-0.0, 0}, {0}}, {"max", F64, F64, {0, -0.0}, {0}},
    {"min_scalar", U8, U8, {100, 2.5}, {2}}, {"min_scalar", U8, U8, {100, NAN}, {100}},
    {"max_scalar", S8, S8, {-100, NAN}, {-100}}, {"shift_left", U8, U8, {0x81, 1}, {2}},
    {"shift_left", S16, S16, {1, 15}, {-32768}}, {"shift_left", S32, S32, {1, 32}, {0}},
    {"shift_right", S8, S8, {-3, 1}, {-2}}, {"shift_right", S32, S32, {-3, 99}, {-1}},
    {"shift_right", U16, U16, {65535, 16}, {0}})

EXAMPLES(thresholds_and_ranges,
    {"threshold_binary", U8, U8, {2, 2.7, 9.5}, {0}}, {"threshold_binary", U8, U8, {3, 2.7, 9.5}, {10}},
    {"threshold_binary_inv", U8, U8, {2, 2.7, 9.5}, {10}}, {"threshold_binary_inv", U8, U8, {3, 2.7, 9.5}, {0}},
    {"threshold_trunc", U8, U8, {2, 2.7}, {2}}, {"threshold_trunc", U8, U8, {4, 2.7}, {2}},
    {"threshold_tozero", U8, U8, {2, 2.7}, {0}}, {"threshold_tozero", U8, U8, {3, 2.7}, {3}},
    {"threshold_tozero_inv", U8, U8, {2, 2.7}, {2}}, {"threshold_tozero_inv", U8, U8, {3, 2.7}, {0}},
    {"threshold_trunc", S16, S16, {-3, -2.5}, {-3}}, {"threshold_trunc", S16, S16, {-2, -2.5}, {-3}},
    {"threshold_binary", F32, F32, {NAN, 1, 9}, {0}}, {"threshold_binary_inv", F32, F32, {NAN, 1, 9}, {0}},
    {"threshold_trunc", F32, F32, {NAN, 1}, {1}}, {"threshold_tozero", F64, F64, {NAN, 1}, {0}},
    {"threshold_tozero_inv", F64, F64, {NAN, 1}, {0}}, {"in_range", U8, U8, {2, 2.4, 3.6}, {0}},
    {"in_range", U8, U8, {3, 2.4, 3.6}, {255}}, {"in_range", U8, U8, {4, 2.4, 3.6}, {0}},
    {"in_range", U8, U8, {3, 3, 3}, {255}}, {"in_range", S32, S32, {MIN, -INFINITY, INFINITY}, {255}},
    {"in_range", F32, F32, {INFINITY, -INFINITY, INFINITY}, {255}},
    {"in_range", F32, F32, {NAN, -INFINITY, INFINITY}, {0}})

EXAMPLES(special_values_of_functions,
    {"exp", F32, F32, {0}, {1}}, {"exp", F32, F32, {-INFINITY}, {0}}, {"exp", F64, F64, {1000}, {INFINITY}},
    {"exp", U8, U8, {2}, {7}}, {"log", F32, F32, {0}, {-INFINITY}}, {"log", F64, F64, {-1}, {NAN}},
    {"log", S16, S16, {0}, {-32768}}, {"sqrt", F32, F32, {-0.0}, {-0.0}}, {"sqrt", S16, S16, {-4}, {0}},
    {"sqrt", U8, U8, {255}, {16}}, {"pow", F32, F32, {NAN, 0}, {1}}, {"pow", F32, F32, {-2, 0.5}, {NAN}},
    {"pow", F64, F64, {-0.0, -1}, {-INFINITY}}, {"pow", S16, S16, {-3, 3}, {-27}},
    {"pow", S32, S32, {3, 19}, {1162261467}})

EXAMPLES(complex_numbers,
    {"magnitude", F32, F32, {INFINITY, NAN}, {INFINITY}}, {"magnitude", F32, F32, {0x1p100, 0}, {0x1p100}},
    {"magnitude_sqr", F64, F64, {3, 4}, {25}}, {"phase_degrees", F32, F32, {0, 1}, {90}},
    {"phase_degrees", F32, F32, {-1, 0}, {180}}, {"phase_degrees", F32, F32, {0, -1}, {270}},
    {"phase_degrees", F64, F64, {-1, -0.0}, {180}}, {"phase_degrees", F64, F64, {0, -1}, {270}},
    {"phase", F32, F32, {0, 0}, {0}}, {"phase", F64, F64, {1, -0.0}, {0}},
    {"phase_degrees", F32, F32, {1, -1e-30}, {nextafterf(360, 0)}},
    {"phase_degrees", F64, F64, {1, -1e-30}, {nextafter(360, 0)}},
    {"phase", F32, F32, {1, -1e-30}, {nextafterf((float)(2 * PI), 0)}},
    {"phase", F64, F64, {1, -1e-30}, {nextafter(2 * PI, 0)}}, {"cart_to_polar_degrees", F32, F32, {0, 2}, {2, 90}},
    {"polar_to_cart", F32, F32, {2, 0}, {2, 0}}, {"polar_to_cart_degrees", F32, F32, {2, 90}, {0, 2}},
    {"polar_to_cart_degrees", F64, F64, {2, -540}, {-2, 0}}, {"multiply_spectra", F32, F32, {1, 2, 3, 4}, {-5, 10}},
    {"multiply_spectra_conj", F64, F64, {1, 2, 3, 4}, {11, 2}},
    {"multiply_spectra_conj_scaled", F32, F32, {1, 2, 3, 4, 0.5}, {5.5, 1}})
/* clang-format on */

static void colours(void **state)
{
    (void)state;
    arena_reset();
    const kiln_mat src = ARENA_ROW(U8, 3, 1, 2, 3, 4, 5, 6), dst = ARENA_ROW(U8, 3, 9, 9, 9, 9, 9, 9);
    const kiln_mat mask = ARENA_ROW(U8, 1, 0, 255), colour = ARENA_ROW(U8, 3, 64, 128, 192);
    arena_upload();
    assert_ok(kiln_add_masked_uchar(src, src, dst, mask, NULL));
    expect_bytes(dst, (const uint8_t[]){9, 9, 9, 8, 10, 12});
    assert_ok(kiln_select_uchar(src, dst, dst, mask, NULL));
    expect_bytes(dst, (const uint8_t[]){9, 9, 9, 4, 5, 6});
    assert_ok(kiln_absdiff_scalar_uchar(colour, kiln_scalar_all(64), colour, NULL));
    expect_bytes(colour, (const uint8_t[]){0, 64, 128});
    assert_ok(kiln_in_range_uchar(src, kiln_scalar_of(1, 2, 3, 0), kiln_scalar_of(4, 5, 5, 0), mask, NULL));
    expect_bytes(mask, (const uint8_t[]){255, 0});
}

/* Every element of 8 or 16 bits, through each operation of one source. */
static void every_narrow_element(void **state)
{
    (void)state;
    for (const op_entry *op = all_ops; op < all_ops + op_count; op++) {
        const op_traits *t = &op->traits;
        if (!is_in(t->kind, FUNCTIONS) || size_of(t->type) > 2 || (t->kind == CONVERT_SCALED && size_of(t->type) > 1))
            continue;
        const int count = 1 << 8 * size_of(t->type);
        const op_args args = arena_operands(t, 1, count, 1, false);
        for (int n = 0; n < count; n++)
            mirror_put(args.src[0], 0, n, 0, (element){(uint64_t)n});
        expect_reference(op, &args);
    }
}

/* Quotients of 16 bits that end in a half, or come as near to that as they can. */
static void quotients_near_a_tie(void **state)
{
    (void)state;
    enum { PAIRS = 60000 };
    const op_entry *op = find_op("divide", U16);
    const op_args args = arena_operands(&op->traits, 1, PAIRS, 1, false);
    for (int n = 0; n < PAIRS; n++) {
        const int64_t b = 1 + any_size(15), a = (2 * (int64_t)random_below((int)(65535 / b)) + 1) * b / 2 + n % 3 - 1;
        mirror_put(args.src[0], 0, n, 0, cut_to((uint64_t)a, U16));
        mirror_put(args.src[1], 0, n, 0, (element){(uint64_t)b});
    }
    expect_reference(op, &args);
}

/* Random bits mostly overflow or vanish, so these inputs are of ordinary sizes. The reference holds the bound. */
static void transcendental_functions_keep_their_bound(void **state)
{
    (void)state;
    enum { VALUES = 20000 };
    static const double powers[] = {2, 0.45, -3, 7.7};
    for (size_t n = 0; n < op_count * COUNT(powers); n++) {
        const op_entry *op = &all_ops[n / COUNT(powers)];
        const op_kind kind = op->traits.kind;
        if (!is_in(kind, TRANSCENDENTAL | MAGNITUDES | PHASES | TO_POLAR | TO_CART) || is_integer(op->traits.type) ||
            (kind != POW && n % COUNT(powers)))
            continue;
        op_args args = arena_operands(&op->traits, 1, VALUES, 1, false);
        args.numbers[0] = powers[n % COUNT(powers)];
        for (int i = 0; i < 2 * VALUES; i++) {
            const kiln_mat src = args.src[op->traits.sources == 2 ? i % 2 : 0];
            const double value = ldexp((double)(int64_t)random_bits(), random_below(16) - 69);
            mirror_put(src, 0, i / 2, i % src.channels, nearest_element(value, src.type));
        }
        expect_reference(op, &args);
    }
}

TEST_GROUP(cmocka_unit_test(conversions), cmocka_unit_test(sums_and_differences),
           cmocka_unit_test(products_and_quotients), cmocka_unit_test(extremes_and_shifts),
           cmocka_unit_test(thresholds_and_ranges), cmocka_unit_test(special_values_of_functions),
           cmocka_unit_test(complex_numbers), cmocka_unit_test(colours), cmocka_unit_test(every_narrow_element),
           cmocka_unit_test(quotients_near_a_tie), cmocka_unit_test(transcendental_functions_keep_their_bound))
