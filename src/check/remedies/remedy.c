#include "check/remedies/remedy.h"

Remedy remedy_run(Stage stage, Str command)
{
    return (Remedy){REMEDY_RUN, stage, command};
}

Remedy remedy_run_in(Stage stage, Str folder, Str command)
{
    return (Remedy){REMEDY_RUN, stage, command, .is_in_project = true, .folder = folder};
}

Remedy remedy_run_as_administrator(Stage stage, Str command)
{
    return (Remedy){REMEDY_RUN, stage, command, .needs_administrator = true};
}

Remedy remedy_set(Stage stage, Str variable, Str value)
{
    return (Remedy){REMEDY_SET, stage, value, .variable = variable};
}

Remedy remedy_prepend(Stage stage, const char *variable, Str folder)
{
    return (Remedy){REMEDY_PREPEND, stage, folder, .variable = str_from(variable)};
}

Remedy remedy_tell(Stage stage, Str sentence)
{
    return (Remedy){REMEDY_TELL, stage, sentence};
}

static bool remedy_equal(const Remedy *left, const Remedy *right)
{
    return left->kind == right->kind && left->installer == right->installer &&
           str_equal(left->text, right->text) && str_equal(left->variable, right->variable) &&
           str_equal(left->folder, right->folder);
}

Str remedy_key(Arena *arena, const Remedy *remedy)
{
    return str_format(arena, "%d %d %zu %zu %zu %.*s%.*s%.*s", (int)remedy->kind,
                      (int)remedy->installer, remedy->variable.length, remedy->folder.length,
                      remedy->text.length, STR_ARG(remedy->variable), STR_ARG(remedy->folder),
                      STR_ARG(remedy->text));
}

bool remedy_is_system_package(const Remedy *remedy)
{
    return remedy->kind == REMEDY_INSTALL && remedy->stage == STAGE_SYSTEM;
}

void remedies_add(Arena *arena, RemedyList *remedies, RemedyList more)
{
    FOR_EACH (const Remedy, remedy, more) {
        bool is_there = false;
        FOR_EACH (const Remedy, earlier, *remedies)
            is_there |= remedy_equal(earlier, remedy);
        if (!is_there)
            LIST_PUSH(arena, remedies, *remedy);
    }
}

bool remedies_use(RemedyList remedies, const Manager *manager)
{
    FOR_EACH (const Remedy, remedy, remedies)
        if (remedy->manager == manager)
            return true;
    return false;
}

size_t remedies_count_automatic(RemedyList remedies)
{
    size_t count = 0;
    while (count < remedies.count && remedies.items[count].stage < STAGE_PERSON)
        count++;
    return count;
}
