#include "check/project/compose/compose.h"

#include "check/project/docker.h"

ComposeEntry compose_field(const ComposeService *service, const char *key)
{
    for (size_t index = service->definitions.count; index-- > 0;) {
        ComposeEntry entry = service->definitions.items[index];
        entry.value = value_get(entry.value, key);
        if (entry.value)
            return str_is(entry.value->tag, "!reset") ? (ComposeEntry){0} : entry;
    }
    return (ComposeEntry){0};
}

Source compose_source(const Compose *compose, ComposeEntry entry)
{
    return compose->is_concealed ? compose->source : source_of(entry.file->path, entry.value);
}

Interpolation compose_expand(Arena *arena, const ComposeFile *file, Str text)
{
    Interpolation expanded = env_scope_expand(arena, &file->scope, text);
    EnvScope guessing = file->scope;
    guessing.uses_examples = true;
    return expanded.is_complete ? expanded : env_scope_expand(arena, &guessing, text);
}

static void conceal_problems(Project *project, size_t first, Source source)
{
    if (project->problems.count == first)
        return;
    project->problems.count = first + 1;
    project->problems.items[first] = (Problem){
        .kind = PROBLEM_SKIPPED,
        .error = {.file = source.file,
                  .line = source.line,
                  .cause = STR("a file that COMPOSE_FILE lists is malformed or unreadable")}};
}

void compose_read(PortReader *ports)
{
    const Reader *reader = ports->reader;
    size_t first_problem = reader->project->problems.count;
    Compose *compose = compose_merge(reader, &ports->scope);
    if (!compose)
        return;
    compose_assign_roles(reader, compose);
    compose_list_inputs(reader->arena, compose);
    docker_declare_compose(reader, compose);
    compose_add_ports(ports, compose);
    if (compose->is_concealed)
        conceal_problems(reader->project, first_problem, compose->source);
}
