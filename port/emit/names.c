#include "port/emit/names.h"

static const char reserved[] =
    /* C and C++ */
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl "
    "concept const constexpr continue decltype default defined delete do double else enum errno "
    "explicit export extern false float for friend goto if inline int linux long mutable namespace "
    "new noexcept not not_eq nullptr operator or or_eq private protected public register requires "
    "restrict return short signed size_t sizeof static struct switch template this throw true try "
    "typedef typeid typename typeof union unix unsigned using virtual void volatile while xor "
    "xor_eq "
    /* OpenCL C and the dialect */
    "complex constant generic global half imaginary kernel local pipe quad read_only read_write "
    "real "
    "uchar uint ulong uniform ushort vec_step write_only clz popcount mul_hi fetch_soon "
    "int2 int3 int4 int8 int16 uint2 uint4 long2 long4 float2 float3 float4 float8 double2 double4 "
    /* Functions that kernels call, or that are macros in C */
    "abs acos acosh asin asinh atan atan2 atanh cbrt ceil conj copysign cos cosh erf erfc exp exp2 "
    "fabs fdim floor fma fmax fmin fmod hypot log log10 log2 max min pow remainder rint round sin "
    "sinh sqrt tan tanh trunc "
    /* strips.cl, and what kernel.c declares */
    "lane level strip strip_begin strip_end row part i1 i2 i3 i4 i5 i6 i7";

/* In lower case. The first are settings of a run. */
static const char reserved_keys[] =
    "threads isa transfer piece budget energy counters timeout "
    "device_memory device variant revision "
    "tuning precision group group_rows kernel global local shared "
    "table real inline restrict vector "
    "unroll on_host null nan infinity m_pi strip strips parts "
    "strip_points item_levels fetch_ahead fetch fetch_strip "
    "unrolled_passes full_range gather end_gather flat_index lesser greater";

Names *names_new(const Names *outer) {
    return NEW(Names, outer, map_of_pointers(), map_of_names());
}

const char *name_of(const Names *names, const void *key) {
    const char *name = NULL;
    for (; names && !name; names = names->outer)
        name = map_get(names->by_key, key);
    return name;
}

/* The number that the next of this name may try, or 0 if it is free. */
static size_t next_number(const Names *names, const char *name) {
    size_t number = 0;
    for (; names && !number; names = names->outer)
        number = GPOINTER_TO_SIZE(map_get(names->taken, name));
    return number;
}

static bool is_reserved(const char *name) {
    const size_t length = strlen(name);
    const bool is_helper = length > 3 && is_among(name + length - 3, "_i4 _i8 _r4 _r8");
    if (g_ascii_isupper(*name))
        return is_among(keep(g_ascii_strdown(name, -1)), reserved_keys);
    return is_helper || is_among(name, reserved);
}

void take_name(Names *names, const void *key, const char *name) {
    map_put(names->taken, name, GSIZE_TO_POINTER(2));
    map_put(names->by_key, key, name);
}

const char *give_name(Names *names, const void *key, const char *wanted) {
    const char *name = name_of(names, key);
    if (name)
        return name;
    name = is_reserved(wanted) ? format("%s_", wanted) : wanted;
    const char *stem = name;
    size_t number = MAX(next_number(names, stem), 2);
    while (next_number(names, name))
        name = format("%s_%zu", wanted, number++);
    take_name(names, key, name);
    map_put(names->taken, stem, GSIZE_TO_POINTER(number));
    return name;
}

void rename_parameters(const List *arguments) {
    FOR_ALL (Var, var, arguments)
        if (var->kind == VAR_PARAMETER && is_among(var->name, reserved_keys))
            var->name = format("%s_", var->name);
}

const char *upper_case(const char *name) {
    return keep(g_ascii_strup(name, -1));
}
