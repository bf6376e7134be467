#include "guard/secrets/search.h"

#include "formats/dotenv.h"
#include "formats/encoding.h"
#include "formats/git_patch.h"
#include "guard/audit/secrets.h"
#include "guard/secrets/stand_in.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

enum { FOLDER_LIMIT = 2000 };

/* A file in one of these is still masked when it is read, but not known from the start. */
#define UNSEARCHED_FOLDERS ".git node_modules site-packages __pycache__ .venv vendor target"

/* Agents start a shell that reads most of these, and so would set the real value again. */
#define SHELL_FILES                                                                          \
    ".bashrc .bash_profile .bash_login .bash_aliases .bash_history .profile .zshrc .zshenv " \
    ".zprofile .zsh_history .config/fish/config.fish"

#define KEY_FILES \
    ".netrc .npmrc .pypirc .pgpass .my.cnf .s3cfg id_rsa id_dsa id_ecdsa id_ed25519 kubeconfig"
#define KEY_EXTENSIONS "key pem p8 p12 pfx ppk jks keystore kdbx tfstate tfvars"

/* So that auth.json is taken for a secret, and auth.py is not. */
#define DATA_EXTENSIONS "json yaml yml toml ini cfg conf properties xml txt csv bak old"

typedef struct Search {
    Arena *arena;
    const Vault *vault;
    bool (*is_wanted)(Str name);
    StrList folders; /* nearest first */
    SecretFiles found;
} Search;

static bool is_in_index(Arena *arena, Str index, Str bytes)
{
    return file_contains(arena, index, git_blob_digest(arena, bytes));
}

/* The index names each file's contents by their digest. Asking git could run the project's code. */
bool secret_file_is_in_git(Arena *arena, Str path, Str bytes)
{
    Str top = repository_top(arena, path_parent(path));
    Str index = top.length ? repository_index_file(arena, top) : top;
    return index.length &&
           (is_in_index(arena, index, bytes) ||
            (str_contains(bytes, "\r\n") &&
             is_in_index(arena, index, str_replace(arena, bytes, "\r\n", STR("\n")))));
}

static void note_placeholders(Search *search, Str path)
{
    Arena *arena = search->arena;
    Str text;
    if (!file_read(arena, path, ENV_FILE_SIZE_LIMIT, &text, NULL) ||
        !encoding_decode(arena, text, &text, NULL, NULL))
        return;
    Dotenv dotenv = dotenv_parse(arena, text);
    FOR_EACH (const DotenvEntry, entry, dotenv.entries) {
        if (vault_find_secret(search->vault, entry->key) && !looks_like_key(entry->value))
            LIST_PUSH(arena, &search->found.placeholders, entry->value);
    }
}

static void search_folder(Search *search, Str folder, bool goes_down)
{
    Arena *arena = search->arena;
    Arena scratch = {0};
    FolderEntryList entries = {0};
    folder_list(&scratch, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str name = entry->name;
        bool is_template = str_contains(name, ".env") && dotenv_is_template(name);
        if (entry->kind == FILE_FOLDER) {
            if (goes_down && search->folders.count < FOLDER_LIMIT &&
                !str_is_one_of(name, UNSEARCHED_FOLDERS))
                LIST_PUSH(arena, &search->folders, path_join(arena, folder, name));
        } else if (is_template || search->is_wanted(name)) {
            Str path = path_join(arena, folder, name);
            str_list_add_once(
                arena, is_template ? &search->found.other_files : &search->found.env_files, path);
            if (is_template)
                note_placeholders(search, path);
        }
    }
    arena_free(&scratch);
}

static SecretFiles search_project(Search search, const RunContext *context)
{
    Arena *arena = search.arena;
    search_folder(&search, context->start.resolved, false);
    LIST_PUSH(arena, &search.folders, context->project.resolved);
    for (size_t i = 0; i < search.folders.count; i++)
        search_folder(&search, search.folders.items[i], true);

    /* python-dotenv looks upwards. */
    for (Str above = context->project.resolved; above.length > path_root_length(above);) {
        above = path_parent(above);
        if (file_is_regular(arena, path_join(arena, above, STR(".env"))))
            LIST_PUSH(arena, &search.found.env_files, path_join(arena, above, STR(".env")));
    }
    for (Str rest = STR(SHELL_FILES), name;
         context->home.written.length && str_next_word(&rest, &name);)
        LIST_PUSH(arena, &search.found.other_files, path_join(arena, context->home.written, name));
    return search.found;
}

SecretFiles secret_files_search(Arena *arena, const Vault *vault, const RunContext *context)
{
    return search_project((Search){arena, vault, dotenv_may_hold_secrets}, context);
}

bool secret_file_is_data(Str name)
{
    Str extension = path_extension(name);
    return !extension.length || str_is_one_of_any_case(extension, DATA_EXTENSIONS);
}

bool secret_file_has_name(Str name)
{
    if (dotenv_is_template(name))
        return false;
    if (dotenv_may_hold_secrets(name) || str_is_one_of(name, KEY_FILES) ||
        str_is_one_of_any_case(path_extension(name), KEY_EXTENSIONS))
        return true;
    Str stem = name;
    str_take_prefix(&stem, ".");
    str_cut(stem, ".", &stem, NULL);
    return secret_file_is_data(name) && (secret_has_name(stem) || str_ends_with(stem, "secrets"));
}

StrList secret_files_named(Arena *arena, const RunContext *context)
{
    Search search = {arena, .is_wanted = secret_file_has_name};
    Str home = context->home.resolved;
    FolderEntryList entries = {0};
    folder_list(arena, home, &entries, NULL);
    search_folder(&search, home, false);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (str_starts_with(entry->name, "."))
            search_folder(&search, path_join(arena, home, entry->name), false);
    }
    return search_project(search, context).env_files;
}
