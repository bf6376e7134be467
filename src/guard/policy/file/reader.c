#include "guard/policy/file/reader.h"

#include "base/suggest.h"
#include "base/utf8.h"

bool reader_fail(const Reader *reader, const Value *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str cause = str_format_list(reader->arena, format, arguments);
    va_end(arguments);
    return fail_with(reader->error, (Error){STR_EMPTY, at->line, at->column, cause});
}

void reader_warn(const Reader *reader, int line, int column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str cause = str_format_list(reader->arena, format, arguments);
    va_end(arguments);
    LIST_PUSH(reader->arena, &reader->set->warnings, (Error){reader->file, line, column, cause});
}

bool expect_type(const Reader *reader, const Value *value, ValueType type, const char *what)
{
    return value->type == type || reader_fail(reader, value, "%s must be %s, not %s", what,
                                              value_type_name(type), value_type_name(value->type));
}

Str choices_phrase(Arena *arena, Str word, const char *choices)
{
    StrList words = str_words(arena, str_from(choices));
    Str hint = suggest_phrase(arena, word, words);
    return hint.length
               ? hint
               : str_concat(arena, STR("; expected one of: "), str_join(arena, words, ", "));
}

bool expect_word(const Reader *reader, int line, int column, const char *what, Str word,
                 const char *choices)
{
    return str_is_one_of(word, choices) ||
           fail_at(reader->arena, reader->error, line, column, "unknown %s '%.*s'%s", what,
                   STR_ARG(word), choices_phrase(reader->arena, word, choices).data);
}

bool expect_mapping(const Reader *reader, const Value *value, const char *what, const char *keys)
{
    if (!expect_type(reader, value, VALUE_OBJECT, what))
        return false;
    FOR_EACH (const Member, member, value->members) {
        if (!expect_word(reader, member->line, member->column, "key", member->key, keys))
            return false;
    }
    return true;
}

/* The text of a scalar, which `what` names. It may be empty. */
static bool read_scalar(const Reader *reader, const Value *value, Str what, Str *text)
{
    /* YAML takes an unquoted "!x && y" for a tag, and would hand us a different text. */
    if (value->tag.length && !str_starts_with(value->tag, "tag:") &&
        !str_starts_with(value->tag, "!!"))
        return reader_fail(reader, value,
                           "%.*s starts with '!', which YAML reads as a tag; put it in quotes",
                           STR_ARG(what));
    if (value->type == VALUE_ARRAY || value->type == VALUE_OBJECT)
        return reader_fail(reader, value, "%.*s must be text, not %s; put it in quotes",
                           STR_ARG(what), value_type_name(value->type));
    *text = str_trim_end(value_text(value));
    return true;
}

bool read_text(const Reader *reader, const Value *mapping, const char *key, bool is_required,
               Str *text)
{
    const Value *value = value_get(mapping, key);
    if (!value)
        return !is_required || reader_fail(reader, mapping, "'%s' is missing", key);
    bool is_plain = !value->tag.length && value->type != VALUE_ARRAY && value->type != VALUE_OBJECT;
    Str what = is_plain ? STR_EMPTY : str_format(reader->arena, "'%s'", key);
    return read_scalar(reader, value, what, text) &&
           (text->length || !is_required || reader_fail(reader, value, "'%s' is empty", key));
}

bool read_ruling(const Reader *reader, const Value *mapping, const char *key, const char *choices,
                 Ruling *ruling)
{
    Str word = STR_EMPTY;
    if (!read_text(reader, mapping, key, true, &word))
        return false;
    const Value *value = value_get(mapping, key);
    for (Ruling each = RULING_ALLOW; each <= RULING_DENY; each++) {
        if (str_equal(word, ruling_name(each)))
            *ruling = each;
    }
    return expect_word(reader, value->line, value->column, key, word, choices);
}

static bool read_item(const Reader *reader, const Value *value, Str what, ItemList *items)
{
    Item item = {.value = value};
    if (!read_scalar(reader, value, what, &item.text))
        return false;
    if (value->type == VALUE_NULL && str_is(value->text, "~"))
        item.text = value->text; /* the home folder, to anyone but YAML */
    if (!item.text.length)
        return reader_fail(reader, value, "%.*s is empty", STR_ARG(what));
    if (value->is_folded)
        return reader_fail(reader, value,
                           "%.*s runs on into the next line; is a comma or '- ' missing, or that "
                           "line indented too far?",
                           STR_ARG(what));
    if (!str_equal(utf8_printable(reader->arena, item.text), item.text))
        return reader_fail(reader, value, "%.*s has a line break or another invisible character",
                           STR_ARG(what));
    if (str_contains_any(item.text, "\u201c \u201d") || str_starts_with(item.text, "\u2018"))
        return reader_fail(reader, value, "%.*s has curly quotes; use straight ones",
                           STR_ARG(what));
    LIST_PUSH(reader->arena, items, item);
    return true;
}

bool read_items(const Reader *reader, const Value *list, Str what, ItemList *items)
{
    *items = (ItemList){0};
    if (list->type == VALUE_NULL && !str_is(list->text, "~"))
        return true;
    if (list->type == VALUE_OBJECT)
        return reader_fail(reader, list, "'%.*s' must be a list, not %s", STR_ARG(what),
                           value_type_name(list->type));
    Str item = str_format(reader->arena, "an entry of '%.*s'", STR_ARG(what));
    if (list->type != VALUE_ARRAY && !read_item(reader, list, item, items))
        return false;
    FOR_EACH (const Member, member, list->members) {
        if (!read_item(reader, member->value, item, items))
            return false;
    }
    /* As one entry, "a, b" or "-a -b" would match nothing. */
    FOR_EACH (const Item, each, *items) {
        if (str_contains(each->text, ", ") ||
            (each->value == list && (str_contains(each->text, ",") || each->text.data[0] == '-')))
            return reader_fail(reader, each->value, "write the entries of '%.*s' as [one, another]",
                               STR_ARG(what));
    }
    return true;
}

const CelProgram *compile_own_condition(const Reader *reader, Str condition)
{
    CelEnvironment environment = reader->environment;
    environment.length_limit = environment.nesting_limit = 0;
    return cel_compile(reader->arena, &environment, condition, NULL);
}

size_t offset_of(Str text, int line, int column)
{
    Str rest = text;
    for (int i = 1; i < line; i++)
        str_cut(rest, "\n", NULL, &rest);
    return text.length - rest.length + (size_t)(column > 0 ? column - 1 : 0);
}
