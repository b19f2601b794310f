#!/usr/bin/env bash
# The manual's examples run, print what it shows, and its links lead somewhere. Run by `make check`.
#
# An example is an indented line that calls gcwhy. If it names a fixture, the indented lines that follow it after a blank
# line are its output, or lines from it.
set -euo pipefail
source_dir=$GCWHY_SOURCE_DIR
fixtures=$source_dir/fixtures
PATH=${GCWHY%/*}:$PATH
status=0
examples=0 outputs=0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# The files that the examples speak of.
ln -s "$fixtures" fixtures
mkdir logs
cp "$fixtures/jdk17-parallel-plateau.log" gc.log
cp "$fixtures/jdk17-parallel-plateau.jstat" app.jstat
cp gc.log before.log
cp "$fixtures/jdk17-parallel-startup.log" after.log
cp gc.log "$fixtures/jdk21-g1-basic.log" logs
tar czf logs.tar.gz logs
cp logs.tar.gz gc-logs.tgz
echo '-XX:+UseParallelGC -Xmx256m' >flags.txt
gcwhy gc.log -o main.json
awk '/^```$/ { exit } on; /^```yaml/ { on = 1 }' "$source_dir/docs/gate.md" >gc-policy.yaml

# The programs that the examples take their input from.
mkdir bin
PATH=$scratch/bin:$PATH
for program in jcmd:flags.txt kubectl:gc.log docker:gc.log journalctl:gc.log; do
    printf '#!/bin/sh\ncat %s\n' "${program#*:}" >"bin/${program%:*}"
    chmod +x "bin/${program%:*}"
done

fail() {
    echo "$1"
    status=1
}

# run PAGE COMMAND: leaves the output in the file "printed". Only a gate may exit 1.
run() {
    local code=0
    examples=$((examples + 1))
    eval "${2%%| jq *}" >printed 2>complaints </dev/null || code=$?
    [[ $code == 0 || ($code == 1 && $2 == 'gcwhy check '*) ]] || fail "$1: \`$2\` exits $code: $(cat complaints)"
}

check_examples() {
    local page=$1 line command='' fenced=false
    while IFS= read -r line; do
        if [[ $line == '```'* ]]; then
            if $fenced; then fenced=false; else fenced=true; fi
        elif $fenced || [[ $line == '    ./bootstrap && make '* ]]; then
            continue
        elif [[ $line =~ ^\ {4}(\./bootstrap\ \&\&\ build/)?(([a-z][^\|]*\|\ )?gcwhy\ [^[].*) ]]; then
            command=${BASH_REMATCH[2]}
            run "$page" "$command"
        elif [[ $line == '    '* && $command == *fixtures/* ]]; then
            outputs=$((outputs + 1))
            grep -qxF -e "${line:4}" printed || fail "$page: \`$command\` does not print: ${line:4}"
        elif [[ -n $line && $line != *: ]]; then
            command=
        fi
    done <"$source_dir/$page"
}

check_links() {
    local page=$1 target
    while read -r target; do
        [[ -e $source_dir/$(dirname "$page")/$target ]] || fail "$page links to $target, which does not exist"
    done < <(grep -o '\]([^):#]*[)#]' "$source_dir/$page" | sed 's/^..//; s/.$//')
}

for page in "$source_dir"/README.md "$source_dir"/docs/*.md; do
    page=${page#"$source_dir"/}
    check_examples "$page"
    check_links "$page"
    [[ $page == README.md ]] || grep -qF "($page)" "$source_dir/README.md" || fail "README.md does not list $page"
done
((examples >= 30 && outputs >= 30)) || fail "only $examples examples and $outputs lines of output were found"
exit "$status"
