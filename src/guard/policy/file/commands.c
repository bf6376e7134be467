/* The entries of `commands`. */
#include "guard/policy/file/short_form.h"

#include "base/ascii.h"
#include "formats/glob.h"
#include "platform/file_name.h"
#include "shell/options.h"

static const char *list_of(Arena *arena, StrList words)
{
    StrList literals = {0};
    FOR_EACH (const Str, word, words)
        LIST_PUSH(arena, &literals, str_from(quoted(arena, *word)));
    return str_format(arena, "[%s]", str_join(arena, literals, ", ").data).data;
}

static bool read_words(const Reader *reader, Item item, StrList *words)
{
    Str text = item.text;
    if (str_contains_any(text, "| ; & < > ` $ \" ' ( )"))
        return reader_fail(reader, item.value,
                           "a command is one program with its subcommand or flags, and no shell "
                           "syntax");
    /* As agents' own settings end a command. */
    if (!str_take_suffix(&text, ":*"))
        str_take_suffix(&text, " *");
    *words = str_words(reader->arena, text);
    if (!words->count || words->items[0].data[0] == '-' || str_contains(words->items[0], "="))
        return reader_fail(reader, item.value, "a command starts with the name of a program");
    FOR_EACH (const Str, word, *words) {
        if (!glob_is_valid(*word))
            return reader_fail(reader, item.value, "'%.*s' is not a valid pattern", STR_ARG(*word));
        if (word->data[0] == '~')
            return reader_fail(reader, item.value,
                               "'~' is not expanded in a command; list the place under 'files'");
    }
    return true;
}

/* Nobody knows which of a program's options take a value. So a denial covers every reading of the
 * arguments, and the name with a version after it; and an allow only the plainest. */
static Meaning meaning_of(const Reader *reader, const ListKind *kind, StrList words)
{
    Arena *arena = reader->arena;
    Str program = file_name_of_program(arena, reader->use->host->os, words.items[0]);
    StrList arguments = words_after(words, 1);
    Buffer condition = {.arena = arena};
    if (str_contains_any(program, "* ? ["))
        buffer_format(&condition, "dest_command != \"\" && glob(%s, dest_command)",
                      quoted(arena, program));
    else if (kind->ruling != RULING_ALLOW && program.length &&
             str_has_only(program, ascii_is_alphanumeric))
        buffer_format(&condition, "dest_command.matches(r\"^%.*s[.\\d]*$\")", STR_ARG(program));
    else
        buffer_format(&condition, "dest_command == %s", quoted(arena, program));
    if (arguments.count)
        buffer_format(&condition, " && %s(dest_args, %s)",
                      kind->ruling == RULING_ALLOW ? "args_start" : "args_match",
                      list_of(arena, arguments));

    Meaning meaning = {buffer_text(&condition),
                       .examples.one = {.type = STR(ACTION_COMMAND_EXEC),
                                        .command = glob_example(arena, program)}};
    glob_add_clues(arena, program, &meaning.clues);
    FOR_EACH (const Str, word, words)
        LIST_PUSH(arena, &meaning.examples.one.words, glob_example(arena, *word));
    meaning.examples.one.line = str_join(arena, meaning.examples.one.words, " ");
    return meaning;
}

bool read_commands(Reader *reader, const ListKind *kind, const Member *list, ItemList items)
{
    (void)list;
    FOR_EACH (const Item, item, items) {
        StrList words = {0};
        if (!read_words(reader, *item, &words))
            return false;
        add_entry(reader, kind, *item, meaning_of(reader, kind, words));
    }
    return true;
}
