#include "check/runtimes/go/go.h"

#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/judges.h"
#include "platform/path.h"
#include "programs/places.h"

enum { SETTINGS_LIMIT = 64 * 1024, FIRST_SWITCHING_GO_MINOR = 21 };

typedef struct GoDetails {
    bool switches; /* toolchains by itself */
} GoDetails;

static void read_metadata(const ProgramFile *program, Metadata *metadata)
{
    Str line = STR_EMPTY;
    Str text = metadata_read_start(program->arena, program->home, "VERSION");
    if (metadata_is_native(program) && str_next_line(&text, &line) && str_starts_with(line, "go"))
        metadata->version = probe_find_version(line, NULL);
}

static Str setting_in_file(Arena *arena, Str path, const char *name)
{
    Str text = STR_EMPTY;
    file_read(arena, path, SETTINGS_LIMIT, &text, NULL);
    return metadata_field(text, name);
}

Str go_setting(Arena *arena, const Host *host, const char *name)
{
    static const char *const files[] = {
        [OS_LINUX] = "$GOENV|$XDG_CONFIG_HOME/go/env|~/.config/go/env",
        [OS_MACOS] = "$GOENV|~/Library/Application Support/go/env",
        [OS_WINDOWS] = "$GOENV|$APPDATA/go/env",
    };
    Str value = environment_get(&host->environment, name);
    return value.length ? value
                        : setting_in_file(arena, place_expand(arena, host, files[host->os]), name);
}

Remedy go_set(const ToolchainFacts *facts, const char *name, const char *value)
{
    if (environment_get(&facts->check->host->environment, name).length)
        return remedy_set(STAGE_OBSTACLES, str_from(name), str_from(value));
    return remedy_run(STAGE_RUNTIMES,
                      str_format(facts->check->arena, "go env -w %s=%s", name, value));
}

/* Whether GOTOOLCHAIN lets the `go` at this path download the version that a module asks for. */
static bool switches_toolchains(Arena *arena, const Host *host, Str go)
{
    Str setting = go_setting(arena, host, "GOTOOLCHAIN");
    Str root = path_parent(path_parent(file_real_path(arena, go)));
    if (!setting.length)
        setting = setting_in_file(arena, path_join(arena, root, STR("go.env")), "GOTOOLCHAIN");
    if (setting.length)
        return str_ends_with(setting, "auto");
    /* Behind a wrapper we cannot see the installation, and Go's releases do switch. */
    return !file_is_regular(arena, path_join(arena, root, STR("VERSION")));
}

static InstallList downloaded_toolchains(Arena *arena, const Host *host)
{
    Str cache = path_from_native(arena, go_setting(arena, host, "GOMODCACHE"));
    if (!cache.length)
        cache = place_expand(arena, host, "$GOPATH/pkg/mod|~/go/pkg/mod");
    Str folder = path_join(arena, cache, STR("golang.org"));
    FolderEntryList entries = {0};
    if (path_is_absolute(folder))
        folder_list(arena, folder, &entries, NULL);

    InstallList installs = {0};
    Str program = host->os == OS_WINDOWS ? STR("bin/go.exe") : STR("bin/go");
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_starts_with(entry->name, "toolchain@"))
            LIST_PUSH(arena, &installs,
                      (Install){.program = path_join(arena, path_join(arena, folder, entry->name),
                                                     program)});
    return installs;
}

static void inspect(ToolchainFacts *facts, Subject *subject)
{
    const CheckContext *check = facts->check;
    GoDetails *details = ARENA_NEW(check->arena, GoDetails);
    details->switches = subject->inspection && switches_toolchains(check->arena, check->host,
                                                                   subject->inspection->program);
    subject->details = details;
}

static bool can_switch(const Subject *subject)
{
    Release release;
    return subject->inspection && release_parse(subject->inspection->answer->version, &release) &&
           release.parts[1] >= FIRST_SWITCHING_GO_MINOR;
}

/* GOTOOLCHAIN=go1.22.0 runs that release, whichever is installed. */
void go_follow_toolchain_setting(ToolchainFacts *facts)
{
    FOR_EACH (const SubjectPointer, item, facts->subjects) {
        Subject *subject = *item;
        if (subject->quirks != go_quirks || !can_switch(subject))
            continue;
        Str name = go_setting(facts->check->arena, facts->check->host, "GOTOOLCHAIN");
        str_cut(name, "+", &name, NULL);
        if (str_starts_with(name, "go1"))
            subject->delegate = (Delegate){STR("GOTOOLCHAIN"), probe_find_version(name, NULL)};
    }
}

static bool switches(const Subject *subject)
{
    const GoDetails *details = subject->details;
    return details->switches;
}

/* Go's own archives are unpacked here, and leave PATH to the user. */
static void add_unpacked_gos(ToolchainFacts *facts, Subject *subject)
{
    Arena *arena = facts->check->arena;
    StrList homes = {0};
    LIST_PUSH(arena, &homes, STR("/usr/local/go"));
    Str downloads = place_expand(arena, facts->check->host, "~/sdk");
    FolderEntryList entries = {0};
    folder_list(arena, downloads, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_starts_with(entry->name, "go1."))
            LIST_PUSH(arena, &homes, path_join(arena, downloads, entry->name));
    FOR_EACH (const Str, home, homes) {
        Str program = path_join(arena, *home, STR("bin/go"));
        if (file_is_executable(arena, program))
            subject_add_candidate(facts, subject, (Install){.program = program}, NULL);
    }
}

static void find_installs(ToolchainFacts *facts, Subject *subject)
{
    add_unpacked_gos(facts, subject);
    if (!switches(subject))
        return;
    InstallList installs = downloaded_toolchains(facts->check->arena, facts->check->host);
    FOR_EACH (const Install, install, installs)
        subject_add_candidate(facts, subject, *install, "the go command");
}

/* A go that does not switch ignores the toolchain line. */
static Status judge_demand(Arena *arena, const Subject *subject, const Demand *demand, Str version,
                           Status usual)
{
    (void)arena, (void)version;
    return demand->need->origin == ORIGIN_TOOLCHAIN && !switches(subject) ? STATUS_PASS : usual;
}

static bool supply_go(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                      Finding *finding)
{
    const CheckContext *check = facts->check;
    if (!unmet || unmet->need->constraint.dialect != DIALECT_GO || !can_switch(subject))
        return false;

    Remedy download = remedy_run_in(STAGE_RUNTIMES, unmet->need->folder, STR("go version"));
    if (switches(subject)) {
        supply_soften(facts, finding, "go will download it on first use", download);
        return true;
    }
    Target target = target_for(facts, subject, unmet);
    if (!subject->delegate.name.length && target_candidate(check->arena, subject, &target, false))
        return false;
    LIST_PUSH(check->arena, &finding->fix, go_set(facts, "GOTOOLCHAIN", "auto"));
    LIST_PUSH(check->arena, &finding->fix, download);
    LIST_PUSH(check->arena, &finding->hints,
              STR("GOTOOLCHAIN keeps go from downloading the version that a module asks for."));
    return true;
}

const Quirks go_quirks[] = {
    {"go", .read_metadata = read_metadata, .inspect = inspect, .investigate = find_installs,
     .judge_demand = judge_demand, .supply = supply_go},
    {0},
};
