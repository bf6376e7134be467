#include "check/runtimes/node/scripts.h"

#include "base/ascii.h"

#define MAIN_SCRIPTS "dev develop start serve build compile preinstall postinstall prepare"
#define SIDE_LINES                                                                        \
    "doc docs website site storybook playground playgrounds demo example examples bench " \
    "benchmark benchmarks test tests e2e"

/* Of a script's name or a member's folder: "build:docs", "apps/website". */
static bool is_side_line(Str name)
{
    for (Str word; str_next_run(&name, ascii_is_alphanumeric, &word);)
        if (str_is_one_of(word, SIDE_LINES))
            return true;
    return false;
}

static bool is_main_script(Str name)
{
    return str_is_one_of(str_take_while(&name, ascii_is_alphanumeric), MAIN_SCRIPTS) &&
           !is_side_line(name);
}

static bool runs(Str script, const char *commands)
{
    for (Str word; str_next_run(&script, need_is_program_byte, &word);)
        if (str_is_one_of(word, commands))
            return true;
    return false;
}

bool node_scripts_depend_on(const NodeSet *node, const char *commands)
{
    bool is_run_by_hand = true;
    FOR_EACH (const NodeManifest, manifest, node->manifests) {
        bool is_main_member = manifest == node->manifests.items || !is_side_line(manifest->folder);
        MemberList scripts = limited_members(value_get(manifest->value, "scripts"));
        FOR_EACH (const Member, script, scripts) {
            bool is_main = is_main_member && is_main_script(script->key);
            bool runs_it = runs(value_text(script->value), commands);
            if (is_main && runs_it)
                return true;
            is_run_by_hand &= !is_main && !runs_it;
        }
    }
    return is_run_by_hand;
}

bool node_scripts_mention(const NodeSet *node, const char *text)
{
    FOR_EACH (const NodeManifest, manifest, node->manifests) {
        MemberList scripts = limited_members(value_get(manifest->value, "scripts"));
        FOR_EACH (const Member, script, scripts)
            if (str_contains(value_text(script->value), text))
                return true;
    }
    return false;
}
