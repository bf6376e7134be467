#include "check/runtimes/go/go.h"

#include "check/runtimes/go/needs.h"
#include "check/topics/toolchain/shortfall.h"

#define CGO "cgo"

enum { FIRST_MINOR_TO_DO_WITHOUT_COMPILER = 20 };

/* Whether a Makefile or the like builds it without cgo. */
static bool is_released_without_cgo(const ProjectPart *part)
{
    Str file = reader_find(&part->reader, part->folder, "Makefile GNUmakefile justfile Justfile");
    Str text = file.length ? reader_start(&part->reader, file, GO_TEXT_LIMIT) : STR_EMPTY;
    return str_contains(text, "CGO_ENABLED=0") && !str_contains(text, "CGO_ENABLED=1");
}

/* The need for cgo itself is optional where the module builds either way, and then its details are
 * the NeedList for when it is on. */
void cgo_read(const ProjectPart *part)
{
    GoModule *module = go_module_read(part);
    NeedList *with = ARENA_NEW(part->reader.arena, NeedList);
    *with = go_module_needs(module, CGO_ON);
    if (!with->count)
        return;
    NeedList without = go_module_needs(module, CGO_OFF);
    const Need *insisted = NULL;
    FOR_EACH (const Need, need, without)
        if (str_is(need->subject, "cc") && !need->is_optional)
            insisted = need;

    NeedList certain = insisted ? *with : without;
    FOR_EACH (const Need, need, certain)
        part_declare(part, insisted && str_is(need->subject, "cc") ? *insisted : *need);
    bool is_doubtful = part->is_optional || is_released_without_cgo(part);
    FOR_EACH (Need, need, *with) {
        need->folder = part->folder;
        need->is_optional |= is_doubtful;
        need->is_dispensable |= part->is_optional;
    }
    part_declare(part, (Need){NEED_COMPONENT, STR(CGO), (insisted ? insisted : with->items)->source,
                              .is_optional = !insisted, .details = insisted ? NULL : with});
}

static bool is_cgo(const Need *need)
{
    return need->kind == NEED_COMPONENT && str_is(need->subject, CGO);
}

/* Left to itself, go turns cgo off where its usual compiler is not on PATH. */
static bool is_on(const ToolchainFacts *facts)
{
    const CheckContext *check = facts->check;
    Str setting = go_setting(check->arena, check->host, "CGO_ENABLED");
    if (str_is_one_of(setting, "0 1"))
        return str_is(setting, "1");
    const Subject *go = facts_subject(facts, "go");
    Release release;
    return go_setting(check->arena, check->host, "CC").length ||
           locate(check->locator, check->host->os == OS_MACOS ? STR("clang") : STR("gcc"))
               ->on_path ||
           (go && release_parse(subject_version(facts, go), &release) &&
            release.parts[1] < FIRST_MINOR_TO_DO_WITHOUT_COMPILER);
}

/* A fix may bring the compiler: for the project's own sake, or along with the system's Go. */
static bool may_come_on(const ToolchainFacts *facts)
{
    const CheckContext *check = facts->check;
    return !go_setting(check->arena, check->host, "CGO_ENABLED").length &&
           (facts_subject(facts, "cc") || !subject_works(facts_subject(facts, "go")));
}

void cgo_imply(ToolchainFacts *facts, NeedList *needs)
{
    FOR_EACH (const Need, cgo, facts->check->project->needs) {
        const NeedList *with = is_cgo(cgo) ? cgo->details : NULL;
        bool is_sure = with && is_on(facts);
        if (!with || (!is_sure && !may_come_on(facts)))
            continue;
        FOR_EACH (const Need, need, *with) {
            LIST_PUSH(facts->check->arena, needs, *need);
            needs->items[needs->count - 1].is_optional |= !is_sure;
        }
    }
}

void cgo_judge(const ToolchainFacts *facts, FindingList *findings)
{
    const CheckContext *check = facts->check;
    const Subject *go = facts_subject(facts, "go");
    FOR_EACH (const Need, need, check->project->needs) {
        if (!go || !is_cgo(need) || need->is_optional ||
            !str_is(go_setting(check->arena, check->host, "CGO_ENABLED"), "0"))
            continue;
        Finding finding = subject_finding(go, need, STATUS_BLOCK, FINDING_INCOMPLETE);
        finding.subject = need->subject;
        finding.message = STR("CGO_ENABLED is 0, but the project cannot be built without cgo");
        LIST_PUSH(check->arena, &finding.fix, go_set(facts, "CGO_ENABLED", "1"));
        LIST_PUSH(check->arena, findings, finding);
        return;
    }
}
