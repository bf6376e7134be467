#include "check/project/compose/compose.h"

#include "base/ascii.h"
#include "check/runtimes/ecosystem.h"
#include "platform/path.h"

/* A service with one of these words in its name is not the app, though it be built here. */
static const char backing_words[] =
    "cache clickhouse database db elasticsearch kafka keycloak localstack mail mailcatcher maildev "
    "mailhog mailpit mariadb meilisearch memcached minio mongo mongodb mssql mysql opensearch pg "
    "postgis postgres postgresql rabbitmq redis solr valkey";

static bool has_word(Str name, const char *words)
{
    for (Str word; str_next_run(&name, ascii_is_alphanumeric, &word);)
        if (str_is_one_of_any_case(word, words))
            return true;
    return false;
}

static bool is_enabled(const ComposeService *service, Str active)
{
    ComposeEntryList profiles = service->lists[COMPOSE_PROFILES];
    for (Str name; profiles.count && str_next_field(&active, ',', &name);)
        FOR_EACH (const ComposeEntry, profile, profiles)
            if (str_is(name, "*") || str_equal(value_text(profile->value), str_trim(name)))
                return true;
    return !profiles.count;
}

static bool is_chore(Arena *arena, const ComposeService *service)
{
    enum { WORDS_READ = 16 };
    const Value *command = compose_field(service, "command").value;
    StrList parts = {0};
    LIST_PUSH(arena, &parts, value_text(command));
    MemberList items = value_members(command);
    for (size_t index = 0; index < items.count && index < WORDS_READ; index++)
        LIST_PUSH(arena, &parts, value_text(items.items[index].value));
    int budget = WORDS_READ;
    FOR_EACH (Str, part, parts)
        for (Str word; budget > 0 && str_next_word(part, &word); budget--)
            if (str_is_one_of(word, "tail infinity test pytest tox nox rspec jest vitest mkdocs"))
                return !str_is_one_of(word, "tail infinity") ||
                       !service->lists[COMPOSE_PORTS].count;
    return str_is_one_of(service->name, "docs doc documentation mkdocs test tests lint ci");
}

/* Whether `text` names the project's root, or a folder of it that holds a manifest. */
static bool names_source(const Reader *reader, const ComposeFile *file, Str text)
{
    Str folder = path_absolute(reader->arena, file->folder, text);
    return str_is(folder, ".") ||
           (!path_is_absolute(folder) && !str_starts_with(folder, "..") &&
            reader_kind(reader, folder) == FILE_FOLDER && ecosystem_any_in(reader, folder));
}

static bool builds_source(const Reader *reader, const ComposeService *service)
{
    ComposeEntry build = compose_field(service, "build");
    const Value *context =
        value_is(build.value, VALUE_OBJECT) ? value_get(build.value, "context") : build.value;
    return build.value && names_source(reader, build.file, value_text(context));
}

static bool mounts_source(const Reader *reader, const ComposeService *service)
{
    FOR_EACH (const ComposeEntry, volume, service->lists[COMPOSE_VOLUMES]) {
        Str source = value_text(value_get(volume->value, "source"));
        if (!source.length)
            str_cut(value_text(volume->value), ":", &source, NULL);
        if (str_is_one_of(source, "$PWD ${PWD}") ||
            (str_starts_with(source, ".") && names_source(reader, volume->file, source)))
            return true;
    }
    return false;
}

static bool pulls_release(const Reader *reader, const ComposeService *service)
{
    enum { SHORTEST_NAME = 3, LONGEST_IMAGE = 256 };
    Str name = str_lower(reader->arena, reader->project->name);
    Str image = str_slice(value_text(compose_field(service, "image").value), 0, LONGEST_IMAGE);
    return name.length >= SHORTEST_NAME && str_contains(image, "/") &&
           str_find(image, name) != STR_NOT_FOUND;
}

static ComposeRole role_of(const Reader *reader, const ComposeService *service)
{
    if (is_chore(reader->arena, service))
        return COMPOSE_CHORE;
    if (has_word(service->name, backing_words))
        return COMPOSE_BACKING;
    if (service->mounts_source || builds_source(reader, service))
        return COMPOSE_APP;
    return pulls_release(reader, service) ? COMPOSE_RELEASE : COMPOSE_BACKING;
}

void compose_assign_roles(const Reader *reader, Compose *compose)
{
    Str profiles =
        compose_expand(reader->arena, compose->files.items[0], STR("$COMPOSE_PROFILES")).text;
    for (size_t index = 0; index < compose->services.count; index++) {
        ComposeService *service = compose->services.items[index];
        service->mounts_source = mounts_source(reader, service);
        service->role = is_enabled(service, profiles) ? role_of(reader, service) : COMPOSE_DISABLED;
    }
}
