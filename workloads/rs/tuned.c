/* The tuned variant on CUDA and OpenCL: picks the form of tuned.cl for the matrix. */
#include "workloads/isa.h"
#include "workloads/rs/rs.h"

enum {
    MOST_INSTRUCTIONS = 900,  /* of the sliced form; compile time grows faster than their number */
    MOST_COEFFICIENTS = 6000, /* of the grouped form, which compiles about 700 a second */
    MOST_REGISTERS = 80, /* for the sources of Horner's rule; more leave few groups in flight */
    LARGEST_TILE = 12,
    LARGEST_PASS = 20, /* targets of the grouped form, at eight registers each */
};

typedef enum { HORNER, SLICED, GROUPED, LOOPED } Form;
static const char *const form_names[] = {"horner", "sliced", "grouped", "looped"};

typedef struct {
    const RsCode *code;
    Form form;
    size_t tile; /* targets whose sums are in registers together */
    size_t group;
    size_t word_bytes, plane_bytes; /* of a load, and of what logic works on */
    const uint8_t *matrix;          /* padded to whole tiles */
    const PmBuffer *stored;         /* the same on the device */
    /* The grouped form has a kernel for each tile, since one for all would compile for minutes. */
    const PmKernel *passes[RS_MOST_SHARDS];
    size_t pass_count;
} Tuned;

/* By the instructions for four bytes of each shard. On a CPU, transposing costs so much more that
 * it pays only with more targets than sources. */
static Form cheapest_form(const PmDeviceInfo *device, const RsCode *code) {
    const size_t coefficients = code->k * code->n;
    const size_t horner = 2 * coefficients + 28 * code->n;
    const size_t sliced = coefficients + 9 * code->k + 6 * code->n;
    const bool may_slice = !device->is_cpu || code->k < code->n;
    if ((may_slice ? horner < sliced : horner <= MOST_INSTRUCTIONS) &&
        2 * code->k <= MOST_REGISTERS)
        return HORNER;
    if (may_slice && sliced <= MOST_INSTRUCTIONS)
        return SLICED;
    return coefficients <= MOST_COEFFICIENTS ? GROUPED : LOOPED;
}

static size_t usual_word(const PmDeviceInfo *device, Form form, size_t k) {
    if (device->is_cpu)
        return 32;
    if (form == GROUPED)
        return 4;
    return form == HORNER && 4 * k > MOST_REGISTERS ? 8 : 16;
}

static void define_vector(GString *defines, const char *name, size_t bytes) {
    g_string_append_printf(defines, "#define %s uint%.0zu\n", name, bytes > 4 ? bytes / 4 : 0);
}

static void define_matrix(GString *defines, const RsCode *code, const uint8_t *matrix) {
    g_string_append(defines, "#define MATRIX ");
    for (size_t i = 0; i < code->k * code->n; i++)
        g_string_append_printf(defines, "%d,", matrix[i]);
}

/* Up to eight coefficients in the layout of rs_bit_matrix: byte 7 - b holds bit b of each. */
static uint64_t bits_by_plane(const uint8_t *coefficients, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < MIN(count, 8); i++)
        for (size_t bit = 0; bit < 8; bit++)
            bits |= (uint64_t)(coefficients[i] >> bit & 1) << (8 * (7 - bit) + i);
    return bits;
}

static void append_tile(GString *steps, const Tuned *tuned, PmRange rows) {
    const size_t k = tuned->code->k;
    const bool sliced = tuned->form == SLICED;
    for (size_t row = rows.begin; row < rows.end; row++)
        g_string_append_printf(steps, "CLEAR(%zu) ", row);
    for (size_t j = 0; j < k; j += sliced ? 1 : 8) {
        g_string_append_printf(steps, "\\\nLOAD(%zu) ", j);
        for (size_t row = rows.begin; row < rows.end; row++) {
            const uint8_t *first = tuned->matrix + row * k + j;
            g_string_append_printf(steps, "ADD(%zu, %#" G_GINT64_MODIFIER "xUL) ", row,
                                   sliced ? rs_bit_matrix(*first) : bits_by_plane(first, k - j));
        }
    }
    for (size_t row = rows.begin; row < rows.end; row++)
        g_string_append_printf(steps, "STORE(%zu) ", row);
}

static void define_steps(GString *defines, const Tuned *tuned, PmRange rows) {
    g_string_append(defines, "#define STEPS ");
    for (size_t first = rows.begin; first < rows.end; first += tuned->tile)
        append_tile(defines, tuned, (PmRange){first, MIN(first + tuned->tile, rows.end)});
}

static const PmKernel *build_pass(PmJob *job, const Tuned *tuned, PmRange rows, GError **error) {
    g_autoptr(GString) defines = g_string_new(NULL);
    g_string_printf(
        defines,
        "#define FORM_%s\n#define K %zu\n#define N %zu\n#define TILE %zu\n#define GROUP %zu\n",
        form_names[tuned->form], tuned->code->k, tuned->code->n, tuned->tile, tuned->group);
    define_vector(defines, "WORD", tuned->word_bytes);
    define_vector(defines, "PLANE", tuned->plane_bytes);
    if (tuned->form == HORNER)
        define_matrix(defines, tuned->code, tuned->matrix);
    else if (tuned->form != LOOPED)
        define_steps(defines, tuned, rows);
    PmProgram *program = pm_job_build(job, PM_FILES("workloads/rs/tuned.cl"), defines->str, error);
    return pm_job_kernel(job, program, "rs_multiply", error);
}

static Form chosen_form(PmJob *job) {
    const char *name = pm_job_choice(
        job, "form", form_names[cheapest_form(job->device->info, rs_code(job->problem))]);
    Form form = HORNER;
    while (!g_str_equal(form_names[form], name))
        form++;
    return form;
}

static bool choose_shape(PmJob *job, Tuned *tuned, GError **error) {
    const PmDeviceInfo *device = job->device->info;
    const RsCode *code = rs_code(job->problem);
    const Form form = chosen_form(job);
    const size_t word = pm_job_knob(job, "word", usual_word(device, form, code->k));
    const size_t largest = form == GROUPED ? LARGEST_PASS : LARGEST_TILE;
    *tuned = (Tuned){.code = code,
                     .form = form,
                     .tile = pm_divide_up(code->n, pm_divide_up(code->n, largest)),
                     .group = pm_job_group(job, 128),
                     .word_bytes = word,
                     .plane_bytes = device->is_cpu ? word : sizeof(uint32_t)};
    if (word & (word - 1) || (word > 16 && !device->is_cpu))
        return pm_fail(error, PM_ERROR_SKIP, "word must be 4, 8 or 16, or on a CPU 32");
    return form != GROUPED || word == tuned->plane_bytes ||
           pm_fail(error, PM_ERROR_SKIP, "on a GPU, form=grouped takes only word=4");
}

static bool prepare(PmJob *job, GError **error) {
    Tuned *tuned = PM_JOB_STATE(job, Tuned);
    if (!choose_shape(job, tuned, error))
        return false;
    const RsCode *code = tuned->code;
    g_autofree uint8_t *matrix = rs_matrix(code);
    const size_t padded = pm_round_up(code->n, tuned->tile) * code->k;
    tuned->matrix = memcpy(pm_job_new0(job, padded), matrix, code->n * code->k);
    const size_t rows = tuned->form == GROUPED ? tuned->tile : code->n;
    for (size_t first = 0; first < code->n; first += rows) {
        const PmRange pass = {first, MIN(first + rows, code->n)};
        if (!(tuned->passes[tuned->pass_count++] = build_pass(job, tuned, pass, error)))
            return false;
    }
    return (tuned->stored = pm_job_upload(job, tuned->matrix, padded, error)) != NULL;
}

static bool enqueue(PmJob *job, const PmOperands *operands, GError **error) {
    const Tuned *tuned = job->state;
    const size_t item_bytes = tuned->form == SLICED ? 8 * tuned->plane_bytes : tuned->word_bytes;
    const size_t items = pm_round_up(operands->columns, PM_ROW_ALIGNMENT) / item_bytes;
    for (size_t pass = 0; pass < tuned->pass_count; pass++)
        if (!PM_LAUNCH(job, tuned->passes[pass], pm_grid(items, tuned->group), error,
                       pm_buffer(operands->arrays[RS_SOURCES]),
                       pm_buffer(operands->arrays[RS_TARGETS]), pm_buffer(tuned->stored),
                       pm_u64(items), pm_u64(operands->pitch / tuned->word_bytes)))
            return false;
    return true;
}

const PmVariant rs_tuned_kernel = {
    .name = "tuned",
    .summary = "logic without tables, compiled for the matrix",
    .targets = PM_KERNEL_TARGETS,
    .knobs = (const PmKey[]){PM_GROUP_KNOB,
                             {"form", "of the kernel (default: the fewest instructions)",
                              PM_KEY_CHOICE, .choices = "horner|sliced|grouped|looped"},
                             {"word", "bytes in a load", PM_KEY_COUNT, .min = 4, .max = 32},
                             {0}},
    .prepare = prepare,
    .enqueue = enqueue,
};
