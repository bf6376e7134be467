#include "check/topics/toolchain/facts.h"

#include "platform/path.h"

Subject *facts_subject(const ToolchainFacts *facts, const char *name)
{
    FOR_EACH (const SubjectPointer, subject, facts->subjects)
        if (str_is((*subject)->name, name))
            return *subject;
    return NULL;
}

const Need *subject_main_need(const Subject *subject)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (!demand->need->is_optional)
            return demand->need;
    return subject->demands.items[0].need;
}

const Need *subject_need_from(const Subject *subject, Origin origin)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (demand->need->origin == origin)
            return demand->need;
    return NULL;
}

bool subject_is_only_wrapped(const Subject *subject)
{
    /* The source is scanned last, so any other need comes first. */
    return subject->demands.items[0].need->origin == ORIGIN_WRAPPED;
}

const Need *subject_pin_for(const Subject *subject, const Manager *manager)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (demand->need->pinned_for == manager)
            return demand->need;
    return NULL;
}

const Need *subject_exclusive_pin(const Subject *subject)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (demand->need->pinned_for && demand->need->pinned_for->pins_name_builds)
            return demand->need;
    return NULL;
}

bool subject_lacks_pins_manager(const Subject *subject)
{
    return subject->inspection && !subject->inspection->selection.manager &&
           subject_exclusive_pin(subject);
}

const Need *subject_declared_pin(const Subject *subject)
{
    FOR_EACH (const Demand, demand, subject->demands)
        if (demand->need->origin == ORIGIN_DECLARATION && demand->need->role == ROLE_PIN)
            return demand->need;
    return NULL;
}

bool subject_works(const Subject *subject)
{
    return subject && subject->inspection && subject->inspection->answer->health == HEALTH_WORKING;
}

Str subject_title(const Subject *subject)
{
    return subject->tool && subject->tool->title ? str_from(subject->tool->title) : subject->name;
}

Finding subject_finding(const Subject *subject, const Need *need, Status status, FindingKind kind)
{
    Finding finding = {
        .kind = kind,
        .is_about_runtime = subject->runtime != NULL,
        .status = status == STATUS_BLOCK && need->is_optional ? STATUS_WARN : status,
        .subject = subject->name,
        .source = need->source,
        .required = need->constraint.text,
        .is_optional = true,
    };
    FOR_EACH (const Demand, demand, subject->demands)
        finding.is_optional &= need_can_wait(demand->need) || demand->need->role == ROLE_PREFERENCE;
    finding.is_optional &= subject_main_need(subject)->is_optional;
    if (subject->inspection) {
        finding.found = subject->inspection->answer->version;
        finding.path = subject->inspection->copy->path;
        finding.tier = (int)subject->inspection->copy->tier;
    }
    return finding;
}

Str facts_quote(const ToolchainFacts *facts, Str word)
{
    return quote_word(facts->check->arena, host_shell(facts->check->host), word);
}

Str facts_quote_path(const ToolchainFacts *facts, Str path)
{
    return facts_quote(facts, path_to_native(facts->check->arena, path));
}
