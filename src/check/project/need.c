#include "check/project/need.h"

#include "base/ascii.h"
#include "base/map.h"
#include "catalog/runtimes.h"

const NeedKindRow need_kinds[NEED_KIND_COUNT] = {
    [NEED_RUNTIME] = {"runtime", .has_role = true},
    [NEED_TOOL] = {"tool", .has_role = true},
    [NEED_EXTENSION] = {"tool", .has_role = true}, /* the name that it was released under */
    [NEED_COMPONENT] = {"component"},
    [NEED_LIBRARY] = {"library"},
    [NEED_PORT] = {"port", .has_port = true},
    [NEED_SERVICE] = {"service", .has_port = true},
    [NEED_ENV] = {"env"},
};

Need need_presence(Str subject, Origin origin, Source source)
{
    return (Need){.kind = runtime_named(subject) ? NEED_RUNTIME : NEED_TOOL,
                  .subject = subject,
                  .origin = origin,
                  .source = source};
}

Need need_range(Str subject, Origin origin, Source source, Dialect dialect, Str text)
{
    Need need = need_presence(subject, origin, source);
    if (str_trim(text).length) {
        need.role = ROLE_RANGE;
        need.constraint = (Constraint){dialect, text};
    }
    return need;
}

Need need_pin(Str subject, Origin origin, Source source, Str text)
{
    Need need = need_presence(subject, origin, source);
    need.role = ROLE_PIN;
    need.constraint.text = text;
    return need;
}

Need need_library(Str name, LibrarySpelling spelling, Origin origin, Source source)
{
    return (Need){.kind = NEED_LIBRARY,
                  .subject = name,
                  .origin = origin,
                  .source = source,
                  .library = {spelling}};
}

bool need_can_wait(const Need *need)
{
    bool may_be_required = need->origin == ORIGIN_BUILD_FILE || need->origin == ORIGIN_DEPENDENCY ||
                           need->origin == ORIGIN_IMPLIED || need->origin == ORIGIN_WRAPPED;
    return need->is_optional && need->origin != ORIGIN_HINT &&
           (need->is_dispensable || !may_be_required);
}

bool need_holds_on(const Need *need, Os os)
{
    static const char *const names[] = {
        [OS_LINUX] = "linux", [OS_MACOS] = "macos", [OS_WINDOWS] = "windows"};
    return !need->systems || str_is_one_of(str_from(names[os]), need->systems);
}

bool need_is_program_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '-' || byte == '.' || byte == '+';
}

bool need_is_program_name(Str name)
{
    bool starts_well = ascii_is_identifier(str_at(name, 0));
    str_take_while(&name, need_is_program_byte);
    return starts_well && !name.length;
}

/* Lockfiles stay apart by file, since it takes all of them to see that they disagree. */
static Str identity(Arena *arena, const Need *need)
{
    Str file = need->origin == ORIGIN_LOCKFILE ? need->source.file : STR_EMPTY;
    int origin = need->role == ROLE_PRESENCE ? 0 : (int)need->origin;
    if (need->role == ROLE_PREFERENCE && need->origin == ORIGIN_BUILD_FILE)
        file = str_format(arena, "%p", need->details); /* which holds all that it asks for */
    if (need->kind == NEED_LIBRARY)
        origin = 2 * (int)need->library.spelling + need->library.is_only_loaded;
    return str_format(arena, "%d %d %d %s %d %.*s\n%.*s\n%.*s", (int)need->kind, (int)need->role,
                      origin, need->pinned_for ? need->pinned_for->name : "",
                      (int)need->constraint.dialect, STR_ARG(need->subject),
                      STR_ARG(need->constraint.text), STR_ARG(file));
}

static bool says_more_than_presence(const Need *need)
{
    if (need->origin == ORIGIN_DEPENDENCY || need->origin == ORIGIN_IMPLIED)
        return false;
    return need->role == ROLE_RANGE || need->role == ROLE_PIN || need->origin == ORIGIN_LOCKFILE;
}

/* Keeps the first need under `key`, unless it is optional and this one is not. */
static void keep_strictest(Arena *arena, Map *kept, Str key, Need *need)
{
    void **slot = map_slot(arena, kept, key);
    const Need *earlier = *slot;
    if (!earlier || (earlier->is_optional && !need->is_optional))
        *slot = need;
}

NeedList needs_without_repeats(Arena *arena, NeedList needs)
{
    Map by_identity = {0};
    Map by_subject = {0};
    FOR_EACH (Need, need, needs) {
        keep_strictest(arena, &by_identity, identity(arena, need), need);
        if (need_kinds[need->kind].has_role && says_more_than_presence(need))
            keep_strictest(arena, &by_subject, need->subject, need);
    }

    NeedList kept = {0};
    FOR_EACH (const Need, need, needs) {
        const Need *fuller =
            need_kinds[need->kind].has_role ? map_get(&by_subject, need->subject) : NULL;
        bool is_implied = need->role == ROLE_PRESENCE && !says_more_than_presence(need) && fuller &&
                          (!fuller->is_optional || need->is_optional);
        if (!is_implied && map_get(&by_identity, identity(arena, need)) == need)
            LIST_PUSH(arena, &kept, *need);
    }
    return kept;
}
