#include "guard/secrets/masks.h"

#include "formats/encoding.h"
#include "guard/secrets/env_text.h"
#include "guard/secrets/search.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/path.h"

#include <stdlib.h>
#include <uv.h>

/* We see a file opened, not written. What it holds this soon after is taken to be the run's. */
enum { WRITING_TAKES_SECONDS = 2 };

/* How a secret is told in a file. */
typedef enum Form { NOT_AT_ALL, BY_NAME, BY_VALUE } Form;

struct Masks {
    Vault *vault;
    LinkedFolder project;
    StrList files;
    Map env_files; /* that held a secret at the start, by real path, as are all the next */
    Map other_files;

    uv_mutex_t mutex; /* for the rest */
    Arena memory;
    Map changes;    /* when the run last changed a file, in seconds */
    StrList served; /* with a stand-in in them */
};

static Form form_of(const Masks *masks, FileNames name)
{
    if (map_get(&masks->env_files, name.real))
        return BY_NAME;
    if (map_get(&masks->other_files, name.real) ||
        (str_starts_with(name.real, "/proc/") && str_ends_with(name.real, "/cmdline")))
        return BY_VALUE;
    Str spellings[] = {name.written, name.real};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (dotenv_may_hold_secrets(path_name(spellings[i])) &&
            (path_is_within(masks->project.resolved, spellings[i]) ||
             path_is_within(masks->project.written, spellings[i])))
            return BY_NAME;
    }
    return NOT_AT_ALL;
}

typedef struct View {
    Secrecy secrecy;
    MaskedText masked;
    bool is_unread; /* so `masked` is not the file's text */
} View;

/* Of a file that is too large, no text, or a pipe such as secret managers offer. */
static View view_from_afar(const Masks *masks, Arena *arena, Str path, Form form)
{
    FileKind kind = file_status(arena, path).kind;
    View harmless = {.is_unread = kind != FILE_MISSING};
    if (form == BY_VALUE)
        return harmless;
    bool may_hold = kind == FILE_SPECIAL && !str_is(file_real_path(arena, path), "/dev/null");
    SecretEntryList secrets = vault_secrets(masks->vault);
    FOR_EACH (const SecretEntry, secret, secrets)
        may_hold = may_hold || file_contains(arena, path, secret->name);
    if (!may_hold)
        return harmless;
    View view = {SECRECY_UNCLEAR};
    LIST_PUSH(arena, &view.masked.notes,
              (Error){.cause = STR(
                          "it is no text file of up to 1 MiB, so a confined run cannot read it")});
    return view;
}

static bool is_runs_own(Masks *masks, Arena *arena, Str path)
{
    uv_mutex_lock(&masks->mutex);
    const int64_t *change = map_get(&masks->changes, path);
    int64_t changed = change ? *change : 0;
    uv_mutex_unlock(&masks->mutex);
    return changed && llabs(file_status(arena, path).modified - changed) <= WRITING_TAKES_SECONDS;
}

static View view_of_bytes(const Masks *masks, Arena *arena, Str path, Str bytes, Form form,
                          const Masking *masking)
{
    Str text;
    Encoding encoding = ENCODING_UTF8;
    if (form == BY_VALUE) {
        text = vault_disguise(masks->vault, arena, bytes, USERS_TEXT);
        return (View){str_equal(text, bytes) ? SECRECY_NONE : SECRECY_MASKED, {text}};
    }
    if (!encoding_decode(arena, bytes, &text, &encoding, NULL))
        return view_from_afar(masks, arena, path, form);
    View view = {SECRECY_MASKED, env_text_mask(arena, masking, text)};
    if (view.masked.is_unclear) {
        view.secrecy = SECRECY_UNCLEAR;
    } else if (str_equal(view.masked.text, text)) {
        view.secrecy = SECRECY_NONE;
        view.masked.text = bytes;
    } else if (encoding == ENCODING_UTF8_BOM) {
        view.masked.text = str_concat(arena, STR("\xEF\xBB\xBF"), view.masked.text);
    }
    return view;
}

/* Were a file masked that git has as it is, git would take it for changed, and commit the stand-in.
 */
static View view_of(Masks *masks, Arena *arena, Str path, Form form, bool keeps)
{
    Str bytes;
    if (!file_read(arena, path, ENV_FILE_SIZE_LIMIT, &bytes, NULL))
        return view_from_afar(masks, arena, path, form);
    Masking masking = {masks->vault, path, keeps, is_runs_own(masks, arena, path)};
    bool is_in_project = path_is_within(masks->project.resolved, path);
    if (is_in_project)
        masking.place = path_below(masks->project.resolved, path);
    if (!is_in_project || !secret_file_is_in_git(arena, path, bytes))
        return view_of_bytes(masks, arena, path, bytes, form, &masking);

    View view = {SECRECY_NONE, {bytes}};
    masking = (Masking){masks->vault, .only_keys = true};
    if (view_of_bytes(masks, arena, path, bytes, form, &masking).secrecy != SECRECY_NONE)
        LIST_PUSH(arena, &view.masked.notes,
                  (Error){.cause = STR("git has this file, so the secret in it is not masked")});
    return view;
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
    FOR_EACH (const Error, note, view.masked.notes)
        LIST_PUSH(arena, warnings, (Error){path, note->line, .cause = note->cause});
    if (view.secrecy == SECRECY_NONE)
        return;
    map_add(arena, form == BY_NAME ? &masks->env_files : &masks->other_files,
            file_real_path(arena, path));
    LIST_PUSH(arena, &masks->files, path);
    policy_protect_secret_file(policy, path);
}

Masks *masks_create(Arena *arena, Vault *vault, Policy *policy, WarningList *warnings)
{
    const RunContext *context = policy_run_context(policy);
    SecretFiles found = secret_files_search(arena, vault, context);
    Masks *masks = ARENA_NEW(arena, Masks);
    *masks = (Masks){vault, context->project};
    vault_end_inherited(vault, found.placeholders);
    uv_mutex_init(&masks->mutex);

    /* A file may have a value under another name, so all must be known first. */
    StrList readable = {0};
    FOR_EACH (const Str, path, found.env_files) {
        if (is_hidden(arena, policy, *path))
            continue;
        view_of(masks, arena, *path, BY_NAME, true);
        LIST_PUSH(arena, &readable, *path);
    }
    FOR_EACH (const Str, path, readable)
        adopt(arena, masks, policy, *path, BY_NAME, warnings);
    FOR_EACH (const Str, path, found.other_files)
        adopt(arena, masks, policy, *path, BY_VALUE, warnings);
    return masks;
}

void masks_free(Masks *masks)
{
    if (!masks)
        return;
    uv_mutex_destroy(&masks->mutex);
    arena_free(&masks->memory);
}

StrList masks_files(const Masks *masks)
{
    return masks->files;
}

bool masks_may_apply(const Masks *masks, FileNames name)
{
    return name.real.length && form_of(masks, name) != NOT_AT_ALL;
}

/* An editor may just be replacing a file that held one at the start, so its absence proves nothing.
 */
Secrecy masks_examine(Masks *masks, Arena *arena, FileNames name)
{
    if (!masks_may_apply(masks, name))
        return SECRECY_NONE;
    Secrecy secrecy = view_of(masks, arena, name.real, form_of(masks, name), false).secrecy;
    bool held_one =
        map_get(&masks->env_files, name.real) || map_get(&masks->other_files, name.real);
    return secrecy == SECRECY_NONE && held_one ? SECRECY_MASKED : secrecy;
}

bool masks_contents(Masks *masks, Arena *arena, FileNames name, Str *contents)
{
    Form form = form_of(masks, name);
    View view = view_of(masks, arena, name.real, form, true);
    uv_mutex_lock(&masks->mutex);
    if (form == BY_NAME && view.secrecy != SECRECY_NONE &&
        !str_list_contains(masks->served, name.real))
        LIST_PUSH(&masks->memory, &masks->served, str_copy(&masks->memory, name.real));
    uv_mutex_unlock(&masks->mutex);
    *contents = view.masked.text;
    return !view.is_unread;
}

void masks_note_change(Masks *masks, FileNames name)
{
    Arena *memory = &masks->memory;
    if (!masks_may_apply(masks, name))
        return;
    uv_mutex_lock(&masks->mutex);
    int64_t *change = map_get(&masks->changes, name.real);
    if (!change)
        *map_slot(memory, &masks->changes, str_copy(memory, name.real)) = change =
            ARENA_NEW(memory, int64_t);
    *change = clock_wall_us() / MICROSECONDS_PER_SECOND;
    uv_mutex_unlock(&masks->mutex);
}

Str masks_served_in(Masks *masks, Str folder)
{
    Str found = STR_EMPTY;
    uv_mutex_lock(&masks->mutex);
    FOR_EACH (const Str, path, masks->served) {
        if (folder.length && path_is_within(folder, *path))
            found = *path;
    }
    uv_mutex_unlock(&masks->mutex);
    return found;
}
