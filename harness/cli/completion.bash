# Bash completion for portmark. Every word comes from the program's own --help and `list`.
# shellcheck shell=bash

# The names that `portmark list` gives for these kinds.
_portmark_listed() {
    "$1" list "${@:3}" --format csv 2>/dev/null | awk -F , -v kinds="^($2)\$" '$1 ~ kinds { print $3 }'
}

_portmark_runs() {
    local i database=()
    for ((i = 2; i + 1 < ${#COMP_WORDS[@]}; i++)); do
        [ "${COMP_WORDS[i]}" != --db ] || database=(--db "${COMP_WORDS[i + 1]/#=/${COMP_WORDS[i + 2]-}}")
    done
    printf '%s\n' latest all published
    "$1" runs "${database[@]}" --format json 2>/dev/null | grep -oP '"label": ?"\K[\w.+-]+(?=")'
}

# The values of an option, by the name that its help has for them.
_portmark_values() {
    local program=$1 option=$2 line=$3 workloads
    mapfile -t workloads < <(_portmark_listed "$program" workload)
    case $line in
    *=FORMAT\ *) sed -E 's/.*=FORMAT +//; s/ \(default\)//; s/(,| or) /\n/g' <<<"$line" ;;
    *=RUN\ * | *=RUNS\ * | *=LABEL\ *) _portmark_runs "$program" ;;
    *=KEY=VALUE\ *) _portmark_listed "$program" 'parameter|knob' "${workloads[@]}" | sed 's/$/=/'
        _portmark_listed "$program" setting | sed 's/$/=/' ;;
    esac
    case $option in
    --variant) _portmark_listed "$program" variant "${workloads[@]}" ;;
    --device) "$program" devices --format json 2>/dev/null | grep -oP '"(device|backend)": ?"\K[^"]+' ;;
    esac
}

_portmark_words() {
    local program=$1 word=$2 option=$3 help line
    if [ "$COMP_CWORD" = 1 ]; then
        printf '%s\n' --help --version
        "$program" --help | sed -n '/^Examples/q; s/^  \([a-z]*\) .*/\1/p'
        return
    fi
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null) || return
    if [[ $option =~ ^--?[a-zA-Z-]+$ ]] &&
        line=$(grep -E "^  ($option, --[a-z-]+|(-., )?$option)=" <<<"$help"); then
        _portmark_values "$program" "$option" "$line"
    elif [[ $word = -* ]]; then
        sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help"
    else
        case $(sed -n 2p <<<"$help") in
        *SUITE*) _portmark_listed "$program" 'suite|workload' ;;
        *WORKLOAD*) _portmark_listed "$program" workload ;;
        *RUNS*) _portmark_runs "$program" ;;
        esac
    fi
}

# Where nothing matches, bash completes file names.
_portmark() {
    local word=$2 option=$3 candidate
    [ "$option" != = ] || option=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    while IFS= read -r candidate; do
        [[ $candidate != "$word"* ]] || COMPREPLY+=("$candidate")
    done < <(_portmark_words "${1/#\~/$HOME}" "$word" "$option" | sort -u)
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
    return 0
}

complete -o default -F _portmark portmark
