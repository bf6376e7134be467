#include "check/project/docker.h"

#include "check/project/compose/compose.h"

static void declare_docker(const ProjectPart *part, Source source)
{
    part_declare(part, need_presence(STR("docker"), ORIGIN_MANIFEST, source));
}

void docker_read(const ProjectPart *root, bool has_language)
{
    const Reader *reader = &root->reader;
    FOR_EACH (const Str, folder, reader->project->folders) {
        Str file = reader_find(reader, *folder, DOCKER_FILES);
        if (!file.length)
            continue;
        str_list_add_once(reader->arena, &reader->project->types, STR("docker"));
        declare_docker(&(ProjectPart){*reader, *folder, .is_optional = has_language},
                       (Source){file});
    }
}

void docker_declare_compose(const Reader *reader, const Compose *compose)
{
    ProjectPart part = {*reader, compose->folder->path, .is_optional = true};
    /* Only COMPOSE_FILE may have led here. */
    if (!str_list_contains(reader->project->types, STR("docker"))) {
        LIST_PUSH(reader->arena, &reader->project->types, STR("docker"));
        declare_docker(&part, compose->source);
    }
    Need need = need_presence(STR(COMPOSE_NAME), ORIGIN_COMPANION, compose->source);
    need.details = compose;
    part_declare(&part, need);
    if (compose_version_floor(reader->arena, compose, &need))
        part_declare(&part, need);
}

bool docker_is_program(Str name)
{
    return str_is_one_of(name, "docker docker-compose");
}

bool docker_declared(const Need *need)
{
    return need->kind == NEED_TOOL && docker_is_program(need->subject) &&
           (need->origin == ORIGIN_MANIFEST || need->details);
}

const Compose *docker_compose_of(const Need *need)
{
    return docker_declared(need) && need->origin == ORIGIN_COMPANION ? need->details : NULL;
}
