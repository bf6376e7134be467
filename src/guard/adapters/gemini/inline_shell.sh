# shellcheck shell=bash
# BASH_ENV for Gemini CLI 0.72.0, which runs the !{...} of a custom command, and what a person types
# after "!", with `bash -c` and no hook. The run defines `_sentinel_env_hook` and
# `_sentinel_env_restore`, which gives BASH_ENV the user's value, before this text.

_sentinel_env_quote() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    text=${text//$'\n'/\\n}
    text=${text//$'\r'/\\r}
    printf '"%s"' "${text//$'\t'/\\t}"
}

_sentinel_env_check() {
    local start='shopt -u promptvars nullglob extglob nocaseglob dotglob; ' line answer
    [[ ${BASH_EXECUTION_STRING-} == "$start"* ]] || return 0
    _sentinel_env_restore
    line=${BASH_EXECUTION_STRING:${#start}}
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

_sentinel_env_check
unset -f _sentinel_env_check _sentinel_env_quote _sentinel_env_hook _sentinel_env_restore
