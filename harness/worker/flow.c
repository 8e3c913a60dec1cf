#include "harness/worker/flow.h"

#include "core/capabilities.h"
#include "core/pages.h"
#include "harness/worker/pieces.h"

struct PmFlow {
    PmStage *stage;
    PmJob *job;
    const PmVariant *variant;
    PmOperands on_device; /* without the split arrays, unless it is resident */
    PmOperands on_host;
    PmPieces *pieces; /* with transfer=streams */
    bool mapped;      /* end to end, kernels work on host memory */
    bool in_place;    /* and under the kernel clock too, as the memory is unified */
    bool resident;
};

/* What the device must hold. */
typedef struct {
    size_t all, largest;
} Demand;

static Demand demand_of(const PmProblem *problem, bool with_split) {
    Demand demand = {0};
    for (size_t i = 0; i < problem->array_count; i++) {
        const PmArray *array = &problem->arrays[i];
        if (array->role == PM_SETUP || (array->split && !with_split))
            continue;
        const size_t bytes = pm_array_layout(problem, array).bytes;
        demand.all += array->pinned ? 0 : bytes;
        demand.largest = MAX(demand.largest, bytes);
    }
    return demand;
}

/* A twentieth is left to the driver. */
static size_t usable_memory(const PmDeviceInfo *device, PmValues *settings) {
    const size_t cap = pm_values_count(settings, "device_memory");
    return MIN(cap ? cap : SIZE_MAX, device->memory_bytes / 20 * 19);
}

static bool require_fit(Demand demand, const PmDeviceInfo *device, PmValues *settings,
                        GError **error) {
    return pm_require_room("the problem", demand.all, "the device's usable memory",
                           usable_memory(device, settings), error) &&
           pm_require_room("an array", demand.largest, "the device's largest buffer",
                           device->max_buffer_bytes, error);
}

static const char *obstacle_to(const PmProblem *problem, const PmDeviceInfo *device) {
    const bool needs_fp64 = problem->real == PM_F64;
    if (device->target != PM_OPENCL)
        return needs_fp64 && !device->fp64 ? "no fp64" : NULL;
    PmValues *facts = device->capabilities;
    const PmOpenClTexts texts = {
        pm_values_text(facts, "version"), pm_values_text(facts, "c_version"),
        pm_values_text(facts, "profile"), pm_values_text(facts, "extensions")};
    return pm_opencl_obstacle(texts, needs_fp64);
}

bool pm_flow_fits(const PmProblem *problem, const PmDeviceInfo *device, PmValues *settings,
                  GError **error) {
    const char *transfer = pm_values_text(settings, "transfer");
    const bool streams = g_strcmp0(transfer, "streams") == 0;
    const char *obstacle = obstacle_to(problem, device);
    if (obstacle)
        return pm_fail(error, PM_ERROR_SKIP, "the device has %s", obstacle);
    if (streams && !problem->columns)
        return pm_fail(error, PM_ERROR_SKIP, "%s cannot be cut into pieces for transfer=streams",
                       problem->workload->name);
    if (g_strcmp0(transfer, "mapped") == 0 && !device->maps_host)
        return pm_fail(error, PM_ERROR_SKIP, "the device cannot run kernels on host memory");
    /* Streaming would not help the CPU: its memory is the one that the problem is loaded into. */
    const bool can_stream =
        streams || (!transfer && problem->columns &&
                    (device->target != PM_CPU || pm_values_get(settings, "device_memory")));
    return require_fit(demand_of(problem, !can_stream), device, settings, error);
}

/* Copies the whole arrays of one role, in the direction that the queue stands for, on `queue`. */
static bool move_arrays(PmFlow *flow, const PmOperands *operands, PmRole role, PmQueue queue,
                        GError **error) {
    const PmProblem *problem = flow->stage->problem;
    for (size_t i = 0; i < problem->array_count; i++) {
        const PmBuffer *host = &flow->stage->host[i];
        const PmBuffer *operand = operands->arrays[i];
        const bool download = queue == PM_QUEUE_DOWNLOAD;
        if (operand && problem->arrays[i].role == role && !problem->arrays[i].pinned &&
            !pm_copy(flow->job->device, queue, download ? host : operand, download ? operand : host,
                     host->bytes, error))
            return false;
    }
    return true;
}

static bool finish(PmFlow *flow, GError **error) {
    return flow->job->device->ops->finish(flow->job->device, error);
}

static bool allocate(PmFlow *flow, GError **error) {
    const PmProblem *problem = flow->stage->problem;
    flow->on_host = (PmOperands){.columns = problem->columns, .pitch = problem->pitch};
    flow->on_device = flow->on_host;
    for (size_t i = 0; i < problem->array_count; i++) {
        const PmArray *array = &problem->arrays[i];
        const PmBuffer *host = &flow->stage->host[i];
        if (array->role == PM_SETUP || (array->split && !flow->resident))
            continue;
        flow->on_host.arrays[i] = host;
        flow->on_device.arrays[i] =
            flow->in_place || array->pinned ? host : pm_job_alloc(flow->job, host->bytes, error);
        if (!flow->on_device.arrays[i])
            return false;
    }
    return true;
}

static const char *usual_transfer(const PmFlow *flow) {
    if (flow->resident && flow->job->device->info->unified && !flow->stage->pageable)
        return "mapped";
    return flow->stage->problem->columns ? "streams" : "explicit";
}

PmFlow *pm_flow_new(PmStage *stage, PmJob *job, const PmVariant *variant, GError **error) {
    const PmDeviceInfo *device = job->device->info;
    const Demand demand = demand_of(stage->problem, true);
    PmFlow *flow = pm_job_new0(job, sizeof *flow);
    *flow = (PmFlow){.stage = stage, .job = job, .variant = variant};
    flow->resident = require_fit(demand, device, job->settings, NULL);
    const char *transfer = pm_job_choice(job, "transfer", usual_transfer(flow));
    flow->mapped = g_str_equal(transfer, "mapped");
    flow->in_place = flow->mapped && device->unified;
    if (stage->pageable && !device->unified)
        pm_values_set_flag(job->notes, "pageable", true);
    if (!flow->resident)
        pm_values_set_flag(job->notes, "streamed", true);
    if (flow->mapped && stage->pageable) {
        (void)pm_fail(error, PM_ERROR_SKIP, "the device could not map the host's arrays");
        return NULL;
    }
    if (!allocate(flow, error) ||
        !move_arrays(flow, &flow->on_device, PM_IN, PM_QUEUE_UPLOAD, error) || !finish(flow, error))
        return NULL;
    if (!g_str_equal(transfer, "streams"))
        return flow;
    const size_t room = usable_memory(device, job->settings) - demand_of(stage->problem, false).all;
    flow->pieces = pm_pieces_new(stage, job, &flow->on_device, room, error);
    return flow->pieces ? flow : NULL;
}

bool pm_flow_is_resident(const PmFlow *flow) {
    return flow->resident;
}

PmDevice *pm_flow_device(const PmFlow *flow) {
    return flow->job->device;
}

const PmOperands *pm_flow_operands(const PmFlow *flow) {
    return &flow->on_device;
}

bool pm_flow_enqueue(PmFlow *flow, size_t executions, GError **error) {
    for (size_t i = 0; i < executions; i++)
        if (!flow->variant->enqueue(flow->job, &flow->on_device, error))
            return false;
    return true;
}

static bool time_batch(PmFlow *flow, size_t batch, PmTiming *timing, GError **error) {
    PmDevice *device = flow->job->device;
    const bool synchronous = device->info->target & (PM_CPU | PM_SET);
    /* A short kernel's batch starts behind one more execution, on a device that is already busy. */
    const bool primed = batch > 1 && !synchronous;
    const double began = pm_now();
    PmEvent *start = NULL;
    PmEvent *end = NULL;
    double seconds = 0;
    const bool timed = pm_flow_enqueue(flow, primed, error) &&
                       (start = device->ops->record(device, PM_QUEUE_COMPUTE, error)) &&
                       pm_flow_enqueue(flow, batch, error) &&
                       (end = device->ops->record(device, PM_QUEUE_COMPUTE, error)) &&
                       device->ops->elapsed(device, start, end, &seconds, error);
    const double wall = pm_now() - began;
    if (start)
        device->ops->forget(device, start);
    if (end)
        device->ops->forget(device, end);
    *timing =
        (PmTiming){seconds / (double)batch, flow->in_place && !primed ? wall / (double)batch : 0};
    return timed && (seconds <= 1.05 * wall + 1e-5 ||
                     pm_fail(error, PM_ERROR_FAILED,
                             "the device's clock is wrong: it counted %g s while %g s passed",
                             seconds, wall));
}

static bool run_streamed(PmFlow *flow, double *kernel_seconds, GError **error) {
    PmOperands unsplit = flow->on_device;
    for (size_t i = 0; i < flow->stage->problem->array_count; i++)
        if (flow->stage->problem->arrays[i].split)
            unsplit.arrays[i] = NULL;
    return move_arrays(flow, &unsplit, PM_IN, PM_QUEUE_UPLOAD, error) &&
           pm_pieces_run(flow->pieces, flow->variant, kernel_seconds, error);
}

static const PmOperands *operands_for(const PmFlow *flow, PmClock clock) {
    return clock == PM_CLOCK_TOTAL && flow->mapped ? &flow->on_host : &flow->on_device;
}

/* The compute queue keeps the three steps in order without a wait on the host. */
static bool run_whole(PmFlow *flow, GError **error) {
    const PmOperands *operands = operands_for(flow, PM_CLOCK_TOTAL);
    PmDevice *device = flow->job->device;
    if (flow->mapped)
        return flow->variant->enqueue(flow->job, operands, error) && finish(flow, error);
    return move_arrays(flow, operands, PM_IN, PM_QUEUE_COMPUTE, error) &&
           flow->variant->enqueue(flow->job, operands, error) &&
           pm_queue_follow(device, PM_QUEUE_DOWNLOAD, PM_QUEUE_COMPUTE, error) &&
           move_arrays(flow, operands, PM_OUT, PM_QUEUE_DOWNLOAD, error) && finish(flow, error);
}

bool pm_flow_time(PmFlow *flow, PmClock clock, size_t batch, PmTiming *timing, GError **error) {
    if (clock == PM_CLOCK_KERNEL && flow->resident)
        return time_batch(flow, batch, timing, error);
    *timing = (PmTiming){0};
    const double began = pm_now();
    const bool ran = flow->pieces
                         ? run_streamed(flow, flow->resident ? NULL : &timing->kernel, error)
                         : run_whole(flow, error);
    timing->total = pm_now() - began;
    return ran;
}

static bool streams_under(const PmFlow *flow, PmClock clock) {
    return flow->pieces && (clock == PM_CLOCK_TOTAL || !flow->resident);
}

bool pm_flow_poison(PmFlow *flow, PmClock clock, GError **error) {
    pm_stage_poison(flow->stage);
    return (streams_under(flow, clock)
                ? pm_pieces_poison(flow->pieces, error)
                : move_arrays(flow, operands_for(flow, clock), PM_OUT, PM_QUEUE_UPLOAD, error)) &&
           finish(flow, error);
}

bool pm_flow_check(PmFlow *flow, PmClock clock, GError **error) {
    const bool on_host = streams_under(flow, clock) || (clock == PM_CLOCK_TOTAL && !flow->mapped);
    return finish(flow, error) &&
           (on_host ||
            move_arrays(flow, operands_for(flow, clock), PM_OUT, PM_QUEUE_DOWNLOAD, error)) &&
           finish(flow, error) && pm_stage_check(flow->stage, flow->job, error);
}
