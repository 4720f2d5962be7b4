#!/bin/bash
# Runs one of the corpus reports of docs/findings.md, and writes it as text, JSON and HTML.
# usage: bench/reports.sh compare|annealing|study [FOLDER]
# A run that is stopped continues where it left off.
set -euo pipefail
cd "$(dirname "$0")/.."
name=${1:-}
out=${2:-build/reports}

case $name in
compare)
  call=(compare --machine ideal-1 ideal-4 realistic-1 realistic-4 --work-limit 30000
    --heuristic dhasy source-order earliest-start critical-path shieh-papachristou g-star
    speculative-hedge successive-retirement balance russell-superblock learned)
  ;;
annealing)
  call=(compare --machine realistic-4 --work-limit 100000
    --heuristic annealing balance learned --annealing-time 0.1)
  ;;
study)
  call=(study --machine realistic-1 realistic-2 realistic-4 realistic-6 --work-limit 2000
    --heuristic russell-superblock dhasy g-star --trials 5)
  ;;
*)
  echo "usage: $0 compare|annealing|study [FOLDER]" >&2
  exit 2
  ;;
esac

mkdir -p "$out"
call=("${SUPERSCHED:-build/supersched}" "${call[@]}" --jobs "${JOBS:-2}"
  --output "$out/$name.blocks.jsonl" --resume instances/corpus)
"${call[@]}" --html "$out/$name.html" >"$out/$name.txt"
"${call[@]}" --json >"$out/$name.json"
