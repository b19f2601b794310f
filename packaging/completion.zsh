#compdef gcwhy

local -a commands keywords specs operands

# Sets commands, and the specs and keywords of the command $1.
_gcwhy_tables() {
    commands=()
    # @COMMANDS@
}

_gcwhy_tables "$words[2]"
if (( CURRENT > 2 && $#specs )); then
    shift words
    (( CURRENT-- ))
    (( $#keywords )) && operands=("1:action:($keywords)")
else
    _gcwhy_tables "${commands[1]%%:*}"
    if (( CURRENT == 2 )); then
        specs+=('--version[show the version]')
        operands=('1: :{_describe command commands; _files}')
    fi
fi
_arguments -s -S $specs $operands '*:input:_files'
