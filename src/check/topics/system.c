#include "check/topics/system.h"

#include "check/machine/watch_limit.h"
#include "platform/file.h"
#include "platform/path.h"
#include "programs/places.h"

#include <inttypes.h>

enum {
    MEGABYTE = 1024 * 1024,
    GIGABYTE = 1024 * MEGABYTE,
    DISK_WARN_BELOW = GIGABYTE,
    DISK_BLOCK_BELOW = 500 * MEGABYTE,
    WATCHERS = 2, /* an editor and a development server each watch every folder */
    USUAL_RAISED_WATCH_LIMIT = 524288,
};

struct SystemFacts {
    bool knows_free_space;
    uint64_t free_space;
    Error disk_error;
    WatchLimit watch_limit;
};

SystemFacts *system_gather(const CheckContext *check)
{
    SystemFacts *facts = ARENA_NEW(check->arena, SystemFacts);
    facts->knows_free_space =
        disk_free_space(check->arena, check->project->root, &facts->free_space, &facts->disk_error);
    if (check->host->os == OS_LINUX)
        facts->watch_limit = watch_limit_read(check->arena);
    return facts;
}

/* Rounds down, so that a size below a threshold never reads as the threshold. */
static Str describe_size(Arena *arena, uint64_t bytes)
{
    uint64_t megabytes = bytes / MEGABYTE;
    if (bytes < GIGABYTE)
        return str_format(arena, "%" PRIu64 " MB", megabytes);
    uint64_t tenths = megabytes * 10 / (GIGABYTE / MEGABYTE);
    return str_format(arena, "%" PRIu64 ".%" PRIu64 " GB", tenths / 10, tenths % 10);
}

static Finding unknown_disk(const CheckContext *check, const SystemFacts *facts)
{
    Arena *arena = check->arena;
    Finding finding = {.kind = FINDING_SYSTEM_DISK, .status = STATUS_WARN, .subject = STR("disk")};
    finding.message = str_format(arena, "Could not determine the free disk space: %.*s",
                                 STR_ARG(facts->disk_error.cause));
    LIST_PUSH(arena, &finding.fix,
              remedy_run(STAGE_ADVICE, check->host->os == OS_WINDOWS
                                           ? STR("Get-PSDrive -PSProvider FileSystem")
                                           : str_concat(arena, STR("df -h "),
                                                        check_quote_file(check, STR_EMPTY))));
    LIST_PUSH(arena, &finding.hints, STR("Make sure that at least 1 GB is free."));
    return finding;
}

static Finding judge_disk(const CheckContext *check, const SystemFacts *facts)
{
    Arena *arena = check->arena;
    if (!facts->knows_free_space)
        return unknown_disk(check, facts);

    Str size = describe_size(arena, facts->free_space);
    Finding finding = {.kind = FINDING_SYSTEM_DISK,
                       .subject = STR("disk"),
                       .required = STR("1 GB"),
                       .found = size};
    if (facts->free_space >= DISK_WARN_BELOW) {
        finding.message = str_format(arena, "%.*s of disk space free", STR_ARG(size));
        return finding;
    }
    finding.status = facts->free_space < DISK_BLOCK_BELOW ? STATUS_BLOCK : STATUS_WARN;
    finding.message = str_format(arena, "Only %.*s of disk space free (under %s)", STR_ARG(size),
                                 finding.status == STATUS_BLOCK ? "500 MB" : "1 GB");
    Str root = check_quote_file(check, STR_EMPTY);
    LIST_PUSH(
        arena, &finding.fix,
        remedy_run(STAGE_PERSON,
                   check->host->os == OS_WINDOWS
                       ? STR("cleanmgr")
                       : str_format(arena, "du -xh -d 2 %.*s ~ 2>/dev/null | sort -h | tail -n 20",
                                    STR_ARG(root))));
    LIST_PUSH(arena, &finding.hints,
              STR("That shows what takes the most room. Delete what you can spare; package "
                  "caches, build output and unused Docker images come back on demand."));
    return finding;
}

static Finding judge_watches(const CheckContext *check, WatchLimit limit)
{
    Arena *arena = check->arena;
    size_t folders = check->project->folder_count;
    uint64_t wanted = (uint64_t)folders * WATCHERS;
    Finding finding = {.kind = FINDING_SYSTEM_INOTIFY,
                       .subject = STR("inotify"),
                       .required = str_format(arena, "%" PRIu64, wanted),
                       .found = str_format(arena, "%" PRIu64, limit.watches)};
    finding.status = limit.watches < wanted ? STATUS_WARN : STATUS_PASS;
    finding.message =
        str_format(arena, "inotify watch limit %" PRIu64 " is %s for %zu folder%s", limit.watches,
                   finding.status ? "too low" : "enough", folders, folders == 1 ? "" : "s");
    if (finding.status == STATUS_PASS)
        return finding;

    uint64_t raised = USUAL_RAISED_WATCH_LIMIT;
    while (raised < wanted)
        raised *= 2;
    Str setting = str_format(arena, "%s=%" PRIu64, limit.setting, raised);
    LIST_PUSH(
        arena, &finding.fix,
        remedy_run_as_administrator(STAGE_ADVICE, str_concat(arena, STR("sysctl -w "), setting)));
    LIST_PUSH(arena, &finding.hints,
              str_format(arena,
                         "An editor and a development server each watch every folder. To keep the "
                         "limit after a restart, put %.*s in /etc/sysctl.d/90-inotify.conf.",
                         STR_ARG(setting)));
    return finding;
}

static Finding judge_wsl(const CheckContext *check)
{
    Arena *arena = check->arena;
    const Project *project = check->project;
    Finding finding = {.kind = FINDING_SYSTEM_WSL, .subject = STR("wsl")};
    if (!project->is_found || !places_is_on_windows_drive(check->host, project->root)) {
        finding.message = STR("Running under WSL");
        return finding;
    }
    finding.status = STATUS_WARN;
    finding.message = STR("The project is on a Windows drive, where WSL reads files slowly and "
                          "file watchers miss changes made from Windows");
    finding.path = project->root;
    Str tree = project->git_root.length ? project->git_root : project->root;
    Str copy = quote_word(arena, SHELL_POSIX, path_name(tree));
    Str original = quote_word(arena, SHELL_POSIX, tree);
    LIST_PUSH(
        arena, &finding.fix,
        remedy_run(STAGE_ADVICE, str_format(arena, "mkdir ~/%.*s && cp -a %.*s/. ~/%.*s",
                                            STR_ARG(copy), STR_ARG(original), STR_ARG(copy))));
    LIST_PUSH(arena, &finding.hints,
              STR("Then work in that copy. Windows programs reach it under \\\\wsl.localhost."));
    return finding;
}

void system_judge(const CheckContext *check, const SystemFacts *facts, FindingList *findings)
{
    LIST_PUSH(check->arena, findings, judge_disk(check, facts));
    if (facts->watch_limit.setting && check->project->folder_count)
        LIST_PUSH(check->arena, findings, judge_watches(check, facts->watch_limit));
    if (check->host->is_wsl)
        LIST_PUSH(check->arena, findings, judge_wsl(check));
}
