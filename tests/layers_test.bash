#!/usr/bin/env bash
# The source has the folders that docs/architecture.md lists, and each includes only those above it. Run by `make check`.
set -euo pipefail
cd "$GCWHY_SOURCE_DIR"
status=0

# shellcheck disable=SC2016 # the backticks are Markdown's
listed=$(sed -n 's/^| `src\/\([a-z]*\)` |.*/\1/p' docs/architecture.md)
diff <(sort <<<"$listed") <(find src -name '*.c' | cut -d/ -f2 | sort -u) || status=1

allowed=
for folder in $listed; do
    allowed=${allowed:+$allowed|}$folder
    if grep -rn --include='*.[ch]' '^#include "' "src/$folder" | grep -vE "#include \"($allowed)/"; then
        status=1
    fi
done
exit "$status"
