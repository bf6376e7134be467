/* The functions by which a Makefile lists its sources and objects. */
#include "check/runtimes/c/make/make.h"

#include "base/buffer.h"
#include "platform/path.h"

/* What the `%` of the pattern stands for in `word`. False when the word does not fit. */
static bool match(Str pattern, const char *wildcard, Str word, Str *stem)
{
    Str prefix = pattern;
    Str suffix = STR_EMPTY;
    bool is_open = str_cut(pattern, wildcard, &prefix, &suffix);
    *stem = str_slice(word, prefix.length, word.length - suffix.length);
    return is_open ? word.length >= prefix.length + suffix.length && str_has_prefix(word, prefix) &&
                         str_has_suffix(word, suffix)
                   : str_equal(word, pattern);
}

/* Only for sources, since any other file may be the machine's or a product of the build. */
static void add_files(Make *make, Str pattern, Buffer *out)
{
    Str written = path_parent(pattern);
    Str folder = build_path(make->build, make->folder, written);
    FolderEntryList entries = reader_list(make->build->reader, folder);
    size_t before = out->length;
    Str stem;
    make->build->logic.steps += entries.count;
    FOR_EACH (const FolderEntry, entry, entries)
        if (str_is_one_of(path_extension(pattern), C_SOURCES) &&
            match(path_name(pattern), "*", entry->name, &stem))
            buffer_format(out, "%.*s ", STR_ARG(path_join(make->arena, written, entry->name)));
    if (out->length == before)
        buffer_add_c(out, UNKNOWN " ");
}

Str make_map_words(Make *make, Str function, Str arguments)
{
    enum { RESULT_LIMIT = 64 * 1024 };
    Arena *arena = make->arena;
    Str first = STR_EMPTY;
    Str second = STR_EMPTY;
    if (!str_is(function, "wildcard") && !str_cut(arguments, ",", &first, &arguments))
        return STR(UNKNOWN);
    if (str_is(function, "patsubst") && !str_cut(arguments, ",", &second, &arguments))
        return STR(UNKNOWN);
    first = str_trim(first);
    second = str_trim(second);
    if (!is_known(first))
        return STR(UNKNOWN);
    Buffer out = {.arena = arena};
    for (Str word, stem; out.length < RESULT_LIMIT && str_next_word(&arguments, &word) &&
                         build_step(make->build);) {
        Str prefix;
        Str suffix;
        if (str_is(function, "wildcard")) {
            add_files(make, word, &out);
            continue;
        }
        if (str_is(function, "addprefix"))
            word = str_concat(arena, first, word);
        else if (str_is(function, "addsuffix"))
            word = str_concat(arena, word, first);
        else if (match(first, "%", word, &stem))
            word = str_cut(second, "%", &prefix, &suffix)
                       ? str_concat(arena, prefix, str_concat(arena, stem, suffix))
                       : second;
        buffer_format(&out, "%.*s ", STR_ARG(word));
    }
    return str_trim(buffer_text(&out));
}
