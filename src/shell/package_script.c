#include "shell/package_script.h"

#include "formats/json.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"
#include "shell/options.h"
#include "shell/walk.h"

#define NODE_MODULE_OPTIONS "-r --require --import --loader --experimental-loader"

enum { MANIFEST_LIMIT = 16 * 1024 * 1024 };

static bool may_be_value(StrList words, size_t index)
{
    Str option = words.items[index - 1];
    bool is_script = str_is_one_of(path_extension(words.items[index]), "js cjs mjs ts cts mts");
    return str_starts_with(option, "-") && !str_contains(option, "=") &&
           (!is_script || str_is_one_of(option, NODE_MODULE_OPTIONS));
}

/* Of a repeated name, Node takes the first. */
static Str script_line(const Value *manifest, Str name)
{
    FOR_EACH (const Member, script, value_members(value_get(manifest, "scripts"))) {
        if (str_equal(script->key, name))
            return value_text(script->value);
    }
    return STR_EMPTY;
}

/* Node passes on what follows its own options, with or without a "--". */
static Str script_name(StrList words, StrList *arguments)
{
    Str name = STR_EMPTY;
    size_t index = 1;
    for (; index < words.count && !str_is(words.items[index], "--"); index++) {
        Str word = words.items[index];
        if (str_is(word, "--run") && index + 1 < words.count)
            name = words.items[++index];
        else if (str_take_prefix(&word, "--run="))
            name = word;
        else if (!str_starts_with(word, "-") && (name.length || !may_be_value(words, index)))
            break;
    }
    bool has_separator = index < words.count && str_is(words.items[index], "--");
    *arguments = words_after(words, index + has_separator);
    return name;
}

PackageScript package_script_find(Arena *arena, const Host *host, Str folder, StrList words)
{
    StrList arguments;
    Str name = script_name(words, &arguments);
    if (!name.length ||
        !str_is_one_of(file_name_of_program(arena, host->os, words.items[0]), "node nodejs"))
        return (PackageScript){0};
    folder = file_real_path(arena, folder);
    Str text;
    while (!file_read(arena, path_join(arena, folder, STR("package.json")), MANIFEST_LIMIT, &text,
                      NULL)) {
        if (folder.length <= path_root_length(folder))
            return (PackageScript){0};
        folder = path_parent(folder);
    }
    const Value *manifest = json_parse(arena, text, JSON_LONE_SURROGATES | JSON_ANY_BYTES, NULL);
    Str line = script_line(manifest, name);
    if (line.length && arguments.count)
        line = str_format(arena, "%.*s %s", STR_ARG(line),
                          str_to_c(arena, quote_command(arena, SHELL_POSIX, arguments)));
    return (PackageScript){line, folder, text.length, .is_unreadable = !manifest};
}

void walk_package_script(Walk *walk, StrList words)
{
    Scope before = walk->scope;
    FOR_EACH (const Str, folder, before.folders) {
        PackageScript script = package_script_find(walk->arena, walk->host, *folder, words);
        if (script.is_unreadable)
            walk_give_up(walk, PACKAGE_SCRIPT_UNREADABLE);
        if (!walk_spend(walk, script.bytes_read) || !script.line.length)
            continue;
        walk_change_folder(walk, script.folder);
        walk_line(walk, script.line);
        walk->scope = before;
    }
}
