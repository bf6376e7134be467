#include "check/topics/libraries.h"

#include "check/project/settings.h"
#include "check/remedies/fix_library.h"
#include "check/topics/toolchain/gather.h"
#include "check/topics/toolchain/shortfall.h"
#include "version/release.h"

/* From best to worst. */
typedef enum Standing {
    STANDING_FOUND,
    STANDING_ASIDE, /* installed, but where the build may not look */
    STANDING_UNSUITABLE,
    STANDING_MISSING,
} Standing;

/* What became of one library. Where several needs ask for it, this is the one that fared worst. */
typedef struct Outcome {
    Need need; /* its subject is the alternative that fared best */
    Str name;  /* the catalog's, or else the subject */
    LibraryCopy copy;
    Standing standing;
    Status status;
} Outcome;

typedef LIST(Outcome) OutcomeList;

struct LibraryFacts {
    OutcomeList outcomes;
    const Installers *installers; /* looked for only when something is wrong */
};

/* Whether this system has it without any package, or builds here do without it. */
static bool is_given(const CheckContext *check, const Need *need, Str name)
{
    const Library *row = library_find(name, need->library.spelling);
    Os os = check->host->os;
    if (!row)
        return library_is_standard(name, need->library.spelling);
    return (row->is_linux_only && os != OS_LINUX) || (row->is_in_sdk && os == OS_MACOS);
}

static bool is_asked_for(const CheckContext *check, const Need *need)
{
    if (need->kind != NEED_LIBRARY || is_given(check, need, need->subject))
        return false;
    FOR_EACH (const Str, other, need->alternatives)
        if (is_given(check, need, *other))
            return false;
    return true;
}

void libraries_imply(const CheckContext *check, ToolchainFacts *toolchain, Project *project)
{
    Need wanted = {0};
    FOR_EACH (const Need, need, project->needs) {
        if (need->kind == NEED_TOOL && str_is(need->subject, "pkg-config") && !need->is_optional)
            return;
        if (!is_asked_for(check, need) || need->library.spelling != LIBRARY_BY_PKG_CONFIG ||
            need_can_wait(need) ||
            (wanted.subject.length && wanted.is_optional <= need->is_optional))
            continue;
        wanted = need_presence(STR("pkg-config"), ORIGIN_BUILD_FILE, need->source);
        wanted.is_optional = need->is_optional;
    }
    if (!wanted.subject.length || environment_get(&check->host->environment, "PKG_CONFIG").length)
        return;
    wanted.is_optional |= check->host->os == OS_WINDOWS;
    LIST_PUSH(check->arena, &project->needs, wanted);
    toolchain_gather_more(toolchain);
}

/* A library's version may have any number of parts, and letters after them: 1.1.1w. */
static bool is_unsuitable(Arena *arena, Constraint constraint, Str version)
{
    Release release;
    return constraint.text.length && release_parse(version, &release) &&
           match_printed_version(arena, constraint, version) == MATCH_NO;
}

/* Whether the build surely looks for it as we did. A name outside the catalog may be one of the
 * project's own, or one that a Find module knows more about, unless CI installs a package of it. */
static bool is_certain(const CheckContext *check, const Outcome *outcome)
{
    const Need *need = &outcome->need;
    LibrarySpelling spelling = need->library.spelling;
    if (need->is_optional || check->host->os == OS_WINDOWS || outcome->standing == STANDING_ASIDE)
        return false;
    /* FindFreetype and FindJPEG, for two, count otherwise than the .pc files. */
    if (outcome->standing == STANDING_UNSUITABLE)
        return spelling != LIBRARY_BY_CMAKE || !str_ends_with(outcome->copy.path, ".pc");
    return spelling == LIBRARY_BY_PKG_CONFIG || need->library.is_exact ||
           need->origin == ORIGIN_SETTINGS || library_find(need->subject, spelling) ||
           fix_library_evidence(check, need).length;
}

static Outcome look_for(const CheckContext *check, LibraryPlaces *places, const Need *need,
                        Str name)
{
    Outcome outcome = {*need, name, library_search(places, name, need->library)};
    outcome.need.subject = name;
    if (outcome.copy.lacking.length) {
        outcome.need.subject = outcome.copy.lacking;
        outcome.need.reason = name;
        outcome.need.constraint = (Constraint){0};
        outcome.need.alternatives = (StrList){0};
        outcome.copy = (LibraryCopy){0};
    }
    const Library *row = library_find(outcome.need.subject, need->library.spelling);
    outcome.name = row ? str_from(row->name) : outcome.need.subject;

    if (!outcome.copy.path.length)
        outcome.standing = STANDING_MISSING;
    else if (is_unsuitable(check->arena, need->constraint, outcome.copy.version))
        outcome.standing = STANDING_UNSUITABLE;
    else if (outcome.copy.prefix.length)
        outcome.standing = STANDING_ASIDE;
    if (outcome.standing != STANDING_FOUND)
        outcome.status = is_certain(check, &outcome) ? STATUS_BLOCK : STATUS_WARN;
    return outcome;
}

static Outcome best_outcome(const CheckContext *check, LibraryPlaces *places, const Need *need)
{
    Outcome best = look_for(check, places, need, need->subject);
    FOR_EACH (const Str, name, need->alternatives) {
        if (best.standing == STANDING_FOUND)
            break;
        Outcome other = look_for(check, places, need, *name);
        if (other.standing < best.standing)
            best = other;
    }
    return best;
}

/* The headers' package brings the shared library with it, so its fix serves both. */
static void keep_worst(Arena *arena, OutcomeList *outcomes, Outcome outcome)
{
    FOR_EACH (Outcome, earlier, *outcomes) {
        if (!str_equal(earlier->name, outcome.name))
            continue;
        if (outcome.status > earlier->status ||
            (outcome.status == earlier->status &&
             (earlier->need.library.is_only_loaded || need_can_wait(&earlier->need))))
            *earlier = outcome;
        return;
    }
    LIST_PUSH(arena, outcomes, outcome);
}

LibraryFacts *libraries_gather(const CheckContext *check, ToolchainFacts *toolchain)
{
    LibraryFacts *facts = ARENA_NEW(check->arena, LibraryFacts);
    LibraryPlaces *places = NULL;
    FOR_EACH (const Need, need, check->project->needs) {
        if (!is_asked_for(check, need))
            continue;
        if (!places)
            places = library_places(check->arena, check->host, check->locator);
        Outcome outcome = best_outcome(check, places, need);
        if (outcome.status == STATUS_BLOCK && settings_make_optional(check->project, outcome.name))
            outcome.status = STATUS_WARN;
        if (outcome.status != STATUS_PASS)
            facts_find_installers(toolchain);
        /* A hint is no need, so nothing is said of one that is met. */
        if (outcome.status != STATUS_PASS || need->origin != ORIGIN_HINT)
            keep_worst(check->arena, &facts->outcomes, outcome);
    }
    facts->installers = toolchain->installers;
    return facts;
}

/* "libpq", "gio-2.0 >=2.56", "Qt6 or Qt5". */
static Str title_of(Arena *arena, const Outcome *outcome)
{
    const Need *need = &outcome->need;
    Str title = need->library.spelling == LIBRARY_BY_LINK && str_equal(outcome->name, need->subject)
                    ? str_concat(arena, STR("lib"), need->subject)
                    : need->subject;
    if (need->library.spelling >= LIBRARY_BY_HEADER && !str_equal(outcome->name, need->subject))
        title = outcome->name;
    if (outcome->standing == STANDING_MISSING && need->alternatives.count)
        title = str_format(arena, "%.*s or %s", STR_ARG(title),
                           str_join(arena, need->alternatives, " or ").data);
    return title;
}

static Str describe(const CheckContext *check, const Outcome *outcome)
{
    Arena *arena = check->arena;
    const Need *need = &outcome->need;
    Str title = title_of(arena, outcome);
    switch (outcome->standing) {
    case STANDING_FOUND:
        return str_trim(
            str_format(arena, "Library %.*s %.*s", STR_ARG(title), STR_ARG(outcome->copy.version)));
    case STANDING_ASIDE:
        return str_format(arena, "Library %.*s is in %.*s, where the build may not look",
                          STR_ARG(title), STR_ARG(outcome->copy.prefix));
    case STANDING_UNSUITABLE:
        return str_format(arena, "Library %.*s %.*s does not satisfy %.*s", STR_ARG(title),
                          STR_ARG(outcome->copy.version), STR_ARG(need->constraint.text));
    default:
        if (check->host->os == OS_WINDOWS)
            return str_format(arena, "Cannot tell on Windows whether library %.*s is installed",
                              STR_ARG(title));
        return str_format(arena,
                          need->library.is_only_loaded ? "Shared library %.*s not found"
                                                       : "Development files of %.*s not found",
                          STR_ARG(title));
    }
}

static Finding finding_of(const CheckContext *check, const Outcome *outcome)
{
    const Need *need = &outcome->need;
    bool is_here = outcome->standing == STANDING_FOUND || outcome->standing == STANDING_UNSUITABLE;
    Finding finding = {
        .kind = is_here ? FINDING_LIBRARY_VERSION : FINDING_LIBRARY_MISSING,
        .status = outcome->status,
        .subject = outcome->name,
        .message = describe(check, outcome),
        .source = need->source,
        .required = need->constraint.text,
        .found = outcome->copy.version,
        .path = outcome->copy.path,
        .is_optional = need_can_wait(need),
    };
    const char *link = need->is_optional ? "wanted for" : "required by";
    if (need->origin == ORIGIN_HINT)
        link = "installed by";
    if (finding.status != STATUS_PASS && need->reason.length)
        finding.message = str_format(check->arena, "%.*s, %s %.*s", STR_ARG(finding.message), link,
                                     STR_ARG(need->reason));
    return finding;
}

static void add_fix(const CheckContext *check, const LibraryFacts *facts, const Outcome *outcome,
                    Finding *finding)
{
    Arena *arena = check->arena;
    const Installers *installers = facts->installers;
    StrList packages = fix_library_packages(check, installers, &outcome->need);
    /* Within one release of a system that has apt, a library keeps its version. */
    bool is_apts = installers->system == INSTALLER_APT && outcome->copy.path.length &&
                   installers_owner(check->host, installers, outcome->copy.path) == INSTALLER_APT;
    if (outcome->standing == STANDING_ASIDE)
        fix_library_aside(check, &outcome->need, &outcome->copy, finding);
    else if (packages.count && !is_apts)
        install_add_package(check, installers, installers->system, str_join(arena, packages, " "),
                            &finding->fix);
    else if (outcome->standing == STANDING_MISSING)
        fix_library_by_hand(check, installers, &outcome->need, finding);
    if (outcome->standing != STANDING_UNSUITABLE)
        return;
    Str elsewhere =
        STR("version that suits elsewhere, and add it to PKG_CONFIG_PATH or CMAKE_PREFIX_PATH");
    if (finding->fix.count)
        finding->alternative =
            str_concat(arena, STR("or, where the system has none, install a "), elsewhere);
    else
        LIST_PUSH(arena, &finding->fix,
                  remedy_tell(STAGE_PERSON, str_concat(arena, STR("Install a "), elsewhere)));
}

void libraries_judge(const CheckContext *check, const LibraryFacts *facts, FindingList *findings)
{
    FOR_EACH (const Outcome, outcome, facts->outcomes) {
        Finding finding = finding_of(check, outcome);
        if (finding.status != STATUS_PASS)
            add_fix(check, facts, outcome, &finding);
        LIST_PUSH(check->arena, findings, finding);
    }
}
