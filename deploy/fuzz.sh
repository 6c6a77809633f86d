#!/bin/sh
# Fuzzes each target in turn: fuzz.sh TIME MEGABYTES WORKERS [PATTERN]. A worker that needs more memory dies, and
# go test keeps its input under testdata/fuzz. Only Linux enforces the cap.
set -eu
cd "$(dirname "$0")/.."
failed=0
for found in $(git grep -oE '^func Fuzz[A-Za-z0-9_]+' -- '*_test.go' | sed 's|/[^/]*:func |:|' | grep -E "${4:-.}"); do
  echo "== $found"
  GOMEMLIMIT=$(($2 / 2))MiB go test "./${found%:*}" -run '^$' -fuzz "^${found#*:}\$" -fuzztime "$1" -fuzzminimizetime 20x -parallel "$3" \
    -exec "sh -c 'ulimit -d $(($2 * 1024)) && exec \"\$@\"' sh" || failed=1
done
exit $failed
