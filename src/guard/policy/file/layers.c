#include "guard/policy/file/layers.h"

#include "base/ascii.h"
#include "formats/encoding.h"
#include "formats/yaml.h"
#include "guard/policy/presets.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

enum { FILE_SIZE_LIMIT = 4 * 1024 * 1024, LAYER_LIMIT = 64 };

typedef struct Gathering {
    const Reader *reader;
    LayerList presets;
    LayerList files;
    StrList seen; /* real paths and presets' names */
    StrList open; /* those of them whose bases are being gathered */
} Gathering;

bool layer_read_text(Arena *arena, Str file, Str *text, Error *error)
{
    if (!file.length || rules_is_preset(file)) {
        *text = preset_text(arena, file.length ? file : STR("default"));
        return true;
    }
    Str bytes;
    return (file_read(arena, file, FILE_SIZE_LIMIT, &bytes, error) &&
            encoding_decode(arena, bytes, text, NULL, error)) ||
           fail_in_file(error, file);
}

/* YAML's own errors do not say what to change. These are the usual slips. */
static bool fail_with_yaml_advice(Arena *arena, Str text, Error *error)
{
    if (!error)
        return false;
    Str rest = str_skip(text, offset_of(text, error->line, 1));
    Str line;
    str_cut(rest, "\n", &line, NULL);
    str_take_while(&rest, ascii_is_space);
    bool is_item = str_take_prefix(&rest, "- ");
    const char *advice = "";
    if (error->code == ERROR_CODE_DUPLICATE_KEY)
        advice = "; merge the two";
    else if (str_contains(text, NO_BREAK_SPACE))
        advice = NO_BREAK_ADVICE;
    else if (str_starts_with(rest, "```"))
        advice = "; remove Markdown's ``` lines";
    else if (str_take_prefix(&rest, "condition:"))
        advice = "; is the condition in single quotes?";
    else if (str_contains(line, " *") || str_contains_any(line, "[* ,* [!") ||
             str_contains(line, ", !"))
        advice = "; a pattern that starts with '*' or '!' needs quotes";
    else if (is_item && error->code == ERROR_CODE_BLOCK_LAYOUT)
        advice = "; is it indented like the others?";
    error->cause = str_concat(arena, error->cause, str_from(advice));
    return false;
}

static bool parse(const Reader *reader, Layer *layer)
{
    if (!str_trim(layer->text).length)
        return fail_at(reader->arena, reader->error, 1, 1,
                       "the file is empty; to allow everything, write 'default: allow'");
    layer->root = yaml_parse(reader->arena, layer->text, reader->error);
    if (!layer->root)
        return fail_with_yaml_advice(reader->arena, layer->text, reader->error);
    return layer->root->type == VALUE_NULL ||
           expect_type(reader, layer->root, VALUE_OBJECT, "a policy file");
}

static Str identity_of(Arena *arena, Str file)
{
    return path_is_absolute(file) ? file_name_resolve(arena, STR_EMPTY, file, false) : file;
}

/* A policy may lie above the run's project, in a repository of dotfiles. */
static bool is_in_project(const PolicyUse *use, Str real)
{
    return path_is_within(use->run_context->project.resolved, real) ||
           path_is_within(use->project.resolved, real);
}

static bool locate_base(const Reader *reader, Str extending, Item item, Str *file)
{
    Arena *arena = reader->arena;
    Str name = *file = item.text;
    if (rules_is_preset(name))
        return true;
    if (str_contains(name, "://"))
        return reader_fail(reader, item.value, "'extends' takes presets and files, not URLs");
    Str folder = str_take_prefix(&name, "~/") ? reader->use->host->home : path_parent(extending);
    *file = path_absolute(arena, folder, path_from_native(arena, name));
    if (reader->use->role == ROLE_PROJECT && !is_in_project(reader->use, identity_of(arena, *file)))
        return reader_fail(reader, item.value,
                           "a project's policy cannot extend '%.*s', which is outside the project",
                           STR_ARG(item.text));
    if (reader->use->role == ROLE_FLOOR && name.length != item.text.length)
        return reader_fail(reader, item.value,
                           "the floor cannot extend a file in the home, which its user can change");
    if (path_is_absolute(*file) && file_link_status(arena, *file).kind != FILE_MISSING &&
        !file_is_folder(arena, *file))
        return true;
    if (str_contains_any(item.text, ". /"))
        return reader_fail(reader, item.value, "there is no file %.*s to extend", STR_ARG(*file));
    return reader_fail(reader, item.value, "no such file or preset: '%.*s'%s", STR_ARG(name),
                       choices_phrase(arena, name, PRESET_NAMES).data);
}

static bool fail_with_cycle(const Gathering *gathering, Item item, Str identity)
{
    const Reader *reader = gathering->reader;
    StrList names = {0};
    FOR_EACH (const Str, file, gathering->open) {
        if (names.count || str_equal(*file, identity))
            LIST_PUSH(reader->arena, &names, path_name(*file));
    }
    return reader_fail(reader, item.value, "'extends' makes a cycle: %s extends %.*s",
                       str_join(reader->arena, names, " extends ").data,
                       STR_ARG(path_name(identity)));
}

static bool gather(Gathering *gathering, Layer layer);

static bool gather_base(Gathering *gathering, Str extending, Item item)
{
    const Reader *reader = gathering->reader;
    Layer base = {0};
    if (!locate_base(reader, extending, item, &base.file))
        return fail_in_file(reader->error, extending);
    Str identity = identity_of(reader->arena, base.file);
    if (str_list_contains(gathering->open, identity))
        return fail_with_cycle(gathering, item, identity) || fail_in_file(reader->error, extending);
    if (str_list_contains(gathering->seen, identity))
        return true;
    if (gathering->seen.count == LAYER_LIMIT)
        return reader_fail(reader, item.value, "a policy can have at most %d files", LAYER_LIMIT) ||
               fail_in_file(reader->error, extending);
    LIST_PUSH(reader->arena, &reader->set->bases, base.file);
    return layer_read_text(reader->arena, base.file, &base.text, reader->error) &&
           gather(gathering, base);
}

static bool gather(Gathering *gathering, Layer layer)
{
    const Reader *reader = gathering->reader;
    Arena *arena = reader->arena;
    ItemList bases = {0};
    if (!parse(reader, &layer))
        return fail_in_file(reader->error, layer.file);
    const Value *extends = value_get(layer.root, "extends");
    if (extends) {
        if (!read_items(reader, extends, STR("extends"), &bases) ||
            (!bases.count && !reader_fail(reader, extends, "'extends' names nothing")))
            return fail_in_file(reader->error, layer.file);
    }
    /* The first file needs no looking up unless it could be met again. */
    Str identity = extends || gathering->seen.count ? identity_of(arena, layer.file) : layer.file;
    LIST_PUSH(arena, &gathering->seen, identity);
    LIST_PUSH(arena, &gathering->open, identity);
    FOR_EACH (const Item, base, bases) {
        if (!gather_base(gathering, layer.file, *base))
            return false;
    }
    gathering->open.count--;
    LayerList *layers = rules_is_preset(layer.file) ? &gathering->presets : &gathering->files;
    LIST_PUSH(arena, layers, layer);
    return true;
}

bool layers_gather(const Reader *reader, Str file, Str text, LayerList *layers)
{
    Gathering gathering = {reader};
    if (!gather(&gathering, (Layer){file, text}))
        return false;
    /* The strictest preset is on top, or a laxer one's allows would come before its denials. */
    *layers = (LayerList){0};
    for (Str rest = STR(PRESETS_BY_STRICTNESS), name; str_next_word(&rest, &name);) {
        FOR_EACH (const Layer, layer, gathering.presets) {
            if (str_equal(layer->file, name))
                LIST_PUSH(reader->arena, layers, *layer);
        }
    }
    FOR_EACH (const Layer, layer, gathering.files)
        LIST_PUSH(reader->arena, layers, *layer);
    return true;
}
