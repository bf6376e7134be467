#include "guard/launch/hook_files.h"

#include "platform/file.h"
#include "platform/path.h"
#include "platform/public.h"
#include "platform/spare_folder.h"
#include "platform/store.h"

#define PYTHON_HOOK "sitecustomize.py"
#define PYTHON_BYTECODE "__pycache__"
#define NODE_BYTECODE "sentinelgate-compiled"
#define NODE_HOOK "sentinelgate-hook.js"

enum { IDLE_REALM_SECONDS = 7 * 24 * 60 * 60 };

static const unsigned char python_hook[] = {
#include "hooks/python/sitecustomize.py.inc"
};

static const unsigned char node_hook[] = {
#include "hooks/node/sentinelgate-hook.js.inc"
};

static const unsigned char node_parts[] = {
#include "hooks/node/sentinelgate-parts.js.inc"
};

/* Otherwise a package.json in some folder above could make the hook an ES module. */
static const char node_manifest[] = "{\"type\": \"commonjs\"}\n";

typedef struct Original {
    HookKind kind;
    const char *name;
    Str contents;
} Original;

static const Original originals[] = {
    {HOOK_PYTHON, PYTHON_HOOK, {(const char *)python_hook, sizeof(python_hook)}},
    {HOOK_NODE, "package.json", {node_manifest, sizeof(node_manifest) - 1}},
    {HOOK_NODE, "sentinelgate-parts.js", {(const char *)node_parts, sizeof(node_parts)}},
    {HOOK_NODE, NODE_HOOK, {(const char *)node_hook, sizeof(node_hook)}},
};

Str hook_files_path(Arena *arena, HookKind kind, Str folder)
{
    return path_join(arena, folder, kind == HOOK_PYTHON ? STR(PYTHON_HOOK) : STR(NODE_HOOK));
}

HookFiles hook_files_at(Arena *arena, Str root)
{
    Str node_folder = path_join(arena, root, STR("node"));
    return (HookFiles){root, path_join(arena, root, STR("python")), node_folder,
                       hook_files_path(arena, HOOK_NODE, node_folder)};
}

/* Memory that is used again is much quicker to read into than new pages. */
static bool is_copy(const Arena *arena, Str path, const Original *original)
{
    Arena scratch = {.out_of_memory = arena->out_of_memory};
    Str found;
    bool is_same = file_read(&scratch, path, original->contents.length, &found, NULL) &&
                   str_equal(found, original->contents);
    arena_free(&scratch);
    return is_same;
}

static bool write_copy(Arena *arena, Str path, const Original *original, Error *error)
{
    return folder_create(arena, path_parent(path), PERMISSIONS_PRIVATE, error) &&
           file_write_atomically(arena, path, original->contents, PERMISSIONS_PRIVATE, error);
}

bool hook_files_write(Arena *arena, HookKind kind, Str folder, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        Str path = path_join(arena, folder, str_from(originals[i].name));
        if (originals[i].kind != kind || is_copy(arena, path, &originals[i]))
            continue;
        if (file_link_status(arena, path).kind > FILE_UNREACHABLE) {
            fail(arena, error, "is in the hook's way: remove it, or choose another folder");
            return fail_in_file(error, path);
        }
        if (!write_copy(arena, path, &originals[i], error))
            return false;
    }
    return true;
}

static Str bytecode_folder(Arena *arena, HookKind kind, Str folder)
{
    return path_join(arena, folder,
                     kind == HOOK_PYTHON ? STR(PYTHON_BYTECODE) : STR(NODE_BYTECODE));
}

static void remove_bytecode(Arena *arena, HookKind kind, Str folder)
{
    folder = bytecode_folder(arena, kind, folder);
    FolderEntryList entries = {0};
    folder_list(arena, folder, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        if (str_starts_with(entry->name, kind == HOOK_PYTHON ? "sitecustomize." : "compiled."))
            file_remove(arena, path_join(arena, folder, entry->name), NULL);
    }
    folder_remove_if_empty(arena, folder);
}

bool hook_files_remove(Arena *arena, HookKind kind, Str folder, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        Str path = path_join(arena, folder, str_from(originals[i].name));
        if (originals[i].kind != kind || !is_copy(arena, path, &originals[i]))
            continue;
        remove_bytecode(arena, kind, folder);
        if (!file_remove(arena, path, error))
            return false;
    }
    folder_remove_if_empty(arena, folder);
    return true;
}

static HookFiles cached_below(Arena *arena, Str folder, Str realm)
{
    Str name = str_concat(arena, STR("hooks/" SENTINEL_ENV_HOOKS_HASH), realm);
    HookFiles files = hook_files_at(arena, path_join(arena, folder, name));
    files.realm = realm;
    return files;
}

/* Any other module there would be imported ahead of the standard library's, or of the hook. */
static bool remove_strays(Arena *arena, Str python_folder, Error *error)
{
    FolderEntryList entries;
    if (!folder_list(arena, python_folder, &entries, error))
        return false;
    FOR_EACH (const FolderEntry, entry, entries) {
        bool is_ours = str_is_one_of(entry->name, PYTHON_HOOK " " PYTHON_BYTECODE) ||
                       str_ends_with(entry->name, ".tmp"); /* another run is writing it */
        if (!is_ours &&
            !folder_remove_tree(arena, path_join(arena, python_folder, entry->name), error))
            return false;
    }
    return true;
}

static Str folder_of(const HookFiles *files, HookKind kind)
{
    return kind == HOOK_PYTHON ? files->python_folder : files->node_folder;
}

static bool mend(Arena *arena, const HookFiles *files, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        const Original *original = &originals[i];
        Str folder = folder_of(files, original->kind);
        Str path = path_join(arena, folder, str_from(original->name));
        if (is_copy(arena, path, original))
            continue;
        /* Both runtimes would trust the bytecode of a changed copy that had the same size. */
        remove_bytecode(arena, original->kind, folder);
        if (file_link_status(arena, path).kind > FILE_REGULAR)
            folder_remove_tree(arena, path, NULL);
        if (!write_copy(arena, path, original, error))
            return false;
    }
    return remove_strays(arena, files->python_folder, error);
}

bool hook_files_check_folder(Arena *arena, const Host *host, Str folder, Error *error)
{
    char separator = host_path_separator(host);
    if (folder.length && str_find_char(folder, separator) == STR_NOT_FOUND)
        return true;
    fail(arena, error, "cannot hold the hooks: PYTHONPATH has no way to quote '%c'", separator);
    return fail_in_file(error, folder);
}

Str hook_files_public_folder(Arena *arena, const Host *host)
{
    return str_concat(arena, spare_folder_path(arena, host), STR("-public"));
}

/* Only root's commands can become another user and keep their variables. */
static bool has_public_reserve(Arena *arena, const Host *host)
{
    return public_user_is_root() && public_can_enter(arena, host_temporary_folder(arena, host));
}

static Str reserve_folder(Arena *arena, const Host *host, bool is_public)
{
    Str folder = is_public ? hook_files_public_folder(arena, host) : host_state_folder(arena, host);
    return hook_files_check_folder(arena, host, folder, NULL) ? folder : STR_EMPTY;
}

static void add_reserve(HookFiles *files, const HookFiles *reserve, bool is_public)
{
    files->reserve_python_folder = reserve->python_folder;
    files->is_public = is_public;
    if (is_public)
        files->node_hook = reserve->node_hook;
}

HookFiles hook_files_cache_place(Arena *arena, const Host *host, Str realm)
{
    Str cache = host_cache_folder(arena, host);
    bool is_usable = hook_files_check_folder(arena, host, cache, NULL);
    HookFiles files =
        cached_below(arena, is_usable ? cache : spare_folder_path(arena, host), realm);
    bool is_public = has_public_reserve(arena, host);
    Str folder = reserve_folder(arena, host, is_public);
    HookFiles reserve = cached_below(arena, folder, realm);
    if (folder.length)
        add_reserve(&files, &reserve, is_public);
    return files;
}

/* There is one for each folder that a confined run has started in, so a new one displaces those
 * that are no longer used. Its folder's time is that of its last run. */
static void note_use_of_realm(Arena *arena, const Host *host, Str root)
{
    Str parent = path_parent(root);
    FolderEntryList entries = {0};
    if (!file_is_folder(arena, root))
        folder_list(arena, parent, &entries, NULL);
    FOR_EACH (const FolderEntry, entry, entries) {
        Str other = path_join(arena, parent, entry->name);
        if (str_contains(entry->name, REALM_MARK) &&
            host->now - file_link_status(arena, other).modified > IDLE_REALM_SECONDS)
            folder_remove_tree(arena, other, NULL);
    }
    file_touch(arena, root, host->now);
}

static bool fill_cache(Arena *arena, const Host *host, Str folder, Str realm, HookFiles *files,
                       Error *error)
{
    *files = cached_below(arena, folder, realm);
    if (!hook_files_check_folder(arena, host, folder, error))
        return false;
    if (realm.length)
        note_use_of_realm(arena, host, files->root);
    return mend(arena, files, error);
}

static bool publish(Arena *arena, Str folder, const HookFiles *files)
{
    bool is_public = true;
    for (size_t i = 0; i < COUNT_OF(originals); i++) {
        Str parent = folder_of(files, originals[i].kind);
        is_public &=
            public_share(arena, folder, path_join(arena, parent, str_from(originals[i].name)));
    }
    return is_public;
}

/* A run can do without one, and does if someone else has taken the public folder's name. */
static void fill_reserve(Arena *arena, const Host *host, HookFiles *files)
{
    bool is_public = has_public_reserve(arena, host);
    Str folder = reserve_folder(arena, host, is_public);
    if (is_public && folder.length && !public_folder_claim(arena, folder)) {
        folder = host_state_folder(arena, host);
        is_public = false;
    }
    HookFiles reserve;
    if (fill_cache(arena, host, folder, files->realm, &reserve, NULL))
        add_reserve(files, &reserve, is_public && publish(arena, folder, &reserve));
}

bool hook_files_cache(Arena *arena, const Host *host, Str realm, HookFiles *files, Error *error)
{
    Str spare;
    if (!fill_cache(arena, host, host_cache_folder(arena, host), realm, files, NULL) &&
        !(spare_folder_claim(arena, host, &spare, error) &&
          fill_cache(arena, host, spare, realm, files, error)))
        return false;
    fill_reserve(arena, host, files);
    return true;
}

static void add_compiled_folder(Arena *arena, HookKind kind, Str folder, StrList *folders)
{
    Str real = folder.length ? file_real_path(arena, folder) : STR_EMPTY;
    if (real.length)
        LIST_PUSH(arena, folders, bytecode_folder(arena, kind, real));
}

void hook_files_add_compiled_folders(Arena *arena, const HookFiles *files, StrList *folders)
{
    add_compiled_folder(arena, HOOK_PYTHON, files->python_folder, folders);
    add_compiled_folder(arena, HOOK_PYTHON, files->reserve_python_folder, folders);
    add_compiled_folder(arena, HOOK_NODE, path_parent(files->node_hook), folders);
}

void hook_files_restore(const Host *host, const HookFiles *files)
{
    Arena arena = {0};
    HookFiles again;
    if (!file_is_regular(&arena, files->node_hook) ||
        !file_is_regular(&arena, hook_files_path(&arena, HOOK_PYTHON, files->python_folder)))
        hook_files_cache(&arena, host, files->realm, &again, NULL);
    arena_free(&arena);
}
