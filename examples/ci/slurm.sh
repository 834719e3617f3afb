#!/usr/bin/env bash
#SBATCH --job-name=cubscope
#SBATCH --array=1-4
#SBATCH --gpus=1
#SBATCH --time=30
#
# Runs the ci suite as a job array, and leaves FOLDER/results.json and FOLDER/report.html.
# Start it on a login node, not through sbatch:
#
#   examples/ci/slurm.sh build/cubscope FOLDER [BASELINE.json]
#
# The program and FOLDER must be on a shared file system, and the GPUs must be of one model.
set -euo pipefail
cubscope=${1:?give the program} folder=${2:?give a new folder} baseline=${3:-}

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  exec "$cubscope" run --suite ci --require-gpu --filter '^[^/]+/(?!host_)' \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --out "$folder/shards/$SLURM_ARRAY_TASK_ID.json"
fi

# It must be new, or an earlier run's shard could stand in for one that failed.
mkdir -p "$folder"
mkdir "$folder/shards"
status=0
# To Slurm, a % starts a pattern.
sbatch --wait --output="${folder//%/%%}/shards/%a.log" "$0" "$cubscope" "$folder" || status=$?
"$cubscope" report "$folder/shards" --out "$folder/results.json" --out "$folder/report.html"
if [[ -n $baseline ]]; then
  "$cubscope" compare "$baseline" "$folder/results.json"
fi
exit "$status"
