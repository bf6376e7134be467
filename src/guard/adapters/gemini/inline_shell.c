/* Getting inline_shell.sh into each bash that Gemini starts. */
#include "base/buffer.h"
#include "guard/adapters/gemini/gemini.h"
#include "platform/file.h"
#include "platform/path.h"
#include "programs/locate.h"

/* Our BASH_ENV, by whether it goes on to read the user's. */
#define SILENT_START_UP "sentinel-env.sh"
#define CHAINED_START_UP "sentinel-env-chained.sh"
#define STAND_IN "gemini-shell/bash"
/* With each, bash 5.2 can start in a mode that ignores BASH_ENV. */
#define MODE_VARIABLES "POSIXLY_CORRECT POSIX_PEDANTIC SHELLOPTS"

static const unsigned char inline_shell[] = {
#include "guard/adapters/gemini/inline_shell.sh.inc"
};

bool gemini_start_up_may_print(const Environment *environment)
{
    Str start_up = environment_get(environment, "BASH_ENV");
    return start_up.length && !str_ends_with(start_up, "/" SILENT_START_UP);
}

/* Bash expands the variable's value as if it were in double quotes. */
static Str escape_start_up(Arena *arena, Str path)
{
    path = str_replace(arena, path, "\\", STR("\\\\"));
    return str_replace(arena, str_replace(arena, path, "$", STR("\\$")), "`", STR("\\`"));
}

/* `text` and `restore` are shell text. */
static void add_check(const AgentRun *run, Buffer *script, Str line, const char *text, Str restore)
{
    Str own = environment_get(&run->host->environment, "BASH_ENV");
    buffer_format(script, "_sentinel_env_text=%s\n", text);
    buffer_format(script, "_sentinel_env_hook() { %.*s; }\n", STR_ARG(line));
    buffer_format(script, "_sentinel_env_restore() { BASH_ENV=%s; %.*s}\n",
                  str_to_c(run->arena, quote_word(run->arena, SHELL_POSIX, own)), STR_ARG(restore));
    buffer_add(script, (Str){(const char *)inline_shell, sizeof inline_shell});
}

/* PATH is never hidden, so a `bash` at its front can ask where BASH_ENV is lost or ignored. It is a
 * script for bash, since dash drops exported functions, and takes itself off its commands' PATH. */
static bool add_stand_in_shell(const AgentRun *run, RunPlan *plan, Str line, Error *error)
{
    Arena *arena = run->arena;
    Str bash = locate_program(locator_create(arena, run->host, NULL, STR_EMPTY), STR("bash"));
    if (!bash.length)
        return true;
    Str interpreter = file_real_path(arena, bash);
    if (str_contains(interpreter, " ")) {
        fail(arena, error, "has a space in its path, so it cannot run our script for Gemini");
        return fail_in_file(error, interpreter);
    }
    Str file = path_join(arena, run->temporary_folder, STR(STAND_IN));
    Str entry = quote_word(arena, SHELL_POSIX, str_concat(arena, path_parent(file), STR(":")));
    Buffer script = {.arena = arena};
    buffer_format(&script, "#!%.*s\n", STR_ARG(interpreter));
    add_check(run, &script, line, "${2-}",
              str_format(arena, "local own=%.*s; PATH=${PATH/\"$own\"/}; ", STR_ARG(entry)));
    buffer_format(&script, "exec -a bash %s \"$@\"\n",
                  str_to_c(arena, quote_word(arena, SHELL_POSIX, bash)));
    LIST_PUSH(arena, &plan->files, (PlannedFile){file, buffer_text(&script), true});
    LIST_PUSH(arena, &plan->variables,
              (ChildVariable){"PATH", path_parent(file), MERGE_PATH_FIRST});
    return true;
}

/* Being set, the variable also cannot come from a project's .env, and end the hook's shell. */
bool gemini_inline_shell_add(const AgentRun *run, RunPlan *plan, Str line, Error *error)
{
    Arena *arena = run->arena;
    Buffer text = {.arena = arena};
    buffer_add_c(&text, "[[ $0 != */" STAND_IN " ]] || return 0\n");
    add_check(run, &text, line, "${BASH_EXECUTION_STRING-}", STR_EMPTY);
    Str own = environment_get(&run->host->environment, "BASH_ENV");
    if (own.length) {
        own = str_replace(arena, own, "\"", STR("\\\""));
        buffer_format(&text, "[ ! -e \"%.*s\" ] || . \"%.*s\"\n", STR_ARG(own), STR_ARG(own));
    }
    Str file = path_join(arena, run->temporary_folder,
                         str_from(own.length ? CHAINED_START_UP : SILENT_START_UP));
    LIST_PUSH(arena, &plan->files, (PlannedFile){file, buffer_text(&text)});
    plan_set_variable(plan, "BASH_ENV", escape_start_up(arena, file));
    bool needs_stand_in =
        gemini_hides_variables(run) || gemini_may_have_variable(run, MODE_VARIABLES);
    return !needs_stand_in || add_stand_in_shell(run, plan, line, error);
}
