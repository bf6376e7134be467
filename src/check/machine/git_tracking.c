#include "check/machine/git_tracking.h"

#include "programs/probe.h"

/* The repository's own configuration can name a file-system monitor, which is any program, and
 * a remote that missing objects are fetched from. The command line overrides it. */
static const char guards[] = "-c core.fsmonitor= -c core.untrackedCache=false "
                             "-c protocol.allow=never --no-optional-locks --literal-pathspecs";

static StrList arguments_for(Arena *arena, Str work_tree, const char *command, StrList operands)
{
    StrList arguments = {0};
    LIST_PUSH(arena, &arguments, STR("-C"));
    LIST_PUSH(arena, &arguments, work_tree);
    for (Str rest = str_format(arena, "%s %s", guards, command), word; str_next_word(&rest, &word);)
        LIST_PUSH(arena, &arguments, word);
    FOR_EACH (const Str, operand, operands)
        LIST_PUSH(arena, &arguments, *operand);
    return arguments;
}

/* Inside a git hook, GIT_DIR and its like describe some other repository. */
Environment git_environment(Arena *arena, const Host *host, Locator *locator)
{
    Host outside_hook = *host;
    outside_hook.environment.entries = (StrList){0};
    FOR_EACH (const Str, entry, host->environment.entries)
        if (!str_starts_with(*entry, "GIT_") || str_starts_with(*entry, "GIT_CONFIG_"))
            LIST_PUSH(arena, &outside_hook.environment.entries, *entry);
    Environment environment = probe_environment(arena, &outside_hook, locator);
    environment_set(arena, &environment, "GIT_ALLOW_PROTOCOL", STR("none"));
    environment_set(arena, &environment, "GIT_NO_LAZY_FETCH", STR("1"));
    return environment;
}

const Process *git_tracking_start(Arena *arena, const Host *host, Locator *locator,
                                  ProcessPool *pool, Str work_tree, StrList paths,
                                  void (*on_finish)(const Process *, void *), void *context)
{
    Str git = locate_program(locator, STR("git"));
    if (!git.length)
        return NULL;
    Environment *environment = ARENA_NEW(arena, Environment);
    *environment = git_environment(arena, host, locator);
    ProcessRequest request = {.label = STR("git ls-files"),
                              .program = git,
                              .environment = environment,
                              .timeout_ms = PROBE_TIMEOUT_MS,
                              .on_finish = on_finish,
                              .context = context};
    request.arguments = arguments_for(
        arena, work_tree, "ls-files -z -t --cached --others --exclude-standard --", paths);
    return process_start(pool, request);
}

const UpstreamCopy *git_upstream_start(Arena *arena, ProcessPool *pool, const Process *tracking,
                                       Str work_tree, Str path)
{
    UpstreamCopy *copy = ARENA_NEW(arena, UpstreamCopy);
    ProcessRequest request = tracking->request;
    request.on_finish = NULL;
    Str blob = str_concat(arena, STR("HEAD:"), path);
    request.label = STR("git cat-file");
    request.arguments = arguments_for(arena, work_tree, "cat-file blob", (StrList){&blob, 1});
    copy->committed = process_start(pool, request);
    request.label = STR("git rev-list");
    request.arguments =
        arguments_for(arena, work_tree, "rev-list -1 HEAD --not --remotes --", (StrList){&path, 1});
    copy->unpushed = process_start(pool, request);
    return copy;
}

bool git_upstream_has(Arena *arena, const UpstreamCopy *copy, Str text)
{
    if (!copy || !process_succeeded(copy->committed) || !process_succeeded(copy->unpushed) ||
        copy->unpushed->output.length)
        return false;
    /* A checkout may have other line ends. */
    return str_equal(str_replace(arena, copy->committed->output, "\r", STR_EMPTY),
                     str_replace(arena, text, "\r", STR_EMPTY));
}

Tracking git_tracking_of(const Process *process, Str path)
{
    if (!process || !process_succeeded(process))
        return TRACKING_UNKNOWN;
    /* Each record is a tag, a space and a path. An ignored file has none. */
    Str record;
    for (Str rest = process->output; str_next_field(&rest, '\0', &record);)
        if (str_equal(str_skip(record, 2), path))
            return str_starts_with(record, "?") ? TRACKING_UNTRACKED : TRACKING_TRACKED;
    return TRACKING_IGNORED;
}

bool git_tracking_distrusts_owner(const Process *process)
{
    return process && str_contains(process->error_output, "safe.directory");
}
