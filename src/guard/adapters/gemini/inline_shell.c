/* Getting inline_shell.sh into each bash that Gemini starts. */
#include "base/buffer.h"
#include "guard/adapters/gemini/gemini.h"
#include "platform/path.h"
#include "programs/locate.h"

/* Our BASH_ENV, by whether it goes on to read the user's. */
#define SILENT_START_UP "sentinel-env.sh"
#define CHAINED_START_UP "sentinel-env-chained.sh"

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

/* PATH is never hidden, so a `bash` at its front can put the variable back. */
static void add_stand_in_shell(const AgentRun *run, RunPlan *plan, Str start_up)
{
    Arena *arena = run->arena;
    Str bash = locate_program(locator_create(arena, run->host, NULL, STR_EMPTY), STR("bash"));
    if (!bash.length)
        return;
    Str folder = path_join(arena, run->temporary_folder, STR("gemini-shell"));
    Str script = str_format(arena,
                            "#!/bin/sh\ncase ${2-} in 'shopt -u '*) export BASH_ENV=%s ;; esac\n"
                            "exec %s \"$@\"\n",
                            str_to_c(arena, quote_word(arena, SHELL_POSIX, start_up)),
                            str_to_c(arena, quote_word(arena, SHELL_POSIX, bash)));
    LIST_PUSH(arena, &plan->files,
              (PlannedFile){path_join(arena, folder, STR("bash")), script, true});
    LIST_PUSH(arena, &plan->variables, (ChildVariable){"PATH", folder, MERGE_PATH_FIRST});
}

/* Being set, the variable also cannot come from a project's .env, and end the hook's shell. */
void gemini_inline_shell_add(const AgentRun *run, RunPlan *plan, Str line)
{
    Arena *arena = run->arena;
    Buffer text = {.arena = arena};
    buffer_format(&text, "_sentinel_env_hook() { %.*s; }\n", STR_ARG(line));
    Str own = environment_get(&run->host->environment, "BASH_ENV");
    buffer_format(&text, "_sentinel_env_restore() { BASH_ENV=%s; }\n",
                  str_to_c(arena, quote_word(arena, SHELL_POSIX, own)));
    buffer_add(&text, (Str){(const char *)inline_shell, sizeof inline_shell});
    if (own.length) {
        own = str_replace(arena, own, "\"", STR("\\\""));
        buffer_format(&text, "[ ! -e \"%.*s\" ] || . \"%.*s\"\n", STR_ARG(own), STR_ARG(own));
    }
    Str file = path_join(arena, run->temporary_folder,
                         str_from(own.length ? CHAINED_START_UP : SILENT_START_UP));
    LIST_PUSH(arena, &plan->files, (PlannedFile){file, buffer_text(&text)});
    plan_set_variable(plan, "BASH_ENV", escape_start_up(arena, file));
    if (gemini_hides_variables(run))
        add_stand_in_shell(run, plan, escape_start_up(arena, file));
}
