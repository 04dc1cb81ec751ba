/* The optional parts of an Operation, in one group for each layer that reads them. A zeroed group
 * gives the defaults. */
#ifndef PLUMBLINE_TRAITS_H
#define PLUMBLINE_TRAITS_H

#include "harness/opencl/device.h"
#include "test_common/catalog/signature.h"

enum { MAX_WAIVERS = 4 };

typedef struct Operation Operation;
typedef struct InputList InputList;
typedef struct Evaluation Evaluation;
typedef struct Call Call;
typedef struct Executor Executor;
typedef struct AccuracySpec AccuracySpec;
typedef struct Tile Tile;
typedef struct Waiver Waiver;
typedef struct ProgramBuilder ProgramBuilder;

#define PLAUSIBLE_RELATIVE_ERROR 0x1p-4

/* The error limit of a floating-point result. */
typedef struct Tolerance {
    /* Index 0 is the full profile and 1 the embedded profile. A limit of 0 requires a correctly
     * rounded result. With INFINITY, the error is reported but not limited. */
    double ulps[2];
    bool differs_in_spirv;
    double spirv_ulps[2];
    double ulps_per_unit; /* adds floor(ulps_per_unit * |x|) ulps */
    /* If not 0, an absolute limit that replaces `ulps` for x in [absolute_from, absolute_to]. */
    double absolute;
    double absolute_from;
    double absolute_to;
    /* The maximum absolute error of the specification's formula for a relaxed function. */
    double (*get_formula_error)(const double operands[MAX_OPERANDS], double result);
    /* If `ulps` is INFINITY, an error that exceeds both this absolute bound and
     * PLAUSIBLE_RELATIVE_ERROR is a warning. Returns INFINITY for operands with no such bound. */
    double (*get_plausible_error)(const double operands[MAX_OPERANDS], double result);
    bool khronos_requires_exact; /* in the full profile, regardless of ulps[0] */
    /* If not NULL, describes an absolute bound that the references compute for each input, and
     * that replaces a finite `ulps`. If an error exceeds `notable_fraction` of the bound, `note` is
     * added to the case's report. */
    const char *computed;
    double notable_fraction;
    const char *note;
} Tolerance;

/* The operand values for which the result is defined. A zeroed Domain contains every value. */
typedef struct Domain {
    bool is_bounded;
    bool by_magnitude;
    bool has_specials; /* includes infinities and NaN, regardless of the bounds */
    Ordinal lowest;
    Ordinal highest;
} Domain;

/* The range from which most sweep inputs are sampled: exponents for a float, or bit lengths for
 * an integer. A zeroed range covers the entire type. */
typedef struct ExponentRange {
    int from;
    int to;
    bool positive;
    bool relative; /* the earlier operands' sum is added to exponents, or subtracted from lengths */
} ExponentRange;

/* The base-2 logarithm of the number of sweep inputs (see inputs/sweep_inputs.h) at each
 * coverage level. If `standard` is 0, only the directed inputs run. */
typedef struct SampleCounts {
    int wimpy;
    int standard;
    int exhaustive; /* 0 if -a uses `standard` */
} SampleCounts;

typedef bool OperandTest(const double operands[MAX_OPERANDS]);
typedef void ExactFunction(Evaluation *evaluation);

/* Completes the device's capabilities with values that only a kernel can read. */
typedef bool DeviceQuery(Device *device, ProgramBuilder *program_builder, StringBuffer *error);

typedef struct SignatureTraits {
    /* If not 0, the call mixes lanes (see mix_lanes). Such a call has one width, reads this many
     * lanes of each operand plane, and writes the first `result_lanes` lanes of the result. */
    int vector_lanes;
    int result_lanes;
    OperandMode operand_mode;
    RoundingMode rounding; /* the mode in the function's suffix, as in convert_int_rte */
    unsigned other_types;  /* bit mask of the Types that the call uses internally */
    bool half_is_storage;  /* needs no cl_khr_fp16, and keeps subnormals in the full profile */
    const char *const *operand_names; /* in reports, if not x, y and z */
    unsigned variant;
    const void *user_data;
} SignatureTraits;

/* What the device must have, in addition to the types of the Signature. */
typedef struct RequirementTraits {
    const char *features; /* extensions or OpenCL C features, separated by spaces */
    unsigned fp_config;   /* CL_FP_ bits that the device must report for the first result's type, or
                             for float if they include CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT */
    int language_version; /* the minimum OpenCL C version, if above 1.0 */
} RequirementTraits;

/* How the build time of an operation scales, which determines the number of cases per
 * program. */
typedef enum BuildCost {
    BUILD_COST_PER_CALL,
    BUILD_COST_LIBRARY_CALL, /* a math function, rather than an operator; see is_costly_to_build */
    BUILD_COST_PER_LANE,
} BuildCost;

/* How the plane of an operand or a result is stored in its device buffer. */
typedef struct BufferLayout {
    /* A vector of three occupies four elements. Only for a first operand or result of type half. */
    bool pads_triples;
    bool is_unaligned; /* the plane starts from 1 to 15 elements past an aligned address */
} BufferLayout;

typedef struct KernelTraits {
    /* Replaces the default call and store. See codegen/kernel_source.h. */
    void (*write_body)(StringBuffer *source, const Call *call);
    const char *build_options;
    bool uses_default_language; /* built with no -cl-std */
    bool has_constant_input;    /* the operands are in the constant address space */
    BuildCost build_cost;
    unsigned default_widths; /* if not 0, the widths that run unless the user selects others */
    BufferLayout operand_layouts[MAX_OPERANDS];
    BufferLayout result_layouts[MAX_RESULTS];
    size_t local_bytes;        /* for each work-item */
    size_t max_lanes;          /* per launch; 0 to use only the device's limits */
    const Executor *executor;  /* see execute/executor.h */
    DeviceQuery *query_device; /* called before the case is built */
} KernelTraits;

typedef enum AccuracyFlag {
    IS_ARITHMETIC = 1 << 0,    /* the embedded profile's exceptions for arithmetic apply */
    IS_COMPARISON = 1 << 1,    /* unspecified for NaN operands without CL_FP_INF_NAN */
    IGNORES_ROUNDING = 1 << 2, /* rounds to nearest even on a round-toward-zero device */
    EITHER_ROUNDING = 1 << 3,  /* on such a device, may also round to nearest even */
    ALWAYS_MAY_FLUSH = 1 << 4,
    NEEDS_QUIET_NAN = 1 << 5,
    IGNORES_ZERO_SIGN = 1 << 6,
    HAS_INTERMEDIATE_RESULTS =
        1 << 7, /* so the embedded profile may lose the sign of an intermediate zero */
    /* Built with relaxed math: subnormals may be flushed, the sign of zero is ignored, and the
     * result is unspecified if an operand or the exact result is not finite. */
    IS_RELAXED = 1 << 8,
    BEYOND_KHRONOS = 1 << 9,         /* the Khronos CTS has no such case */
    MAY_TRUNCATE_OR_FLUSH = 1 << 10, /* on any device, as in write_imageh */
    USES_DEFAULT_ROUNDING = 1 << 11, /* a math function that uses the device's default mode */
    ALLOWS_EVERY_FLUSH = 1 << 12,    /* operands may be flushed even if is_prescribed holds */
    REJECTS_SPURIOUS_NAN = 1 << 13,  /* NaN for a number fails even with no error limit */
    KEEPS_SUBNORMALS = 1 << 14,      /* even without CL_FP_DENORM, as for a copy */
    /* The Khronos CTS's math and conversion tests are stricter than the specification. Unless
     * the case is BEYOND_KHRONOS, these flags enable the restrictions at the end of
     * AccuracySpec. */
    IS_KHRONOS_MATH = 1 << 15,
    IS_KHRONOS_CONVERSION = 1 << 16,
} AccuracyFlag;

typedef struct FastReference FastReference; /* see simd/fast_reference.h and simd/references.h */

typedef struct AccuracyTraits {
    unsigned flags;                 /* bit mask of AccuracyFlag */
    const FastReference *reference; /* if NULL, MPFR checks every input */
    /* True for special-case operands, whose exact result the specification prescribes. The ulp
     * limit and operand flushing do not apply to them. */
    OperandTest *is_prescribed;
    const Waiver *waivers[MAX_WAIVERS]; /* see add_waiver */
    OperandTest *is_undefined;          /* for undefined inputs that no Domain can describe */
    const FastReference *undefined;     /* like is_undefined, but fills a block's mask */
} AccuracyTraits;

typedef struct InputTraits {
    ExponentRange exponent_ranges[MAX_OPERANDS];
    void (*add_edge_cases)(InputList *directed);
    /* Replaces the default input generator. Operation.bulk then sets only the tile count. */
    void (*fill)(Tile *tile, const AccuracySpec *accuracy);
    bool replaces_undefined;  /* undefined inputs are replaced before the launch */
    bool only_prescribed;     /* only inputs that satisfy is_prescribed are checked */
    bool has_thresholds;      /* see add_thresholds */
    bool uses_reduced_sample; /* a small sweep, and no search for the worst error */
} InputTraits;

/* The bounds are rounded toward zero. */
Domain domain_between(Type type, double lowest, double highest);

#endif
