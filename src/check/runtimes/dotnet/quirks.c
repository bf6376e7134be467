/* The SDKs that a `dotnet` on this machine holds, and which of them the project gets. */
#include "check/runtimes/dotnet/dotnet.h"

#include "base/ascii.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"
#include "programs/places.h"

/* The subject's details. */
typedef struct Sdks {
    StrList beside;
    StrList runtimes;
    const Process *listing; /* where there are none: Homebrew's and Nix's `dotnet` is a script */
} Sdks;

/* A folder without `file` is what an uninstaller left. */
static StrList versions_beside(Arena *arena, Str program, Str place, const char *file)
{
    Str folder = path_join(arena, path_parent(file_real_path(arena, program)), place);
    FolderEntryList entries = {0};
    if (path_is_absolute(folder))
        folder_list(arena, folder, &entries, NULL);
    StrList versions = {0};
    FOR_EACH (const FolderEntry, entry, entries)
        if (ascii_is_digit(str_at(entry->name, 0)) &&
            metadata_has_files(arena, path_join(arena, folder, entry->name), file))
            LIST_PUSH(arena, &versions, entry->name);
    return versions;
}

static StrList sdks_beside(Arena *arena, Str program)
{
    return versions_beside(arena, program, STR("sdk"), "dotnet.dll");
}

static void read_metadata(const ProgramFile *program, Metadata *metadata)
{
    StrList sdks =
        metadata_is_native(program) ? sdks_beside(program->arena, program->path) : (StrList){0};
    FOR_EACH (const Str, sdk, sdks)
        if (dotnet_is_newer(program->arena, *sdk, metadata->version))
            metadata->version = *sdk;
}

/* The version is filled in once the SDKs are known. */
static void choose(const CheckContext *check, Subject *subject)
{
    const Need *global_json = dotnet_global_json_for(check->project, subject->folder);
    if (global_json)
        subject->delegate.name = global_json->source.file;
}

static void list_sdks(ToolchainFacts *facts, Subject *subject)
{
    Sdks *sdks = ARENA_NEW(facts->check->arena, Sdks);
    subject->details = sdks;
    Str program = subject->inspection ? subject->inspection->program : STR_EMPTY;
    if (!program.length || subject->inspection->answer->health == HEALTH_NOT_RUN)
        return;
    sdks->beside = sdks_beside(facts->check->arena, program);
    sdks->runtimes = versions_beside(facts->check->arena, program,
                                     STR("shared/Microsoft.NETCore.App"), "System.Runtime.dll");
    if (!sdks->beside.count)
        sdks->listing =
            inventory_start(facts->inventory, inventory_request(facts->inventory, subject->name,
                                                                program, "--list-sdks"));
}

StrList dotnet_runtimes_of(const Subject *subject)
{
    const Sdks *sdks = subject->details;
    return sdks ? sdks->runtimes : (StrList){0};
}

/* Each line of the listing is "8.0.408 [/usr/lib/dotnet/sdk]". */
static StrList sdks_of(Arena *arena, const Subject *subject)
{
    const Sdks *sdks = subject->details;
    StrList versions = sdks->beside;
    Str listing =
        sdks->listing && process_succeeded(sdks->listing) ? sdks->listing->output : STR_EMPTY;
    for (Str line; str_next_line(&listing, &line);)
        if (ascii_is_digit(str_at(line, 0)))
            LIST_PUSH(arena, &versions, probe_find_version(line, NULL));
    return versions;
}

/* Where global.json picks none, or the newest, the copy is judged by its own version. */
void dotnet_pick_sdks(ToolchainFacts *facts)
{
    const CheckContext *check = facts->check;
    FOR_EACH (const SubjectPointer, item, facts->subjects) {
        Subject *subject = *item;
        if (subject->quirks != dotnet_quirks || !subject->delegate.name.length ||
            subject->delegate.version.length)
            continue;
        const Need *global_json =
            dotnet_global_json_for(check->project, path_parent(subject->delegate.name));
        Str sdk = dotnet_pick_sdk(check->arena, global_json, sdks_of(check->arena, subject));
        if (sdk.length && !str_equal(sdk, subject->inspection->answer->version))
            subject->delegate.version = sdk;
        else
            subject->delegate = (Delegate){0};
    }
}

/* Its installers leave PATH to the user. */
static void find_installs(ToolchainFacts *facts, Subject *subject)
{
    static const char *const homes[] = {
        "$DOTNET_ROOT",
        "~/.dotnet",
        "/usr/share/dotnet",
        "/usr/lib/dotnet",
        "/usr/local/share/dotnet",
        "$ProgramFiles/dotnet",
    };
    const CheckContext *check = facts->check;
    Str name = check->host->os == OS_WINDOWS ? STR("dotnet.exe") : STR("dotnet");
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        Str program =
            path_join(check->arena, place_expand(check->arena, check->host, homes[i]), name);
        if (path_is_absolute(program) && file_is_executable(check->arena, program))
            subject_add_candidate(facts, subject, (Install){.program = program}, NULL);
    }
    const Need *global_json = dotnet_global_json_for(check->project, subject->folder);
    FOR_EACH (Candidate, candidate, subject->candidates) {
        StrList sdks = sdks_beside(check->arena, candidate->install.program);
        if (!global_json || !sdks.count || candidate->answer->health != HEALTH_WORKING)
            continue;
        Answer *answer = ARENA_NEW(check->arena, Answer);
        *answer = (Answer){HEALTH_WORKING, dotnet_pick_sdk(check->arena, global_json, sdks)};
        candidate->answer = answer;
    }
}

/* A preview builds for its own framework, unless global.json forbids previews. */
static Status judge_demand(Arena *arena, const Subject *subject, const Demand *demand, Str version,
                           Status usual)
{
    const Need *need = demand->need;

    if (!str_cut(version, "-", &version, NULL) || need->role != ROLE_RANGE)
        return usual;
    if (need->details)
        return dotnet_allows_previews(need) ? usual : STATUS_BLOCK;
    return version_meets(arena, subject, need->constraint, version) ? STATUS_PASS : usual;
}

/* No SDK that could be installed helps where global.json passes over one that would do. */
static bool blame_global_json(const ToolchainFacts *facts, const Subject *subject,
                              const Demand *unmet, Finding *finding)
{
    const CheckContext *check = facts->check;
    const Need *request = dotnet_global_json_for(check->project, subject->folder);
    if (!unmet || !subject->delegate.name.length || !request ||
        !version_meets(check->arena, subject, demand_constraint(check->arena, unmet),
                       subject->inspection->answer->version))
        return false;
    LIST_PUSH(check->arena, &finding->fix,
              check_edit(check, STAGE_PERSON, request->source.file, request->source.line));
    finding->alternative = str_concat(check->arena, STR("and ask for the installed "),
                                      subject->inspection->answer->version);
    return true;
}

static bool explain(const ToolchainFacts *facts, const Subject *subject, const Demand *unmet,
                    Finding *finding)
{
    Arena *arena = facts->check->arena;
    const Sdks *sdks = subject->details;
    if (finding->kind == FINDING_BROKEN && sdks->listing && process_succeeded(sdks->listing) &&
        !sdks_of(arena, subject).count)
        finding->message = str_format(
            arena, ".NET is installed without an SDK: %.*s can run programs but not build them",
            STR_ARG(finding->path));
    return blame_global_json(facts, subject, unmet, finding);
}

const Quirks dotnet_quirks[] = {
    {"dotnet", .read_metadata = read_metadata, .choose = choose, .inspect = list_sdks,
     .investigate = find_installs, .judge_demand = judge_demand, .supply = explain},
    {0},
};
