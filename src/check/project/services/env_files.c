#include "check/project/services/env_files.h"

#include "check/project/services/env_example.h"
#include "platform/path.h"

/* The files that loaders read in development, the strongest first. */
static const struct {
    const char *name;
    bool is_private;
} layers[] = {
    {".env.development.local", true},
    {".env.dev.local", true},
    {".env.local", true},
    {".dev.vars", true},
    {".env.development", false},
    {".env.dev", false},
    {".env", true},
    {".env.defaults", false},
};

/* Frameworks compile variables with these prefixes into what they send to browsers. */
static const char *const public_prefixes[] = {
    "EXPO_PUBLIC_", "GATSBY_",    "NEXT_PUBLIC_", "NUXT_PUBLIC_",
    "PUBLIC_",      "REACT_APP_", "VITE_",        "VUE_APP_",
};

/* Packages whose documentation says to commit .env and keep secrets in .env.local. */
static const struct {
    const char *manifest;
    const char *package;
    const char *reason;
} committing_packages[] = {
    {"composer.json", "symfony/flex", "as Symfony intends"},
    {"composer.json", "symfony/framework-bundle", "as Symfony intends"},
    {"composer.json", "symfony/dotenv", "as Symfony intends"},
    {"package.json", "react-scripts", "as Create React App intends"},
    {"package.json", "dotenv-flow", "as dotenv-flow intends"},
};

/* Whether the loader of a folder that holds one of the files ends `A=x#y` at the `#`. The first
 * row that applies decides, since a package.json also lies beside other languages. */
static const struct {
    const char *files;
    bool ends_values_at_hash;
} loaders[] = {
    {"artisan Gemfile", true}, /* phpdotenv 5, the dotenv gem 3 */
    {"pyproject.toml requirements.txt Pipfile manage.py go.mod Cargo.toml composer.json", false},
    {"package.json deno.json deno.jsonc", true}, /* npm's dotenv, Node.js 22 */
};

EnvFile env_file_read(const Reader *reader, Str path)
{
    EnvFile file = {.path = path};
    file.is_special = reader_kind(reader, file.path) == FILE_SPECIAL;
    Str text = STR_EMPTY;
    file.is_read = !file.is_special && reader_text(reader, file.path, &text);
    if (!file.is_read)
        return file;
    file.text = text;
    file.encoding = reader_encoding(reader, file.path);
    file.dotenv = dotenv_parse(reader->arena, text);
    if (file.dotenv.fault)
        reader_problem(reader, (Source){file.path, file.dotenv.fault_line}, "%s",
                       file.dotenv.fault);
    return file;
}

static EnvFile read_file(const Reader *reader, Str folder, const FolderEntry *entry)
{
    EnvFile file = env_file_read(reader, path_join(reader->arena, folder, entry->name));
    file.is_link = entry->kind == FILE_LINK;
    size_t row = 0;
    while (row < COUNT_OF(loaders) && !reader_find(reader, folder, loaders[row].files).length)
        row++;
    if (row < COUNT_OF(loaders) && loaders[row].ends_values_at_hash)
        dotenv_end_values_at_hash(&file.dotenv);
    return file;
}

static bool is_public(const DotenvEntry *entry)
{
    for (size_t index = 0; index < COUNT_OF(public_prefixes); index++)
        if (str_starts_with(entry->key, public_prefixes[index]))
            return true;
    return false;
}

static bool is_encrypted(const DotenvEntry *entry)
{
    return str_starts_with(entry->value, "encrypted:");
}

static const char *framework_reason(const Reader *reader, Str folder)
{
    static const char *const sections[] = {"require", "dependencies", "devDependencies"};
    if (reader_has(reader, folder, "symfony.lock"))
        return committing_packages[0].reason;
    for (size_t row = 0; row < COUNT_OF(committing_packages); row++) {
        Str path = reader_path(reader, folder, committing_packages[row].manifest);
        const Value *manifest = reader_parse(reader, path, SYNTAX_JSON);
        for (size_t index = 0; index < COUNT_OF(sections); index++)
            if (value_get(value_get(manifest, sections[index]), committing_packages[row].package))
                return committing_packages[row].reason;
    }
    return NULL;
}

static const char *shared_reason(const Reader *reader, Str folder, const EnvFile *file)
{
    size_t public_count = 0;
    FOR_EACH (const DotenvEntry, entry, file->dotenv.entries) {
        if (is_encrypted(entry))
            return "as dotenvx intends";
        public_count += is_public(entry);
    }
    if (!str_is(path_name(file->path), ".env"))
        return NULL;
    if (public_count && public_count == file->dotenv.entries.count)
        return "with only variables that browsers see anyway";
    return framework_reason(reader, folder);
}

/* ".env" is also a common name for a virtualenv. */
static bool is_file(const Reader *reader, Str folder, const FolderEntry *entry)
{
    return reader_kind(reader, path_join(reader->arena, folder, entry->name)) != FILE_FOLDER;
}

static void read_layers(const Reader *reader, FolderEntryList entries, EnvFolder *folder)
{
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++) {
        FOR_EACH (const FolderEntry, entry, entries) {
            if (!str_is(entry->name, layers[layer].name) || !is_file(reader, folder->path, entry))
                continue;
            EnvFile file = read_file(reader, folder->path, entry);
            file.is_private = layers[layer].is_private;
            file.shared_reason = shared_reason(reader, folder->path, &file);
            LIST_PUSH(reader->arena, &folder->files, file);
        }
    }
}

static void read_examples(const Reader *reader, FolderEntryList entries, bool wants_variants,
                          EnvFolder *folder)
{
    FOR_EACH (const FolderEntry, entry, entries) {
        ExampleName name = env_example_name(entry->name);
        if (!name.target || name.is_variant != wants_variants ||
            !is_file(reader, folder->path, entry))
            continue;
        EnvFile file = read_file(reader, folder->path, entry);
        bool is_taken = reader_has_folder(reader, folder->path, name.target);
        file.target = reader_path(reader, folder->path, is_taken ? ".env.local" : name.target);
        file.is_variant = name.is_variant;
        LIST_PUSH(reader->arena, &folder->examples, file);
    }
}

static EnvFolder read_folder(const Reader *reader, Str path)
{
    FolderEntryList listing = reader_list(reader, path);
    FolderEntryList entries = {0};
    FOR_EACH (const FolderEntry, entry, listing)
        if (str_contains(entry->name, "env") || str_starts_with(entry->name, ".dev.vars"))
            LIST_PUSH(reader->arena, &entries, *entry);

    EnvFolder folder = {.path = path};
    read_layers(reader, entries, &folder);
    read_examples(reader, entries, false, &folder);
    if (!folder.examples.count)
        read_examples(reader, entries, true, &folder);
    return folder;
}

const EnvFiles *env_files_read(const Reader *reader)
{
    EnvFiles *files = ARENA_NEW(reader->arena, EnvFiles);
    LIST_PUSH(reader->arena, &files->folders, read_folder(reader, STR_EMPTY));
    FOR_EACH (const Str, path, reader->project->folders)
        if (path->length)
            LIST_PUSH(reader->arena, &files->folders, read_folder(reader, *path));
    for (size_t index = 1; index < files->folders.count; index++)
        files->folders.items[index].outer = files->folders.items;
    return files;
}

static bool find_in(EnvFileList files, Str name, EnvValue *value)
{
    FOR_EACH (const EnvFile, file, files) {
        const DotenvEntry *entry = dotenv_find(&file->dotenv, name);
        if (entry) {
            *value = (EnvValue){entry->value, file, entry};
            return true;
        }
    }
    return false;
}

/* Nobody knows which variant will be copied, so a value counts only if all of them give it. */
static bool find_in_examples(EnvFileList examples, Str name, EnvValue *value)
{
    if (!find_in(examples, name, value))
        return false;
    FOR_EACH (const EnvFile, example, examples) {
        const DotenvEntry *entry = dotenv_find(&example->dotenv, name);
        if (example->is_variant && (!entry || !str_equal(entry->value, value->text)))
            return false;
    }
    return true;
}

bool env_scope_find(const EnvScope *scope, Str name, EnvValue *value)
{
    *value = (EnvValue){0};
    if (environment_find(scope->environment, name, &value->text))
        return true;
    for (const EnvFolder *folder = scope->folder; folder; folder = folder->outer)
        if (find_in(folder->files, name, value))
            return true;
    for (const EnvFolder *folder = scope->folder; folder; folder = folder->outer)
        if (scope->uses_examples && find_in_examples(folder->examples, name, value))
            return true;
    return false;
}

static bool look_up(const void *scope, Str name, Binding *binding)
{
    EnvValue value;
    if (!env_scope_find(scope, name, &value))
        return false;
    *binding = (Binding){value.text, .is_template = value.entry && !value.entry->is_literal};
    return true;
}

Interpolation env_scope_expand(Arena *arena, const EnvScope *scope, Str text)
{
    return interpolate(arena, text, look_up, scope);
}

Str env_scope_get(Arena *arena, const EnvScope *scope, Str name)
{
    Binding binding = {0};
    look_up(scope, name, &binding);
    return binding.is_template ? env_scope_expand(arena, scope, binding.value).text : binding.value;
}
