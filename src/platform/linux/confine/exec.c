/* Starting a program. Only the kernel can do that, so the call is judged and then let through, and
 * a second thread could change it in between. The new program is confined all the same. */
#include "platform/linux/confine/place.h"

#include "platform/path.h"

/* As in the kernel. */
enum {
    LONGEST_ARGUMENT = 128 * 1024,
    ARGUMENT_BYTES_LIMIT = 6 * 1024 * 1024,
    SCRIPT_HEAD = 256,
    INTERPRETER_LIMIT = 5,
};

#define LOADER_OPTIONS_WITH_VALUE                                                   \
    "--library-path --inhibit-rpath --audit --preload --argv0 --glibc-hwcaps-mask " \
    "--glibc-hwcaps-prepend"

/* The first is left out: it is only what the program is told that it is called. */
static long read_arguments(Call *call, StrList *words)
{
    size_t size = 0;
    for (uint64_t at = call->values[0]; at; at += sizeof(uint64_t)) {
        uint64_t address;
        Str word = STR_EMPTY;
        long result = caller_read(call, at, &address, sizeof address);
        if (result < 0 || !address)
            return result;
        result = caller_read_text(call, address, LONGEST_ARGUMENT, &word);
        size += word.length + sizeof address + 1;
        if (result == -ENAMETOOLONG || size > ARGUMENT_BYTES_LIMIT)
            return -E2BIG;
        if (result < 0)
            return result;
        if (at != call->values[0])
            LIST_PUSH(call->arena, words, word);
    }
    return 0;
}

/* A script's "#!" line goes before its own words. */
static StrList interpreter_words(Call *call, const Place *place, StrList words)
{
    StrList line = {0};
    char *head = ARENA_ARRAY(call->arena, char, SCRIPT_HEAD + 1);
    long path = (long)descriptor_path(call->arena, place->file);
    int file = call_keep(call, PERFORM(call, SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC));
    if (file < 0 || read(file, head, SCRIPT_HEAD) < 0)
        return line;
    Str rest = str_from(head);
    Str interpreter;
    str_cut(rest, "\n", &rest, NULL);
    if (!str_take_prefix(&rest, "#!") || !str_next_word(&rest, &interpreter))
        return line;
    LIST_PUSH(call->arena, &line, interpreter);
    if (str_trim(rest).length)
        LIST_PUSH(call->arena, &line, str_trim(rest));
    FOR_EACH (const Str, word, words)
        LIST_PUSH(call->arena, &line, *word);
    return line;
}

/* The dynamic loader runs a program without another `exec`. */
static StrList loaded_words(const Place *place, StrList words)
{
    Str name = path_name(place->names.real);
    if (!str_starts_with(name, "ld-") || !str_contains(name, ".so"))
        return (StrList){0};
    size_t first = 1;
    while (first < words.count && str_starts_with(words.items[first], "--"))
        first += str_is_one_of(words.items[first], LOADER_OPTIONS_WITH_VALUE) ? 2 : 1;
    return first < words.count ? (StrList){words.items + first, words.count - first} : (StrList){0};
}

/* Judges what would run in the program's place too. Only the command itself is concluded. */
static long judge_command(Call *call, Place place, StrList words)
{
    Attempt first = {0};
    for (int depth = 0; depth <= INTERPRETER_LIMIT; depth++) {
        Attempt attempt = {ATTEMPT_START, .file = place.names, .words = words};
        attempt.is_setuid =
            (place.status.stx_mode & S_ISUID) && place.status.stx_uid != call->jail->own.user;
        if (!call_permits(call, &attempt))
            return call_deny(call, &attempt);
        first = depth ? first : attempt;
        StrList next = loaded_words(&place, words);
        words = next.count ? next : interpreter_words(call, &place, words);
        if (!words.count ||
            place_find(call, &(Path){words.items[0], AT_FDCWD, true}, false, &place) < 0 ||
            !S_ISREG(place.status.stx_mode))
            break;
    }
    call_conclude(call, &first);
    return 0;
}

/* A search of PATH tries many places, and only the one that would start is a command. */
static long find_command(Call *call, Place *place, StrList *words)
{
    Path path;
    long result = path_read(call, 0, &path);
    path.follows_last = !(call->flags & AT_SYMLINK_NOFOLLOW);
    call->is_by_descriptor = !path.text.length && (call->flags & AT_EMPTY_PATH);
    if (result == 0)
        result = call->is_by_descriptor ? place_find_subject(call, true, LOCK_NOTHING, place)
                                        : place_find(call, &path, false, place);
    if (result < 0)
        return result;
    if (!S_ISREG(place->status.stx_mode))
        return S_ISLNK(place->status.stx_mode) ? -ELOOP : -EACCES;
    result = PERFORM(call, SYS_faccessat2, place->file, (long)"", X_OK, AT_EMPTY_PATH | AT_EACCESS);
    if (result == -EACCES)
        return result;
    LIST_PUSH(call->arena, words, path.text.length ? path.text : place->names.real);
    return read_arguments(call, words);
}

long handle_exec(Call *call)
{
    if (atomic_exchange(&call->jail->has_started, true)) {
        Place place;
        StrList words = {0};
        long result = find_command(call, &place, &words);
        if (result == 0)
            result = judge_command(call, place, words);
        if (result < 0)
            return result;
    }
    hand_over_await_copies(call->jail);
    return handle_new_identity(call);
}
