#include "check/finding.h"

static const char *const rules[] = {
#define SECTION(title)
#define FINDING(constant, rule, ...) rule,
#include "catalog/findings.def"
};

Str finding_rule(const Finding *finding)
{
    Str first;
    Str second;
    bool has_two = str_cut(str_from(rules[finding->kind]), " ", &first, &second);
    return has_two && !finding->is_about_runtime ? second : first;
}

bool finding_provides(const Finding *finding, Str thing)
{
    FOR_EACH (const Remedy, remedy, finding->fix)
        if (thing.length && str_equal(remedy->provides, thing))
            return !finding->is_optional;
    return false;
}

bool finding_family_exists(Str family)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        for (Str rest = str_from(rules[i]), rule; str_next_word(&rest, &rule);)
            if (str_has_prefix(rule, family) && str_at(rule, family.length) == '.')
                return true;
    return false;
}

const char *status_name(Status status)
{
    static const char *const names[] = {
        [STATUS_PASS] = "pass", [STATUS_WARN] = "warn", [STATUS_BLOCK] = "block"};
    return names[status];
}
