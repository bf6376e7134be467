#include "guard/secrets/search.h"

#include "formats/dotenv.h"
#include "formats/encoding.h"
#include "guard/secrets/stand_in.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/repository.h"

#include <openssl/sha.h>

enum { FOLDER_LIMIT = 2000 };

/* A file in one of these is still masked when it is read, but not known from the start. */
#define UNSEARCHED_FOLDERS ".git node_modules site-packages __pycache__ .venv vendor target"

/* Agents start a shell that reads most of these, and so would set the real value again. */
#define SHELL_FILES                                                                          \
    ".bashrc .bash_profile .bash_login .bash_aliases .bash_history .profile .zshrc .zshenv " \
    ".zprofile .zsh_history .config/fish/config.fish"

typedef struct Search {
    Arena *arena;
    const Vault *vault;
    StrList folders; /* nearest first */
    SecretFiles found;
} Search;

static bool is_in_index(Arena *arena, Str index, Str bytes)
{
    Str head = str_format(arena, "blob %zu", bytes.length);
    Str blob = str_concat(arena, (Str){head.data, head.length + 1}, bytes);
    unsigned char digest[SHA_DIGEST_LENGTH];
    return SHA1((const unsigned char *)blob.data, blob.length, digest) &&
           file_contains(arena, index, (Str){(const char *)digest, sizeof digest});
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
        } else if (is_template || dotenv_may_hold_secrets(name)) {
            Str path = path_join(arena, folder, name);
            str_list_add_once(
                arena, is_template ? &search->found.other_files : &search->found.env_files, path);
            if (is_template)
                note_placeholders(search, path);
        }
    }
    arena_free(&scratch);
}

SecretFiles secret_files_search(Arena *arena, const Vault *vault, const RunContext *context)
{
    Search search = {arena, vault};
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
