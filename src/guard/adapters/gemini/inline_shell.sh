# shellcheck shell=bash
# Gemini CLI 0.72.0 runs the !{...} of a custom command, and what a person types after "!", with
# `bash -c` and no hook. This goes into BASH_ENV, and into the stand-in for bash. Each defines
# `_sentinel_env_hook` and `_sentinel_env_restore`, which gives variables the user's values, and
# sets `_sentinel_env_text` to what follows `-c`.

_sentinel_env_quote() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    text=${text//$'\n'/\\n}
    text=${text//$'\r'/\\r}
    printf '"%s"' "${text//$'\t'/\\t}"
}

_sentinel_env_check() {
    local start='shopt -u promptvars nullglob extglob nocaseglob dotglob; ' line answer
    [[ $1 == "$start"* ]] || return 0
    _sentinel_env_restore
    line=${1:${#start}}
    # The hook has seen the model's own calls, which Gemini wraps like this.
    [[ ${line%%$'\n'*} != _bgpids_file=*/gemini-shell-*/bgpids.tmp* ]] || return 0
    if answer=$(
        printf '{"tool_name":"run_shell_command","is_expansion":true,"cwd":%s,"tool_input":{"command":%s}}' \
            "$(_sentinel_env_quote "$PWD")" "$(_sentinel_env_quote "$line")" | _sentinel_env_hook
    ) && [[ $answer != '{"decision"'* ]]; then
        return 0
    fi
    printf '%s\n' "$answer" >&2
    exit 126
}

_sentinel_env_check "${_sentinel_env_text-}"
unset _sentinel_env_text
unset -f _sentinel_env_check _sentinel_env_quote _sentinel_env_hook _sentinel_env_restore
