/* The project's Dockerfile and dev container. */
#include "base/ascii.h"
#include "catalog/runtime_mentions.h"
#include "check/project/hints/evidence.h"
#include "platform/path.h"

#define DOCKERFILES "Dockerfile Containerfile docker/Dockerfile .devcontainer/Dockerfile"
#define DEV_CONTAINERS ".devcontainer/devcontainer.json .devcontainer.json"

/* Puts in the default of the first $NAME or ${NAME}, where an ARG has given one. */
static Str with_argument(Arena *arena, const Map *arguments, Str image)
{
    Str before;
    Str after;
    if (!str_cut(image, "$", &before, &after))
        return image;
    bool is_braced = str_take_prefix(&after, "{");
    const Str *value = map_get(arguments, str_take_while(&after, ascii_is_identifier));
    if (!value || (is_braced && !str_take_prefix(&after, "}")))
        return image;
    return str_concat(arena, before, str_concat(arena, *value, after));
}

static void add_argument(Arena *arena, Map *arguments, Str definition)
{
    Str name;
    Str *value = ARENA_NEW(arena, Str);
    if (!str_cut(definition, "=", &name, value))
        return;
    if (ascii_is_quote(str_at(*value, 0)))
        *value = str_slice(*value, 1, value->length - 1);
    *map_slot(arena, arguments, name) = value;
}

static void read_dockerfile(Evidence *evidence, Str file)
{
    Arena *arena = evidence->reader.arena;
    Str text;
    if (reader_kind(&evidence->reader, file) != FILE_REGULAR ||
        !reader_text(&evidence->reader, file, &text))
        return;
    Recipe recipe = {.title = "the Dockerfile"};
    evidence_add_script(evidence, &recipe, text, (Source){file, 1}, false);
    LIST_PUSH(arena, &evidence->recipes, recipe);

    Map arguments = {0};
    Source source = {file, 1};
    for (Str line, instruction, word; str_next_line(&text, &line); source.line++) {
        if (!str_next_word(&line, &instruction) || !str_next_word(&line, &word))
            continue;
        if (str_is_one_of_any_case(instruction, "arg"))
            add_argument(arena, &arguments, word);
        if (str_is_one_of_any_case(instruction, "from") &&
            (!str_starts_with(word, "--") || str_next_word(&line, &word))) {
            word = with_argument(arena, &arguments, with_argument(arena, &arguments, word));
            /* Without a tag, it is more likely an earlier stage that is named after its runtime. */
            if (str_contains(word, ":"))
                evidence_add_image(evidence, word, source);
        }
    }
}

/* "ghcr.io/devcontainers/features/node:1": {"version": "20"} */
static void read_dev_container(Evidence *evidence, Str file)
{
    const Value *root = reader_parse(&evidence->reader, file, SYNTAX_JSON_WITH_COMMENTS);
    const Value *image = value_get(root, "image");
    evidence_add_image(evidence, value_text(image), source_of(file, image));
    MemberList features = limited_members(value_get(root, "features"));
    FOR_EACH (const Member, feature, features) {
        Str name;
        str_cut(path_name(feature->key), ":", &name, NULL);
        const Value *version = value_get(feature->value, "version");
        evidence_add_version(evidence, runtime_mentioned(name), value_text(version), false,
                             source_of(file, version));
    }
}

void evidence_read_containers(Evidence *evidence)
{
    for (Str rest = STR(DOCKERFILES), file; str_next_word(&rest, &file);)
        read_dockerfile(evidence, file);
    Str file = reader_find(&evidence->reader, STR_EMPTY, DEV_CONTAINERS);
    if (file.length)
        read_dev_container(evidence, file);
}
