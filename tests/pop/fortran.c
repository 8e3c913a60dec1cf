/* The reference and every variant against the results of POP's own Fortran. */
#include <math.h>

#include "harness/backends/cpu_isa.h"
#include "harness/devices.h"
#include "harness/worker/check.h"
#include "harness/worker/jobs.h"
#include "harness/worker/sample.h"
#include "tests/pop/problems.h"
#include "tests/support.h"
#include "workloads/pop/reference.h"
#include "workloads/pop/setup.h"

/* Of max|result - POP| / max|POP|, for each array. */
#define LIMIT 1e-11

static bool is_derived(const PmArray *array) {
    return array->role != PM_OUT &&
           (g_str_has_prefix(array->name, "btrop_") || g_str_equal(array->name, "pressure"));
}

/* Reads the array's file into `values`, and gives the largest magnitude. */
static double read_array(const PmProblem *problem, const PmArray *array, void *values) {
    g_autofree char *name =
        g_strdup_printf("pop/data/%s_%s.txt",
                        array->role == PM_OUT || is_derived(array) ? "out" : "in", array->name);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_data_path(name), &text, NULL, NULL));
    char *next = strchr(text, '\n');
    double largest = 0;
    for (size_t i = 0; i < value_count(problem, array); i++) {
        const double value = g_ascii_strtod(next, &next);
        if (array->type == PM_I32)
            ((int32_t *)values)[position_of(problem, array, i)] = (int32_t)value;
        else
            pm_set_real(values, problem->real, position_of(problem, array, i), value);
        largest = MAX(largest, fabs(value));
    }
    g_assert_cmpstr(next, ==, "\n");
    return largest;
}

/* Asserts that `computed` is POP's result, with its zeros, and makes that the array's reference. */
static void hold_to_fortran(const PmProblem *problem, PmArray *array, const void *computed) {
    array->expected = until_test_ends(g_malloc0(pm_array_layout(problem, array).bytes));
    array->tolerance = LIMIT * read_array(problem, array, array->expected);
    /* Zeros that come from cancellation, and not from a mask, need not be exact. */
    double *fortran = array->expected;
    for (size_t i = 0; i < pm_array_layout(problem, array).bytes / sizeof(double); i++)
        if (fortran[i] == 0 && ((const double *)computed)[i] == POP_UNMASKED_ZERO)
            fortran[i] = POP_UNMASKED_ZERO;
    g_autoptr(GError) error = NULL;
    pm_compare(problem, array, computed, &error);
    g_assert_no_error(error);
}

/* With POP's inputs, and our reference. */
static PmProblem *fortran_problem(PopKernel kernel, const char *precision) {
    PmProblem *problem = empty_problem(kernel, "12x10x8", precision);
    for (PmArray *array = problem->arrays; array < problem->arrays + problem->array_count; array++)
        if (array->role != PM_OUT && !is_derived(array))
            read_array(problem, array, array->data);
    pop_derive(problem->state);
    pop_reference(problem->state);
    return problem;
}

static PmProblem *problem_held_to_fortran(PopKernel kernel) {
    PmProblem *problem = fortran_problem(kernel, "f64");
    for (PmArray *array = problem->arrays; array < problem->arrays + problem->array_count; array++)
        if (array->role == PM_OUT || is_derived(array))
            hold_to_fortran(problem, array, array->role == PM_OUT ? array->expected : array->data);
    return problem;
}

static void assert_variants_pass(const PmProblem *problem, PmDevice *device, const char *isa) {
    g_autoptr(PmStage) stage = pm_stage_new(problem, device, NULL);
    g_autoptr(PmValues) settings = pm_values_new();
    pm_values_set_text(settings, "isa", isa);
    for (const PmVariant *const *variant = problem->workload->variants; *variant; variant++) {
        g_autoptr(PmJob) job = pm_job_new(problem, device, settings);
        g_autoptr(PmOutcome) outcome = pm_outcome_new();
        g_autoptr(GError) error = NULL;
        PmFlow *flow =
            (*variant)->prepare(job, &error) ? pm_flow_new(stage, job, *variant, &error) : NULL;
        if (!flow || !pm_sample(flow, device->info, 1e-4, outcome, &error))
            g_error("%s, %s on %s %s: %s", problem->workload->name, (*variant)->name,
                    device->info->name, isa ? isa : "", error->message);
    }
}

static void reference(void) {
    for (PopKernel kernel = 0; kernel < POP_KERNELS; kernel++)
        problem_held_to_fortran(kernel);
}

/* In fp32 the inputs are rounded, so there the variants are held to the reference of those. */
static void on_cpu(void) {
    g_autoptr(PmDevice) device = pm_device_open("cpu", NULL);
    for (PopKernel kernel = 0; kernel < POP_KERNELS; kernel++)
        for (const char *const *isa = pm_host_isas(); *isa; isa++) {
            assert_variants_pass(problem_held_to_fortran(kernel), device, *isa);
            assert_variants_pass(fortran_problem(kernel, "f32"), device, *isa);
        }
}

static void on_backend(const char *backend) {
    if (!require_backend(backend))
        return;
    g_autoptr(GPtrArray) infos = pm_devices_list(backend, NULL);
    for (guint i = 0; i < infos->len; i++) {
        g_autoptr(PmDevice) device = pm_device_open(((PmDeviceInfo *)infos->pdata[i])->name, NULL);
        for (PopKernel kernel = 0; kernel < POP_KERNELS; kernel++)
            assert_variants_pass(device->info->fp64 ? problem_held_to_fortran(kernel)
                                                    : fortran_problem(kernel, "f32"),
                                 device, NULL);
    }
}

static void on_cuda(void) {
    on_backend("cuda");
}

static void on_opencl(void) {
    on_backend("opencl");
}

static void on_opencl_as_gpu(void) {
    g_setenv("PORTMARK_OPENCL_AS_GPU", "1", TRUE);
    on_backend("opencl");
    g_unsetenv("PORTMARK_OPENCL_AS_GPU");
}

/* The check values of McDougall, Jackett, Wright and Feistel 2003. */
static void published_densities(void) {
    g_assert_cmpfloat_with_epsilon(1000 * pop_density(20, 0.035, 2000).rho, 1033.213387, 5e-7);
    g_assert_cmpfloat_with_epsilon(1000 * pop_density(25, 0.035, 2000).rho, 1031.654229, 5e-7);
    g_assert_cmpfloat_with_epsilon(1000 * pop_density(20, 0.020, 1000).rho, 1017.726743, 5e-7);
    g_assert_cmpfloat_with_epsilon(1000 * pop_density(12, 0.040, 8000).rho, 1062.928258, 5e-7);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    test_add("/pop/fortran/published-densities", published_densities);
    test_add("/pop/fortran/reference", reference);
    test_add("/pop/fortran/cpu", on_cpu);
    test_add("/pop/fortran/cuda", on_cuda);
    test_add("/pop/fortran/opencl", on_opencl);
    test_add("/pop/fortran/opencl-as-gpu", on_opencl_as_gpu);
    return g_test_run();
}
