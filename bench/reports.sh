#!/bin/bash
# Runs compare and study on the corpus, for docs/findings.md.
# usage: bench/reports.sh [FOLDER]   Writes each report there as text, JSON and HTML.
# A run that is stopped continues where it left off.
set -euo pipefail
cd "$(dirname "$0")/.."
out=${1:-build/reports}
mkdir -p "$out"

report() {
  local name=$1
  shift
  local call=("${SUPERSCHED:-build/supersched}" "$name" instances/corpus "$@"
    --jobs "${JOBS:-2}" --output "$out/$name.blocks.jsonl" --resume)
  "${call[@]}" --html "$out/$name.html" >"$out/$name.txt"
  "${call[@]}" --json >"$out/$name.json"
}

report compare --machine ideal-1 ideal-4 realistic-1 realistic-4 \
  --work-limit 200000 --annealing-time 0.1
report study --machine realistic-1 realistic-2 realistic-4 realistic-6 \
  --heuristic russell-superblock dhasy g-star --work-limit 5000
