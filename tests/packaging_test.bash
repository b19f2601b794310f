#!/usr/bin/env bash
# The generated man page and completion scripts agree with the binary's --help. Run by `make check`.
set -euo pipefail
generated=${GCWHY%/*}/packaging
status=0

# shellcheck source=/dev/null
source "$generated/gcwhy"

# completions WORD...: what Tab offers for the last word, sorted, on one line.
completions() {
    COMP_WORDS=(gcwhy "$@") COMP_CWORD=$#
    set +e
    _gcwhy gcwhy "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
    printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort | xargs
}

expect() {
    local expected=$1 got
    shift
    got=$(completions "$@")
    if [[ $got != "$expected" ]]; then
        echo "gcwhy $*<Tab> offers '$got', not '$expected'"
        status=1
    fi
}

expect_in_file() {
    grep -qF -e "$2" "$generated/$1" || { echo "$1 lacks $2" && status=1; }
}

cd "$GCWHY_SOURCE_DIR"
expect whatif wh
expect json analyze --format j
expect json -f j
expect json explain --format = j
expect 'list show test' rules ''
expect fixtures/jdk17-parallel-plateau.log explain fixtures/jdk17-parallel-plateau.l
expect fixtures/workload --rules fixtures/w
expect '' --jobs fix
expect '' whatif gc.log -- -

commands=$("$GCWHY" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\) .*/\1/p')
[[ $commands == *analyze* ]]
for command in $commands; do
    options=$("$GCWHY" "$command" --help | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' | LC_ALL=C sort | xargs)
    expect "$options" "$command" --
    expect_in_file gcwhy.1 ".SS gcwhy $command"
    for option in $options; do
        expect_in_file gcwhy.1 "${option//-/\\-}"
        expect_in_file _gcwhy "$option"
    done
done
exit "$status"
