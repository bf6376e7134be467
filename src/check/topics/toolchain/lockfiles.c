#include "check/topics/toolchain/lockfiles.h"

#include "platform/path.h"

/* A package manager among those that can stand in for it. */
typedef struct ManagerRank {
    const Ecosystem *ecosystem; /* NULL for any other program */
    size_t rank;                /* 0 for the likeliest to be meant */
} ManagerRank;

static ManagerRank rank_of(Str manager)
{
    for (const Ecosystem *const *row = ecosystems; *row; row++)
        for (size_t i = 0; (*row)->package_manager && (*row)->package_manager(i); i++)
            if (str_is(manager, (*row)->package_manager(i)))
                return (ManagerRank){*row, i};
    return (ManagerRank){0};
}

static bool is_declaration(const Need *need)
{
    return need->origin == ORIGIN_DECLARATION;
}

/* The need that names the manager of a lockfile's folder: a declaration, or else a lockfile. */
static const Need *ruling_need(const ToolchainFacts *facts, const Need *lockfile)
{
    const Ecosystem *ecosystem = rank_of(lockfile->subject).ecosystem;
    const Need *ruling = lockfile;
    size_t best_rank = SIZE_MAX;
    FOR_EACH (const Need, need, facts->check->project->needs) {
        if ((need->origin != ORIGIN_LOCKFILE && !is_declaration(need)) ||
            !str_equal(need->folder, lockfile->folder) ||
            rank_of(need->subject).ecosystem != ecosystem)
            continue;
        size_t rank = is_declaration(need) ? !str_equal(need->subject, lockfile->subject)
                                           : 2 + rank_of(need->subject).rank;
        if (rank < best_rank) {
            best_rank = rank;
            ruling = need;
        }
    }
    return ruling;
}

bool lockfile_is_overruled(const ToolchainFacts *facts, const Need *need)
{
    return need->origin == ORIGIN_LOCKFILE && rank_of(need->subject).ecosystem &&
           !str_equal(ruling_need(facts, need)->subject, need->subject);
}

/* Whether no other manager would do: the project names this one, or writes in its own syntax. */
static bool insists(const Need *need)
{
    return !need->is_optional && (is_declaration(need) || need->origin == ORIGIN_SETTINGS ||
                                  need->origin == ORIGIN_IMPLIED);
}

Str lockfile_fallback(const ToolchainFacts *facts, const Subject *subject)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (insists(demand->need))
            return STR_EMPTY;
    const Ecosystem *ecosystem = rank_of(subject->name).ecosystem;
    if (!ecosystem || !subject_need_from(subject, ORIGIN_LOCKFILE))
        return STR_EMPTY;
    Str fallback = STR_EMPTY;
    for (size_t i = 0; ecosystem->package_manager(i); i++) {
        Str other = str_from(ecosystem->package_manager(i));
        if (locate(facts->check->locator, other)->on_path)
            fallback = other;
    }
    return fallback;
}

void lockfiles_judge(const ToolchainFacts *facts, FindingList *findings)
{
    const CheckContext *check = facts->check;
    Arena *arena = check->arena;
    StrList reported = {0};
    FOR_EACH (const Need, need, check->project->needs) {
        if (!lockfile_is_overruled(facts, need) || str_list_contains(reported, need->source.file))
            continue;
        LIST_PUSH(arena, &reported, need->source.file);
        const Need *ruling = ruling_need(facts, need);
        Finding finding = {
            .kind = FINDING_LOCKFILE,
            .status = STATUS_WARN,
            .subject = need->subject,
            .source = need->source,
            .message = str_format(
                arena, "%.*s is for %.*s, but %.*s %s %.*s", STR_ARG(path_name(need->source.file)),
                STR_ARG(need->subject), STR_ARG(path_name(ruling->source.file)),
                is_declaration(ruling) ? "names" : "is for", STR_ARG(ruling->subject)),
        };
        Str file = check_quote_file(check, need->source.file);
        Str backup = check_quote_file(check, str_concat(arena, need->source.file, STR(".bak")));
        LIST_PUSH(arena, &finding.fix,
                  remedy_run(STAGE_ADVICE,
                             str_format(arena, "mv %.*s %.*s", STR_ARG(file), STR_ARG(backup))));
        LIST_PUSH(arena, &finding.hints,
                  str_format(arena,
                             "That keeps %.*s. If the project uses %.*s, change %.*s instead.",
                             STR_ARG(ruling->subject), STR_ARG(need->subject),
                             STR_ARG(ruling->source.file)));
        LIST_PUSH(arena, findings, finding);
    }
}
