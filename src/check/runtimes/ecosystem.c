#include "check/runtimes/ecosystem.h"

#include "check/runtimes/quirks.h"

const Ecosystem *const ecosystems[] = {
    &docker_ecosystem,
#define RUNTIME(type, ...) &type##_ecosystem,
#include "catalog/runtimes.def"
    &conda_ecosystem,  &c_ecosystem, &terraform_ecosystem, &unread_ecosystem, NULL,
};

const Quirks *quirks_of(Str program)
{
    static const Quirks none;
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++)
        for (const Quirks *quirks = (*ecosystem)->quirks; quirks && quirks->programs; quirks++)
            if (str_is_one_of(program, quirks->programs))
                return quirks;
    return &none;
}

Str ecosystem_type(const Ecosystem *ecosystem)
{
    for (size_t i = 0; i < RUNTIME_COUNT; i++)
        if (ecosystems[i + 1] == ecosystem)
            return str_from(runtimes[i].type);
    return str_from(ecosystem->type);
}

bool ecosystem_is_in(const Ecosystem *ecosystem, const Project *project)
{
    return str_list_contains(project->types, ecosystem_type(ecosystem));
}

Str ecosystem_manifest(const Ecosystem *ecosystem, const Reader *reader, Str folder)
{
    Str path = reader_find(reader, folder, ecosystem->manifests);
    return path.length || !ecosystem->find_manifest ? path
                                                    : ecosystem->find_manifest(reader, folder);
}

bool ecosystem_any_in(const Reader *reader, Str folder)
{
    for (const Ecosystem *const *ecosystem = ecosystems; *ecosystem; ecosystem++)
        if (ecosystem_manifest(*ecosystem, reader, folder).length)
            return true;
    return false;
}

StrList ecosystem_patterns(Arena *arena, const Value *included, const Value *excluded)
{
    StrList patterns = {0};
    MemberList items = limited_members(included);
    FOR_EACH (const Member, item, items)
        LIST_PUSH(arena, &patterns, value_text(item->value));
    items = limited_members(excluded);
    FOR_EACH (const Member, item, items)
        LIST_PUSH(arena, &patterns, str_concat(arena, STR("!"), value_text(item->value)));
    return patterns;
}
