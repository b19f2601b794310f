# Bash completion for gcwhy. It needs bash 4, and not the bash-completion package.
# shellcheck shell=bash

# Sets the caller's commands, and the options and keywords of the command $1.
_gcwhy_tables() {
    commands=() keywords='' options=()
    # @COMMANDS@
}

_gcwhy_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$current")
}

_gcwhy_offer_paths() {
    compopt -o filenames 2>/dev/null
    _gcwhy_offer "$1"
}

_gcwhy() {
    local current=$2 previous=$3 keywords word
    local -a commands
    local -A options
    COMPREPLY=()

    _gcwhy_tables "${COMP_WORDS[1]}"
    ((${#options[@]} > 0)) || _gcwhy_tables "${commands[0]}"
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word != -- ]] || return 0
    done
    # Bash splits --name=value into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    case ${options[${previous:-?}]-@none} in
    @none) ;;
    @other) return 0 ;;
    @file) _gcwhy_offer_paths -f && return 0 ;;
    @folder) _gcwhy_offer_paths -d && return 0 ;;
    *) _gcwhy_offer -W "${options[$previous]}" && return 0 ;;
    esac

    if [[ $current == -* ]]; then
        ((COMP_CWORD > 1)) || options[--version]=@none
        _gcwhy_offer -W "${!options[*]}"
    elif [[ -n $keywords && $COMP_CWORD == 2 ]]; then
        _gcwhy_offer -W "$keywords"
    else
        ((COMP_CWORD > 1)) || _gcwhy_offer -W "${commands[*]}"
        _gcwhy_offer_paths -f
    fi
}

complete -F _gcwhy gcwhy
