/* Codex 0.177.4 asks whether a new folder is trusted, and goes no further until it has saved the
 * answer, in a file that no confined program may write. To trust is the user's choice, so for this
 * run the folder is untrusted, which Codex offers to open restricted. */
#include "agents/folders.h"
#include "formats/json_writer.h"
#include "formats/toml.h"
#include "guard/adapters/codex/codex.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

static bool is_known(const AgentRun *run, Str folder)
{
    Arena *arena = run->arena;
    StrList overrides = arguments_values(arena, &run->command, "-c", "--config");
    FOR_EACH (const Str, override, overrides) {
        if (str_starts_with(str_trim(*override), "projects"))
            return true;
    }
    Str text = {0};
    file_read(arena, agent_user_settings(arena, run->host, run->command.agent),
              CONFIGURATION_SIZE_LIMIT, &text, NULL);
    const Value *projects = value_get(toml_parse(arena, text, NULL), "projects");

    /* A linked worktree is trusted with its main one. */
    StrList folders = repository_folders(arena, folder);
    Str top = repository_top(arena, folder);
    if (top.length)
        LIST_PUSH(arena, &folders, path_parent(repository_git_folder(arena, top)));
    FOR_EACH (const Str, name, folders) {
        if (value_get(value_get(projects, str_to_c(arena, *name)), "trust_level"))
            return true;
    }
    return false;
}

void codex_open_new_folder(const AgentRun *run, RunPlan *plan, Str folder)
{
    if (is_known(run, folder))
        return;
    Buffer setting = {.arena = run->arena};
    buffer_add_c(&setting, "projects={");
    json_quote(&setting, folder);
    buffer_add_c(&setting, "={trust_level=\"untrusted\"}}");
    plan_add_argument(plan, STR("-c"));
    plan_add_argument(plan, buffer_text(&setting));
    plan_warn(plan, "a confined Codex cannot save its settings, so this folder opens as untrusted; "
                    "to trust it, answer Codex once under 'sentinel-env run --no-confine'");
}
