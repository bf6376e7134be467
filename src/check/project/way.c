#include "check/project/way.h"

#include "check/project/docker.h"
#include "check/project/way_signs.h"

#define ONLY_NATIVE "only for --way native"
#define ONLY_DOCKER "only for --way docker"

/* What a project's Docker files offer. */
typedef struct Offer {
    bool has_docker;
    bool has_native;
    const Compose *compose; /* the topmost, or NULL */
} Offer;

const char *way_name(Way way)
{
    return way == WAY_DOCKER ? DOCKER_NAME : "native";
}

Way way_named(Str name)
{
    for (Way way = WAY_NATIVE; way <= WAY_DOCKER; way++)
        if (str_is(name, way_name(way)))
            return way;
    return WAY_UNDECIDED;
}

static Offer find_offer(const Project *project)
{
    Offer offer = {.has_native = true};
    FOR_EACH (const Need, need, project->needs) {
        if (!docker_declared(need))
            continue;
        offer.has_docker = true;
        offer.has_native &= need->is_optional;
        offer.compose = offer.compose ? offer.compose : docker_compose_of(need);
    }
    return offer;
}

static WayChoice choose(const Reader *reader, Offer offer)
{
    if (!offer.has_docker || !offer.has_native)
        return (WayChoice){offer.has_docker ? WAY_DOCKER : WAY_NATIVE};
    if (reader->project->way != WAY_UNDECIDED)
        return (WayChoice){reader->project->way, "--way asks for it"};
    return offer.compose ? way_from_signs(reader, offer.compose)
                         : (WayChoice){WAY_NATIVE, "a Dockerfile alone only packages the project"};
}

static bool is_published(const Need *need)
{
    return need->kind == NEED_PORT && need->port.origin == PORT_COMPOSE;
}

static bool is_backing_port(const Need *need)
{
    return is_published(need) && ((const ComposeService *)need->details)->role == COMPOSE_BACKING;
}

/* Where compose can also run the app, its services matter natively only if the app looks for one
 * at the port that it publishes. */
static bool supplies_services(Arena *arena, const Project *project, const Compose *compose)
{
    if (!compose_has_role(compose, COMPOSE_APP) && !compose_has_role(compose, COMPOSE_RELEASE))
        return compose_has_role(compose, COMPOSE_BACKING);
    Map published = {0};
    FOR_EACH (Need, need, project->needs)
        if (is_backing_port(need) && str_equal(need->folder, compose->folder->path))
            *map_slot(arena, &published, need->subject) = need;
    FOR_EACH (const Need, need, project->needs)
        if (need->kind == NEED_SERVICE && map_get(&published, need->subject))
            return true;
    return false;
}

/* The folders whose compose files the way uses. */
static StrList used_folders(Arena *arena, const Project *project, Offer offer)
{
    StrList folders = {0};
    FOR_EACH (const Need, need, project->needs) {
        const Compose *compose = docker_compose_of(need);
        if (compose && (project->way == WAY_DOCKER ? compose == offer.compose
                                                   : supplies_services(arena, project, compose)))
            LIST_PUSH(arena, &folders, need->folder);
    }
    return folders;
}

static bool is_needed_natively(const Need *need, StrList used)
{
    if (is_published(need))
        return is_backing_port(need) && str_list_contains(used, need->folder);
    if (!docker_declared(need))
        return true;
    return need->details ? str_list_contains(used, need->folder) : used.count > 0;
}

/* Git, which no file asks for, and the variables are needed either way. */
static bool is_needed_with_docker(const Need *need, StrList used)
{
    if (is_published(need) || (docker_declared(need) && need->details))
        return str_list_contains(used, need->folder);
    return docker_declared(need) || need->kind == NEED_ENV || need->origin == ORIGIN_SETTINGS ||
           !need->source.file.length;
}

static void set_aside(Arena *arena, Project *project, Need need)
{
    need.reason = project->way == WAY_DOCKER ? STR(ONLY_NATIVE) : STR(ONLY_DOCKER);
    LIST_PUSH(arena, &project->unchecked, need);
}

void way_apply(const Reader *reader)
{
    Arena *arena = reader->arena;
    Project *project = reader->project;
    Offer offer = find_offer(project);
    WayChoice choice = choose(reader, offer);
    project->way = choice.way;
    project->way_reason = str_from(choice.reason);
    if (!offer.has_docker)
        return;

    bool is_docker = choice.way == WAY_DOCKER;
    StrList used = used_folders(arena, project, offer);
    NeedList kept = {0};
    FOR_EACH (Need, need, project->needs) {
        /* Services can as well be installed natively, and nothing needs them to build. */
        if (docker_declared(need))
            need->is_optional = !is_docker;
        if (docker_declared(need) && !is_docker && !need->reason.length)
            need->reason = STR("the services in compose");
        if (!offer.has_native ||
            (is_docker ? is_needed_with_docker(need, used) : is_needed_natively(need, used)))
            LIST_PUSH(arena, &kept, *need);
        else
            set_aside(arena, project, *need);
    }
    project->needs = kept;
    if (is_docker)
        project->packages.count = project->system_packages.count = 0;
}

void way_add_wrapped(Arena *arena, Project *project, Need need, bool is_from_documentation)
{
    /* The way has settled how much Docker matters, whatever a guide says of it. */
    if (docker_is_program(need.subject) && project->way_reason.length &&
        (is_from_documentation || need.is_optional))
        return;
    if (project->way == WAY_DOCKER && !docker_is_program(need.subject))
        set_aside(arena, project, need);
    else
        LIST_PUSH(arena, &project->needs, need);
}
