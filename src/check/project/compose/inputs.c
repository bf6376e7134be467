#include "check/project/compose/compose.h"

#include "platform/path.h"

void compose_add_input(Arena *arena, Compose *compose, ComposeEntry entry, ComposeInput input)
{
    Str written = value_text(entry.value);
    Str text = env_scope_expand(arena, &entry.file->scope, written).text;
    Str host; /* of user@host:repository */
    bool is_remote = str_contains(text, "://") || str_starts_with(text, "github.com/") ||
                     (str_cut(text, ":", &host, NULL) && str_contains(host, "@"));
    if (!text.length || is_remote || str_starts_with(text, "~") ||
        compose->inputs.count == COMPOSE_ENTRY_LIMIT)
        return;
    input.path = path_absolute(arena, entry.file->folder, text);
    input.shown = compose->is_concealed || str_contains(written, "$") ? written : input.path;
    input.source = compose_source(compose, entry);
    LIST_PUSH(arena, &compose->inputs, input);
}

static void add_env_files(Arena *arena, Compose *compose, const ComposeService *service)
{
    FOR_EACH (const ComposeEntry, entry, service->lists[COMPOSE_ENV_FILES]) {
        const Value *required = value_get(entry->value, "required");
        const Value *path = value_get(entry->value, "path");
        if (!required || str_is(value_text(required), "true"))
            compose_add_input(arena, compose,
                              (ComposeEntry){entry->file, path ? path : entry->value},
                              (ComposeInput){"env file", .service = service, .is_env_file = true});
    }
}

/* Secrets and configs are defined at the top level, and looked for only when a service uses one. */
static void add_mounted(Arena *arena, Compose *compose, ComposeEntryList uses, const char *section,
                        ComposeInput input)
{
    FOR_EACH (const ComposeEntry, use, uses) {
        const Value *source = value_get(use->value, "source");
        Str name = value_text(source ? source : use->value);
        for (size_t index = compose->files.count; index-- > 0;) {
            const ComposeFile *file = compose->files.items[index];
            const Member *definition = value_member(value_get(file->document, section), name);
            if (!definition)
                continue;
            compose_add_input(arena, compose,
                              (ComposeEntry){file, value_get(definition->value, "file")}, input);
            break;
        }
    }
}

/* A service that also names an image is pulled if it can be, and only otherwise built. */
static void add_context(Arena *arena, Compose *compose, const ComposeService *service)
{
    ComposeEntry build = compose_field(service, "build");
    if (value_is(build.value, VALUE_OBJECT))
        build.value = value_get(build.value, "context");
    if (build.value)
        compose_add_input(arena, compose, build,
                          (ComposeInput){"build context", .service = service,
                                         .is_optional = compose_field(service, "image").value});
}

/* Compose fills in the whole file, whichever services will run. */
static void find_unset(Arena *arena, Compose *compose, ComposeEntry entry, int *budget)
{
    Str text = value_text(entry.value);
    if (str_contains(text, "${") && str_contains(text, "?") && (*budget)-- > 0) {
        Str name = env_scope_expand(arena, &entry.file->scope, text).insisted;
        if (name.length)
            LIST_PUSH(arena, &compose->unset,
                      (ComposeVariable){name, compose_source(compose, entry), &entry.file->scope});
    }
    MemberList members = value_members(entry.value);
    FOR_EACH (const Member, member, members)
        find_unset(arena, compose, (ComposeEntry){entry.file, member->value}, budget);
}

static bool has_unread_variables(const ComposeFile *file)
{
    FOR_EACH (const EnvFile, variables, file->scope.folder->files)
        if (!variables->is_read)
            return true;
    return false;
}

void compose_list_inputs(Arena *arena, Compose *compose)
{
    int budget = COMPOSE_ENTRY_LIMIT;
    for (size_t index = 0; index < compose->files.count; index++) {
        const ComposeFile *file = compose->files.items[index];
        if (!has_unread_variables(file))
            find_unset(arena, compose, (ComposeEntry){file, file->document}, &budget);
    }
    for (size_t index = 0; index < compose->services.count; index++) {
        const ComposeService *service = compose->services.items[index];
        if (service->role == COMPOSE_DISABLED)
            continue;
        add_env_files(arena, compose, service);
        add_mounted(arena, compose, service->lists[COMPOSE_SECRETS], "secrets",
                    (ComposeInput){"secret file", .service = service});
        add_mounted(arena, compose, service->lists[COMPOSE_CONFIGS], "configs",
                    (ComposeInput){"config file", .service = service});
        add_context(arena, compose, service);
    }
}
