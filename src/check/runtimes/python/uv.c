#include "check/runtimes/python/uv.h"

#include "check/remedies/fix.h"
#include "check/runtimes/python/python.h"
#include "check/runtimes/python/virtualenv.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "formats/toml.h"
#include "programs/places.h"

#define DOWNLOADS_VARIABLE "UV_PYTHON_DOWNLOADS"

bool uv_looks_for_another(const ToolchainFacts *facts, const Subject *python)
{
    Subject declared = *python;
    declared.demands.items = NULL;
    declared.demands.count = declared.demands.capacity = 0;
    FOR_EACH (const Demand, demand, python->demands)
        if (demand->need->origin != ORIGIN_DEPENDENCY && demand->need->origin != ORIGIN_HINT)
            LIST_PUSH(facts->check->arena, &declared.demands, *demand);
    return !subject_works(python) ||
           shortfall_of(facts, &declared, subject_version(facts, python)).demand;
}

static Str download_setting(const CheckContext *check, Str folder)
{
    Arena *arena = check->arena;
    Str text = environment_get(&check->host->environment, DOWNLOADS_VARIABLE);
    const PackageSet *set = virtualenv_package_set(check->project, folder);
    const PythonSet *details = set ? set->details : &(PythonSet){0};
    const Value *own =
        details->settings ? details->settings : value_at(details->pyproject, "tool.uv");
    if (!text.length)
        text = value_text(value_get(own, "python-downloads"));
    Str file = place_expand(arena, check->host,
                            check->host->os == OS_WINDOWS
                                ? "$APPDATA/uv/uv.toml"
                                : "$XDG_CONFIG_HOME/uv/uv.toml|~/.config/uv/uv.toml");
    if (!text.length && file_read(arena, file, METADATA_FILE_LIMIT, &text, NULL))
        return value_text(value_get(toml_parse(arena, text, NULL), "python-downloads"));
    return text;
}

void uv_gather(const ToolchainFacts *facts, Subject *python)
{
    if (!facts_subject(facts, "uv"))
        return;
    Str *setting = ARENA_NEW(facts->check->arena, Str);
    *setting = download_setting(facts->check, python->folder);
    python->details = setting;
}

bool uv_must_be_told(const ToolchainFacts *facts, const Subject *python)
{
    return python->environment.is_active || !uv_looks_for_another(facts, python) ||
           subject_need_from(python, ORIGIN_DEPENDENCY) || subject_need_from(python, ORIGIN_HINT) ||
           subject_uses_environment(facts, python);
}

/* A uv that is not here supplies nothing, but it is still the way to get that Python. One that the
 * project refuses does nothing in its folder. */
static void add_uv(const ToolchainFacts *facts, Finding *finding)
{
    const Subject *uv = facts_subject(facts, "uv");
    const Demand *unmet = NULL;
    if (subject_works(uv) && !(unmet = shortfall_of(facts, uv, subject_version(facts, uv)).demand))
        return;
    Target target = target_for(facts, uv, unmet);
    Finding own = {0};
    fix_tool(facts, uv, &target, &own);
    remedies_add(facts->check->arena, &finding->fix, own.fix);
}

void uv_supply(const ToolchainFacts *facts, const Subject *python, const Target *target,
               Finding *finding)
{
    Arena *arena = facts->check->arena;
    Str setting = python->details ? *(const Str *)python->details : STR_EMPTY;
    bool is_barred = str_is_one_of_any_case(setting, "never false 0");
    bool downloads = !is_barred && !str_is(setting, "manual");
    Str uv = fix_manager_word(facts, manager_named("uv"));
    Remedy install =
        remedy_run(STAGE_RUNTIMES, str_format(arena, "%s python install %s", uv.data,
                                              facts_quote(facts, target->version).data));
    add_uv(facts, finding);
    if (subject_works(facts_subject(facts, "uv")) && downloads &&
        uv_looks_for_another(facts, python)) {
        supply_soften(facts, finding, "uv will supply a suitable one", install);
        return;
    }
    if (!downloads)
        finding->message =
            str_format(arena, "%.*s; uv is set not to download one", STR_ARG(finding->message));
    if (is_barred)
        LIST_PUSH(arena, &finding->fix,
                  remedy_set(STAGE_OBSTACLES, STR(DOWNLOADS_VARIABLE), STR("manual")));
    if (!downloads || !target_candidate(arena, python, target, false))
        LIST_PUSH(arena, &finding->fix, install);
}
