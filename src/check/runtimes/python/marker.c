#include "check/runtimes/python/marker.h"

#include "base/ascii.h"
#include "version/constraint.h"
#include "version/release.h"

typedef struct Evaluation {
    Arena *arena;
    const Host *host;
    Str python;
    Str rest;
    int depth;
    bool is_malformed;
} Evaluation;

typedef struct Operand {
    Str text;
    bool is_known;
    bool is_version;
} Operand;

static const struct {
    const char *name;
    const char *values[3]; /* by Os */
} VARIABLES[] = {
    {"sys_platform", {"linux", "darwin", "win32"}},
    {"platform_system", {"Linux", "Darwin", "Windows"}},
    {"os_name", {"posix", "posix", "nt"}},
    {"implementation_name", {"cpython", "cpython", "cpython"}},
    {"platform_python_implementation", {"CPython", "CPython", "CPython"}},
    {"extra", {"", "", ""}},
    {"extras", {"", "", ""}},
};

static Str machine_name(const Host *host)
{
    bool is_arm = str_is_one_of(host->architecture, "aarch64 arm64");
    if (host->os == OS_WINDOWS)
        return is_arm ? STR("ARM64") : STR("AMD64");
    return is_arm && host->os == OS_MACOS ? STR("arm64") : host->architecture;
}

static Operand variable(const Evaluation *evaluation, Str name)
{
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++)
        if (str_is(name, VARIABLES[i].name))
            return (Operand){str_from(VARIABLES[i].values[evaluation->host->os]), true};
    if (str_is(name, "platform_machine"))
        return (Operand){machine_name(evaluation->host), true};
    Release release;
    if (!str_is_one_of(name, "python_version python_full_version") ||
        !release_parse(evaluation->python, &release))
        return (Operand){0};
    Str version = evaluation->python;
    if (str_is(name, "python_version"))
        version = str_format(evaluation->arena, "%llu.%llu", (unsigned long long)release.parts[0],
                             (unsigned long long)release.parts[1]);
    return (Operand){version, true, true};
}

static bool take(Evaluation *evaluation, const char *token)
{
    evaluation->rest = str_trim_start(evaluation->rest);
    return str_take_prefix(&evaluation->rest, token);
}

static Operand read_operand(Evaluation *evaluation)
{
    Str text = STR_EMPTY;
    const char *quote = take(evaluation, "'") ? "'" : NULL;
    if (quote || take(evaluation, "\"")) {
        evaluation->is_malformed |=
            !str_cut(evaluation->rest, quote ? quote : "\"", &text, &evaluation->rest);
        return (Operand){text, true};
    }
    text = str_take_while(&evaluation->rest, ascii_is_identifier);
    evaluation->is_malformed |= !text.length;
    return variable(evaluation, text);
}

static bool is_operator_byte(char byte)
{
    return str_find_char(STR("<>=!~"), byte) != STR_NOT_FOUND;
}

static Certainty read_comparison(Evaluation *evaluation)
{
    Operand left = read_operand(evaluation);
    bool is_negated = take(evaluation, "not");
    bool is_membership = take(evaluation, "in");
    Str sign = is_membership ? STR_EMPTY : str_take_while(&evaluation->rest, is_operator_byte);
    Operand right = read_operand(evaluation);
    if (!left.is_known || !right.is_known || evaluation->is_malformed)
        return PERHAPS;
    if (is_membership)
        return certainty_if((str_find(right.text, left.text) != STR_NOT_FOUND) != is_negated);
    if (left.is_version) {
        Constraint range = {DIALECT_PEP440, str_concat(evaluation->arena, sign, right.text)};
        Match match = constraint_match(evaluation->arena, range, left.text);
        return match > MATCH_NO ? PERHAPS : certainty_if(match == MATCH_YES);
    }
    if (!str_is_one_of(sign, "== !="))
        return PERHAPS;
    return certainty_if(str_equal(left.text, right.text) == str_is(sign, "=="));
}

static Certainty read_alternatives(Evaluation *evaluation);

static Certainty read_term(Evaluation *evaluation)
{
    if (!take(evaluation, "("))
        return read_comparison(evaluation);
    evaluation->is_malformed |= ++evaluation->depth > MARKER_DEPTH_LIMIT;
    Certainty truth = evaluation->is_malformed ? PERHAPS : read_alternatives(evaluation);
    evaluation->depth--;
    evaluation->is_malformed |= !take(evaluation, ")");
    return truth;
}

static Certainty read_alternatives(Evaluation *evaluation)
{
    Certainty any = SURELY_NOT;
    do {
        Certainty all = SURELY;
        do {
            Certainty term = read_term(evaluation);
            all = certainty_and(all, term);
        } while (take(evaluation, "and"));
        any = certainty_or(any, all);
    } while (take(evaluation, "or"));
    return any;
}

Certainty marker_holds(Arena *arena, Str marker, const Host *host, Str python)
{
    if (!marker.length)
        return SURELY;
    Evaluation evaluation = {arena, host, python, marker};
    Certainty truth = read_alternatives(&evaluation);
    return evaluation.is_malformed || str_trim(evaluation.rest).length ? PERHAPS : truth;
}
