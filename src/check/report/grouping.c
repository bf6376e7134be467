#include "check/report/grouping.h"

#include "base/buffer.h"
#include "base/map.h"

enum {
    USUAL_LEAST = 4,
    MOST_OWN_FIXES = 3, /* in one group */
};

/* When findings of one kind become a group. Problems of a kind without a row do so from
 * USUAL_LEAST on, and its passes never. */
typedef struct Folding {
    FindingKind kind;
    bool is_pass;
    size_t least;
    const char *plural;
    bool is_fixed_by_file;  /* a fix opens the file, so the first serves all that are in it */
    const char *if_warning; /* in place of `plural`, where a warning means doubt */
} Folding;

static const Folding foldings[] = {
    {FINDING_PROJECT_MALFORMED, false, USUAL_LEAST, "files are malformed"},
    {FINDING_PROJECT_UNREADABLE, false, USUAL_LEAST, "files cannot be read"},
    {FINDING_PROJECT_SKIPPED, false, USUAL_LEAST, "files were skipped"},
    {FINDING_PROJECT_SETTINGS, false, USUAL_LEAST, NULL, true},
    {FINDING_LIBRARY_MISSING, false, USUAL_LEAST, "libraries were not found",
     .if_warning = "libraries may be missing"},
    {FINDING_LIBRARY_VERSION, true, USUAL_LEAST, "libraries were found"},
    {FINDING_COMPOSE_FILE, false, USUAL_LEAST, "files that Compose needs are not there"},
    {FINDING_COMPOSE_VARIABLE, false, 2, "env vars that Compose needs have no value"},
    {FINDING_DEPS_MISSING, false, USUAL_LEAST, "folders of dependencies are not installed"},
    {FINDING_DEPS_INCOMPLETE, false, USUAL_LEAST, "folders lack some dependencies"},
    {FINDING_DEPS_INSTALLED, true, USUAL_LEAST, "folders have every direct dependency"},
    {FINDING_PORT_CONFLICT, false, USUAL_LEAST, "ports are in use"},
    {FINDING_PORT_CONFLICT, true, USUAL_LEAST, "ports are available to the project"},
    {FINDING_PORT_SERVICE, false, USUAL_LEAST, "ports have nothing listening"},
    {FINDING_ENV_MISSING, false, 2, "env vars are missing"},
    {FINDING_ENV_EMPTY, false, 2, "env vars are empty", true},
    {FINDING_ENV_PLACEHOLDER, false, 2, "env vars still hold a placeholder", true},
};

static const Folding absent_tools = {.least = USUAL_LEAST, .plural = "tools are not installed"};
static const Folding optional_tools = {.least = 1, .plural = "optional tools are not installed"};
static const Folding other_problems = {.least = USUAL_LEAST};
static const Folding unfolded = {.least = SIZE_MAX};

/* Where one finding goes. */
typedef struct Place {
    const Finding *finding;
    bool is_carried;
    FindingSelection carried;
    const Folding *folding;
    FindingSelection *peers; /* those that it could make a group with, itself too */
} Place;

/* An entry while it is filled. */
typedef struct Draft {
    Entry entry;
    Map remedies;
    Map hints;
} Draft;

/* Of problems there are only a few for each kind. */
typedef LIST(Draft *) DraftList;

bool grouping_is_absence(const Finding *finding)
{
    return (finding->kind == FINDING_MISSING || finding->kind == FINDING_WRAPPED) &&
           finding->status != STATUS_PASS && !finding->path.length;
}

static bool needs_only_packages(const Finding *finding)
{
    FOR_EACH (const Remedy, remedy, finding->fix)
        if (!remedy_is_system_package(remedy))
            return false;
    return finding->fix.count && !finding->alternative.length;
}

/* Equal for findings that one fix serves. One command installs any number of packages. */
static Str fix_key(Arena *arena, const Finding *finding)
{
    Buffer key = {.arena = arena};
    buffer_format(&key, "%d ", (int)finding->status);
    if (needs_only_packages(finding))
        return buffer_text(&key);
    FOR_EACH (const Remedy, remedy, finding->fix)
        buffer_add(&key, remedy_key(arena, remedy));
    buffer_add(&key, finding->alternative);
    return buffer_text(&key);
}

static bool is_optional_tool(const Finding *finding)
{
    return finding->is_optional && finding->status == STATUS_WARN && grouping_is_absence(finding);
}

/* Findings come worst first, so the first about a subject is its worst. One whose cause was
 * silenced, or is less serious, stands alone. */
static void attach_to_causes(Arena *arena, Place *places, size_t count)
{
    Map carriers = {0};
    for (Place *place = places; place < places + count; place++) {
        const Finding *finding = place->finding;
        void **slot = map_slot(arena, &carriers, finding->subject);
        if (!*slot && finding->status != STATUS_PASS && !finding->cause.length)
            *slot = place;
    }
    for (Place *place = places; place < places + count; place++) {
        const Finding *finding = place->finding;
        Place *carrier = finding->cause.length ? map_get(&carriers, finding->cause) : NULL;
        place->is_carried = carrier && finding->status != STATUS_PASS &&
                            finding->status <= carrier->finding->status &&
                            !is_optional_tool(finding) && !is_optional_tool(carrier->finding);
        if (place->is_carried)
            LIST_PUSH(arena, &carrier->carried, finding);
    }
}

static const Folding *folding_of(const Place *place)
{
    const Finding *finding = place->finding;
    bool is_pass = finding->status == STATUS_PASS;
    if (is_optional_tool(finding))
        return &optional_tools;
    if (place->carried.count)
        return &unfolded;
    if (grouping_is_absence(finding))
        return &absent_tools;
    for (const Folding *row = foldings; row < foldings + COUNT_OF(foldings); row++)
        if (row->kind == finding->kind && row->is_pass == is_pass)
            return row;
    return is_pass ? &unfolded : &other_problems;
}

static void find_peers(Arena *arena, Map *peers, Place *place)
{
    const Finding *finding = place->finding;
    place->folding = folding_of(place);
    bool is_tool = place->folding == &absent_tools || place->folding == &optional_tools;
    /* Those that one command installs are not mixed with those that each need their own. */
    bool is_packaged = place->folding != &optional_tools && needs_only_packages(finding);
    /* Each runtime's trouble deserves words of its own. */
    Str runtime =
        finding->is_about_runtime && !is_optional_tool(finding) ? finding->subject : STR_EMPTY;
    Str key =
        str_format(arena, "%p %d %d %d %.*s", (const void *)place->folding, (int)finding->status,
                   is_tool ? 0 : (int)finding->kind, is_packaged, STR_ARG(runtime));
    void **slot = map_slot(arena, peers, key);
    if (!*slot)
        *slot = ARENA_NEW(arena, FindingSelection);
    place->peers = *slot;
    LIST_PUSH(arena, place->peers, finding);
}

static FindingSelection essential_first(Arena *arena, FindingSelection findings)
{
    FindingSelection sorted = {0};
    for (int is_essential = true; is_essential >= false; is_essential--)
        FOR_EACH (const Finding *const, finding, findings)
            if ((*finding)->is_essential == is_essential)
                LIST_PUSH(arena, &sorted, *finding);
    return sorted;
}

/* Whether it has a step that would take a line of its own. */
static bool lengthens_fix(Arena *arena, const Draft *draft, const Finding *finding)
{
    FOR_EACH (const Remedy, remedy, finding->fix)
        if (!remedy_is_system_package(remedy) &&
            !map_get(&draft->remedies, remedy_key(arena, remedy)))
            return true;
    return false;
}

/* An alternative is about the steps before it, so steps with another one are kept apart. */
static Advice *advice_for(Arena *arena, Entry *entry, Str alternative)
{
    FOR_EACH (Advice, advice, entry->advice)
        if (str_equal(advice->alternative, alternative))
            return advice;
    LIST_PUSH(arena, &entry->advice, (Advice){.alternative = alternative});
    return &entry->advice.items[entry->advice.count - 1];
}

static void take_advice(Arena *arena, Draft *draft, const Finding *finding)
{
    FOR_EACH (const Remedy, remedy, finding->fix) {
        if (!map_add(arena, &draft->remedies, remedy_key(arena, remedy)))
            continue;
        Advice *advice = advice_for(arena, &draft->entry, finding->alternative);
        LIST_PUSH(arena, &advice->fix, *remedy);
    }
    FOR_EACH (const Str, hint, finding->hints)
        if (map_add(arena, &draft->hints, *hint))
            LIST_PUSH(arena, &draft->entry.hints, *hint);
}

static void add_group(Arena *arena, Draft *draft, Group group, bool is_fixed_by_file)
{
    LIST_PUSH(arena, &draft->entry.groups, group);
    Map files = {0};
    size_t own_fixes = 0;
    FOR_EACH (const Finding *const, member, group.members) {
        Str file = (*member)->source.file;
        if (is_fixed_by_file && file.length && !map_add(arena, &files, file))
            continue;
        if (lengthens_fix(arena, draft, *member) && ++own_fixes > MOST_OWN_FIXES)
            draft->entry.unadvised++;
        else
            take_advice(arena, draft, *member);
    }
    FOR_EACH (const Finding *const, finding, group.carried)
        take_advice(arena, draft, *finding);
}

/* The key of the fix that all its members have, or empty. */
static Str shared_fix_key(Arena *arena, FindingSelection members)
{
    const Finding *first = members.items[0];
    if (!first->fix.count || is_optional_tool(first))
        return STR_EMPTY;
    Str key = fix_key(arena, first);
    for (size_t i = 1; i < members.count; i++)
        if (!str_equal(key, fix_key(arena, members.items[i])))
            return STR_EMPTY;
    return key;
}

/* The earlier entry whose fix has every step of this one's: Python's may install uv on its way. */
static Draft *covering_draft(Arena *arena, DraftList drafts, const Finding *finding)
{
    if (needs_only_packages(finding) || finding->alternative.length)
        return NULL;
    FOR_EACH (Draft *const, draft, drafts) {
        bool covers = (*draft)->entry.status == finding->status && !(*draft)->entry.is_optional;
        FOR_EACH (const Remedy, remedy, finding->fix)
            covers = covers && map_get(&(*draft)->remedies, remedy_key(arena, remedy));
        if (covers)
            return *draft;
    }
    return NULL;
}

static Group single(Arena *arena, const Finding *finding)
{
    Group group = {0};
    LIST_PUSH(arena, &group.members, finding);
    return group;
}

EntryList grouping_by_cause(Arena *arena, FindingList findings)
{
    Place *places = ARENA_ARRAY(arena, Place, findings.count + 1);
    Place *end = places + findings.count;
    for (size_t i = 0; i < findings.count; i++)
        places[i].finding = &findings.items[i];
    attach_to_causes(arena, places, findings.count);
    Map peers = {0};
    for (Place *place = places; place < end; place++)
        if (!place->is_carried)
            find_peers(arena, &peers, place);

    DraftList drafts = {0};
    Map by_fix = {0};
    for (const Place *place = places; place < end; place++) {
        const Finding *finding = place->finding;
        bool is_folded = !place->is_carried && place->peers->count >= place->folding->least;
        if (place->is_carried || (is_folded && place->peers->items[0] != finding))
            continue;
        Group group = single(arena, finding);
        group.carried = place->carried;
        group.plural = place->folding->plural;
        if (finding->status == STATUS_WARN && place->folding->if_warning)
            group.plural = place->folding->if_warning;
        if (is_folded)
            group.members = essential_first(arena, *place->peers);

        Str key = shared_fix_key(arena, group.members);
        Draft *draft = key.length ? map_get(&by_fix, key) : NULL;
        if (!draft && key.length)
            draft = covering_draft(arena, drafts, finding);
        if (!draft) {
            draft = ARENA_NEW(arena, Draft);
            draft->entry = (Entry){finding->status, is_optional_tool(finding)};
            *map_slot(arena, &by_fix, key) = draft;
            LIST_PUSH(arena, &drafts, draft);
        }
        add_group(arena, draft, group, place->folding->is_fixed_by_file);
    }

    EntryList entries = {0};
    FOR_EACH (Draft *const, draft, drafts)
        LIST_PUSH(arena, &entries, (*draft)->entry);
    return entries;
}

EntryList grouping_by_finding(Arena *arena, FindingList findings)
{
    EntryList entries = {0};
    FOR_EACH (const Finding, finding, findings) {
        Entry entry = {.status = finding->status, .hints = finding->hints};
        LIST_PUSH(arena, &entry.groups, single(arena, finding));
        if (finding->fix.count)
            LIST_PUSH(arena, &entry.advice, (Advice){finding->fix, finding->alternative});
        LIST_PUSH(arena, &entries, entry);
    }
    return entries;
}
