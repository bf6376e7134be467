#include "check/remedies/fix.h"
#include "check/topics/toolchain/judges.h"
#include "check/topics/toolchain/shortfall.h"
#include "platform/path.h"

typedef struct Declared {
    const Need *need;
    Constraint constraint;
} Declared;

typedef LIST(Declared) DeclaredList;

/* Whether a version manager has taken the pin up, so that its own verdict counts. */
static bool is_understood_by_manager(const Subject *subject, const Need *need)
{
    return subject->inspection && subject->inspection->selection.manager &&
           str_equal(subject->inspection->selection.version, need->constraint.text);
}

static Str complaint(Arena *arena, const Subject *subject, const Demand *demand)
{
    const Need *need = demand->need;
    Str text = need->constraint.text;
    Str title = subject_title(subject);
    if (need->role == ROLE_RANGE && text.length && !demand_constraint(arena, demand).dialect)
        return str_format(arena, "Cannot read the %.*s range '%.*s', so it was not checked",
                          STR_ARG(title), STR_ARG(text));
    if (need->role != ROLE_PIN)
        return STR_EMPTY;
    if (demand->pin.kind == PIN_INVALID)
        return text.length
                   ? str_format(arena,
                                "%s cannot read the pin '%.*s': it takes one version or alias",
                                need->pinned_for->name, STR_ARG(text))
                   : STR("The pin file names no version");

    if (!subject->inspection)
        return STR_EMPTY; /* the finding that it is missing says enough */
    bool is_channel_installed =
        subject_works(subject) && subject->runtime &&
        str_is_one_of(text, subject->runtime->channels) &&
        str_find(subject->inspection->answer->version, text) != STR_NOT_FOUND;
    if (demand->pin.kind != PIN_NAME || is_channel_installed ||
        is_understood_by_manager(subject, need))
        return STR_EMPTY;
    if (str_starts_with(text, "path:"))
        return str_format(arena, "%.*s is pinned to a custom toolchain, which was not checked",
                          STR_ARG(title));
    return str_format(
        arena, "The %.*s pin '%.*s' is a name whose version is unknown here, so it was not checked",
        STR_ARG(title), STR_ARG(text));
}

/* "nightly", "nightly-2024-01-01". */
static bool names_channel(const Subject *subject, Str pin)
{
    str_cut(pin, "-", &pin, NULL);
    return subject->runtime && str_is_one_of(pin, subject->runtime->channels);
}

static void advise(const ToolchainFacts *facts, const Subject *subject, const Need *need,
                   Finding *finding)
{
    Arena *arena = facts->check->arena;
    Str text = need->constraint.text;
    if (need->pinned_for && need->pinned_for->pins_name_builds &&
        subject_lacks_pins_manager(subject) && names_channel(subject, text)) {
        fix_runtime(facts, subject, &(Target){.version = text, .exact = text}, finding);
        return;
    }
    LIST_PUSH(arena, &finding->fix,
              check_edit(facts->check, STAGE_ADVICE, need->source.file, need->source.line));
    LIST_PUSH(
        arena, &finding->hints,
        need->role == ROLE_PIN
            ? STR("Write one version number there, or install the version manager that knows this name.")
            : str_format(arena, "Write a range in %s syntax there.",
                         dialect_name(need->constraint.dialect)));
}

static void judge_readability(const ToolchainFacts *facts, const Subject *subject,
                              FindingList *findings)
{
    Arena *arena = facts->check->arena;
    StrList reported = {0};
    FOR_EACH (const Demand, demand, subject->demands) {
        const Need *need = demand->need;
        Str message = complaint(arena, subject, demand);
        if (!message.length || str_list_contains(reported, message))
            continue;
        LIST_PUSH(arena, &reported, message);
        Finding finding = need->role == ROLE_PIN
                              ? subject_finding(subject, need, STATUS_WARN, FINDING_PIN)
                              : subject_finding(subject, need, STATUS_WARN, FINDING_RANGE);
        finding.message = message;
        advise(facts, subject, need, &finding);
        LIST_PUSH(arena, findings, finding);
    }
}

/* A pin rules its own folder, so members may pin differently. Ranges are for one shell to meet. */
static bool apply_together(const Need *left, const Need *right)
{
    if (left->role == ROLE_RANGE && right->role == ROLE_RANGE)
        return true;
    if (left->role == ROLE_PIN && right->role == ROLE_PIN)
        return str_equal(left->folder, right->folder);
    const Need *pin = left->role == ROLE_PIN ? left : right;
    const Need *range = pin == left ? right : left;
    return !pin->folder.length || str_equal(pin->folder, range->folder) ||
           path_is_within(pin->folder, range->folder);
}

static Str cite(Arena *arena, const Need *need)
{
    return str_format(arena, need->source.line ? "%.*s (%.*s:%d)" : "%.*s (%.*s)",
                      STR_ARG(need->constraint.text), STR_ARG(need->source.file),
                      need->source.line);
}

/* Whether some version meets them all, leaving out the one at `skipped`. */
static bool can_be_met(Arena *arena, DeclaredList declared, size_t skipped)
{
    ConstraintList constraints = {0};
    for (size_t i = 0; i < declared.count; i++)
        if (i != skipped)
            LIST_PUSH(arena, &constraints, declared.items[i].constraint);
    Str lowest;
    return constraints_lowest_match(arena, constraints, &lowest);
}

/* The last of `clashing` is the one that made it impossible. Innocent ones are not named. */
static Finding conflict_finding(const ToolchainFacts *facts, const Subject *subject,
                                DeclaredList clashing)
{
    Arena *arena = facts->check->arena;
    const Need *need = clashing.items[clashing.count - 1].need;
    StrList citations = {0};
    for (size_t i = clashing.count - 1; i-- > 0;) {
        if (can_be_met(arena, clashing, i))
            LIST_PUSH(arena, &citations, cite(arena, clashing.items[i].need));
        else
            clashing.items[i] = clashing.items[--clashing.count];
    }
    LIST_PUSH(arena, &citations, need->constraint.text);

    Finding finding = subject_finding(subject, need, STATUS_WARN, FINDING_CONFLICT);
    finding.message =
        str_format(arena, "No version of %.*s can meet %s", STR_ARG(subject_title(subject)),
                   str_join(arena, citations, " and ").data);
    LIST_PUSH(arena, &finding.fix,
              check_edit(facts->check, STAGE_PERSON, need->source.file, need->source.line));
    LIST_PUSH(arena, &finding.hints, STR("Change a declaration so that they overlap."));
    return finding;
}

static bool is_binding(const Subject *subject, const Demand *demand)
{
    return demand->need->role == ROLE_RANGE ||
           (demand->need->role == ROLE_PIN && demand->pin.kind != PIN_FLOATING &&
            !(subject->runtime && subject->runtime->builds_for_other_versions));
}

static void judge_conflict(const ToolchainFacts *facts, const Subject *subject,
                           FindingList *findings)
{
    Arena *arena = facts->check->arena;
    DeclaredList earlier = {0};
    for (size_t i = 0; subject->demands.count > 1 && i < subject->demands.count; i++) {
        const Demand *demand = &subject->demands.items[i];
        Declared declared = {demand->need, demand_constraint(arena, demand)};
        if (!declared.constraint.dialect || !is_binding(subject, demand))
            continue;

        DeclaredList together = {0};
        bool is_repeat = false;
        FOR_EACH (const Declared, other, earlier) {
            if (!apply_together(other->need, declared.need))
                continue;
            is_repeat |= other->need->role == declared.need->role &&
                         str_equal(other->constraint.text, declared.constraint.text);
            LIST_PUSH(arena, &together, *other);
        }
        if (is_repeat)
            continue;
        LIST_PUSH(arena, &together, declared);
        if (!can_be_met(arena, together, SIZE_MAX) &&
            can_be_met(arena, together, together.count - 1)) {
            LIST_PUSH(arena, findings, conflict_finding(facts, subject, together));
            return;
        }
        LIST_PUSH(arena, &earlier, declared);
    }
}

void judge_declarations(const ToolchainFacts *facts, const Subject *subject, FindingList *findings)
{
    judge_readability(facts, subject, findings);
    judge_conflict(facts, subject, findings);
}
