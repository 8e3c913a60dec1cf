# shellcheck shell=bash disable=SC2154
cd "$working_folder" || exit 2

if [ "${1-}" = any-nodes ]; then
    exec >>"$folder/any-nodes.log" 2>&1
    scontrol show hostnames >"$folder/job.nodes.new" && mv "$folder/job.nodes.new" "$folder/job.nodes"
    exec srun --ntasks-per-node=1 --cpu-bind=none --kill-on-bad-exit=0 --wait=0 --no-kill --export=ALL \
        ${SLURM_CPUS_PER_TASK:+"--cpus-per-task=$SLURM_CPUS_PER_TASK"} bash "$folder/job.sh"
fi

task=$folder/$SLURMD_NODENAME
if [ "$parts" -gt 0 ]; then
    task=$folder/part-$SLURM_ARRAY_TASK_ID
    arguments+=("--part=$SLURM_ARRAY_TASK_ID/$parts")
fi
exec >>"$task.log" 2>&1

# The database is on the node's own disk. The journal takes each result to the shared folder at once.
scratch=$(mktemp -d -p "${SLURM_TMPDIR:-${TMPDIR:-/tmp}}" || mktemp -d -p /dev/shm) || exit 2
trap 'rm -rf "$scratch"' EXIT
trap : TERM
for sent in "$folder"/job.{like,tunings}; do
    [ ! -e "$sent" ] || "$portmark" merge "$sent" --db "$scratch/task.db" || exit 2
done
"$portmark" run --db "$scratch/task.db" --journal "$task.jsonl" "${arguments[@]}" >/dev/null
status=$?
echo "$status" >"$task.status"
exit "$status"
