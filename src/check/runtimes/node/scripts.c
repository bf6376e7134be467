#include "check/runtimes/node/scripts.h"

#include "base/ascii.h"

#define MAIN_SCRIPTS "dev develop start serve build compile preinstall postinstall prepare"
#define SIDE_LINES                                                                        \
    "doc docs website site storybook playground playgrounds demo example examples bench " \
    "benchmark benchmarks test tests e2e"

static bool is_not_alphanumeric(char byte)
{
    return !ascii_is_alphanumeric(byte);
}

static bool is_not_of_program(char byte)
{
    return !need_is_program_byte(byte);
}

/* Of a script's name or a member's folder: "build:docs", "apps/website". */
static bool is_side_line(Str name)
{
    for (; name.length; str_take_while(&name, is_not_alphanumeric))
        if (str_is_one_of(str_take_while(&name, ascii_is_alphanumeric), SIDE_LINES))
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
    for (; script.length; str_take_while(&script, is_not_of_program))
        if (str_is_one_of(str_take_while(&script, need_is_program_byte), commands))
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
