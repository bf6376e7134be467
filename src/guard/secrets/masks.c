#include "guard/secrets/masks.h"

#include "formats/encoding.h"
#include "guard/secrets/env_text.h"
#include "platform/file.h"
#include "platform/file_name.h"
#include "platform/path.h"

enum { FILE_SIZE_LIMIT = 1024 * 1024, FOLDER_LIMIT = 2000 };

/* A file in one of these is still masked when it is read, but not known from the start. */
#define UNSEARCHED_FOLDERS ".git node_modules site-packages __pycache__ .venv vendor target"

/* Agents start a shell that reads these, and so would set the real value again. */
#define START_UP_FILES \
    ".bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .config/fish/config.fish"

typedef enum Form { FORM_NONE, FORM_ENV, FORM_OTHER } Form;

struct Masks {
    Vault *vault;
    LinkedFolder project;
    StrList placeholders; /* what templates give as a secret's value */
    StrList files;
    Map env_files; /* by real path, as are the next */
    Map other_files;
};

static Form form_of(const Masks *masks, FileNames name)
{
    if (map_get(&masks->env_files, name.real))
        return FORM_ENV;
    if (map_get(&masks->other_files, name.real) ||
        (str_starts_with(name.real, "/proc/") && str_ends_with(name.real, "/cmdline")))
        return FORM_OTHER;
    Str spellings[] = {name.written, name.real};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (dotenv_may_hold_secrets(path_name(spellings[i])) &&
            (path_is_within(masks->project.resolved, spellings[i]) ||
             path_is_within(masks->project.written, spellings[i])))
            return FORM_ENV;
    }
    return FORM_NONE;
}

typedef struct View {
    Secrecy secrecy;
    MaskedText masked;
} View;

/* What we cannot read, the run cannot either; but it could read what is too much for us. */
static View view_of(const Masks *masks, Arena *arena, Str path, Form form, bool keeps)
{
    Str bytes;
    Str text;
    Encoding encoding = ENCODING_UTF8;
    Error error;
    if (!file_read(arena, path, FILE_SIZE_LIMIT, &bytes, &error))
        return (View){error.code == ERROR_CODE_PAST_LIMIT && form == FORM_ENV ? SECRECY_UNCLEAR
                                                                              : SECRECY_NONE};
    if (form == FORM_OTHER) {
        text = vault_disguise(masks->vault, arena, bytes, USERS_TEXT);
        return (View){str_equal(text, bytes) ? SECRECY_NONE : SECRECY_MASKED, {text}};
    }
    if (!encoding_decode(arena, bytes, &text, &encoding, NULL))
        return (View){SECRECY_UNCLEAR};
    View view = {SECRECY_MASKED,
                 env_text_mask(arena, masks->vault, keeps, masks->placeholders, text)};
    if (view.masked.unclear_line)
        view.secrecy = SECRECY_UNCLEAR;
    else if (str_equal(view.masked.text, text))
        view = (View){SECRECY_NONE, {bytes, .reference_line = view.masked.reference_line}};
    else if (encoding == ENCODING_UTF8_BOM)
        view.masked.text = str_concat(arena, STR("\xEF\xBB\xBF"), view.masked.text);
    return view;
}

typedef struct Search {
    Arena *arena;
    Masks *masks;
    StrList folders; /* nearest first */
    StrList files;
} Search;

static void note_placeholders(Search *search, Str path)
{
    Arena *arena = search->arena;
    Str text;
    if (!file_read(arena, path, FILE_SIZE_LIMIT, &text, NULL) ||
        !encoding_decode(arena, text, &text, NULL, NULL))
        return;
    Dotenv dotenv = dotenv_parse(arena, text);
    FOR_EACH (const DotenvEntry, entry, dotenv.entries) {
        if (vault_find_secret(search->masks->vault, entry->key))
            LIST_PUSH(arena, &search->masks->placeholders, entry->value);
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
        if (entry->kind != FILE_FOLDER && dotenv_may_hold_secrets(name))
            str_list_add_once(arena, &search->files, path_join(arena, folder, name));
        else if (entry->kind == FILE_REGULAR && str_contains(name, ".env") &&
                 dotenv_is_template(name))
            note_placeholders(search, path_join(arena, folder, name));
        else if (entry->kind == FILE_FOLDER && goes_down && search->folders.count < FOLDER_LIMIT &&
                 !str_is_one_of(name, UNSEARCHED_FOLDERS))
            LIST_PUSH(arena, &search->folders, path_join(arena, folder, name));
    }
    arena_free(&scratch);
}

static bool is_hidden(Arena *arena, Policy *policy, Str path)
{
    ActionRequest request = {STR(SOURCE_KERNEL), .type = STR(ACTION_FILE_ACCESS),
                             .name = STR("open"), .path = path, .access = ACCESS_READ};
    return policy_preview(policy, arena, &request, 0).ruling != RULING_ALLOW;
}

static void adopt(Arena *arena, Masks *masks, Policy *policy, Str path, Form form,
                  WarningList *warnings)
{
    View view = view_of(masks, arena, path, form, true);
    if (view.masked.reference_line)
        LIST_PUSH(arena, warnings,
                  (Error){path, view.masked.reference_line,
                          .cause = STR(
                              "this secret takes its value from elsewhere, which is not masked")});
    if (view.secrecy == SECRECY_UNCLEAR)
        LIST_PUSH(
            arena, warnings,
            (Error){
                path, view.masked.unclear_line,
                .cause =
                    view.masked.unclear_line
                        ? STR("where this secret ends is unclear, so a confined run cannot read the file; put the value in quotes")
                        : STR("it is too large or not text, so a confined run cannot read it")});
    if (view.secrecy == SECRECY_NONE)
        return;
    map_add(arena, form == FORM_ENV ? &masks->env_files : &masks->other_files,
            file_real_path(arena, path));
    LIST_PUSH(arena, &masks->files, path);
    policy_protect_secret_file(policy, path);
}

Masks *masks_create(Arena *arena, Vault *vault, Policy *policy, WarningList *warnings)
{
    const RunContext *context = policy_run_context(policy);
    Masks *masks = ARENA_NEW(arena, Masks);
    *masks = (Masks){vault, context->project};
    Search search = {arena, masks};
    search_folder(&search, context->start.resolved, false);
    LIST_PUSH(arena, &search.folders, context->project.resolved);
    for (size_t i = 0; i < search.folders.count; i++)
        search_folder(&search, search.folders.items[i], true);

    /* A file may have a value under another name, so all must be known first. */
    StrList readable = {0};
    FOR_EACH (const Str, path, search.files) {
        if (is_hidden(arena, policy, *path))
            continue;
        view_of(masks, arena, *path, FORM_ENV, true);
        LIST_PUSH(arena, &readable, *path);
    }
    FOR_EACH (const Str, path, readable)
        adopt(arena, masks, policy, *path, FORM_ENV, warnings);
    for (Str rest = STR(START_UP_FILES), name;
         context->home.written.length && str_next_word(&rest, &name);)
        adopt(arena, masks, policy, path_join(arena, context->home.written, name), FORM_OTHER,
              warnings);
    return masks;
}

StrList masks_files(const Masks *masks)
{
    return masks->files;
}

bool masks_may_apply(const Masks *masks, FileNames name)
{
    return name.real.length && form_of(masks, name) != FORM_NONE;
}

/* An editor may just be replacing a file that is known to hold one, so its absence proves nothing.
 */
Secrecy masks_examine(const Masks *masks, Arena *arena, FileNames name)
{
    if (!masks_may_apply(masks, name))
        return SECRECY_NONE;
    Secrecy secrecy = view_of(masks, arena, name.real, form_of(masks, name), false).secrecy;
    bool is_known =
        map_get(&masks->env_files, name.real) || map_get(&masks->other_files, name.real);
    return secrecy == SECRECY_NONE && is_known ? SECRECY_MASKED : secrecy;
}

Str masks_contents(const Masks *masks, Arena *arena, FileNames name)
{
    return view_of(masks, arena, name.real, form_of(masks, name), true).masked.text;
}
