#include "guard/policy/file/approved.h"

#include "base/utf8.h"
#include "formats/encoding.h"
#include "formats/yaml.h"
#include "formats/yaml_writer.h"
#include "guard/policy/file/reader.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/store.h"

#define KEY "approved"

enum { LOCK_WAIT_MS = 5000, FILE_LIMIT = 4 * 1024 * 1024 };

static bool read_entry(const Reader *reader, const Value *entry)
{
    RuleQuestion question = {0};
    if (!expect_mapping(reader, entry, "an entry of '" KEY "'", "rule " QUESTION_KINDS) ||
        !read_text(reader, entry, "rule", true, &question.rule))
        return false;
    if (entry->members.count != 2)
        return reader_fail(reader, entry, "besides 'rule', the entry needs one of: %s",
                           str_replace(reader->arena, STR(QUESTION_KINDS), " ", STR(", ")).data);
    const Member *subject = &entry->members.items[str_is(entry->members.items->key, "rule")];
    if (!read_text(reader, entry, str_to_c(reader->arena, subject->key), true, &question.subject))
        return false;
    question.kind = subject->key;
    question.subject = subject->value->text; /* with any space at its end */
    LIST_PUSH(reader->arena, &reader->set->approved, question);
    return true;
}

bool read_approved(const Reader *reader, const Value *list)
{
    /* 0.1.0 ignored the key, so a stored policy may use it for something else. */
    const Value *first = list->members.count ? list->members.items->value : NULL;
    if (list->type != VALUE_ARRAY || !value_is(first, VALUE_OBJECT)) {
        if (first || value_text(list).length)
            reader_warn(reader, list->line, list->column,
                        "the key '" KEY "' is ignored, as it is no list of {rule: NAME, ...}");
        return true;
    }
    FOR_EACH (const Member, entry, list->members) {
        if (!read_entry(reader, entry->value))
            return false;
    }
    return true;
}

Str approved_entry(Arena *arena, const RuleQuestion *question)
{
    return str_format(arena, "{rule: %s, %.*s: %s}", yaml_quote(arena, question->rule).data,
                      STR_ARG(question->kind), yaml_quote(arena, question->subject).data);
}

/* YAML's columns count characters. */
static size_t place_of(Str text, int line, int column)
{
    size_t at = offset_of(text, line, 1);
    for (uint32_t character; column > 1; column--)
        at += utf8_decode(str_skip(text, at), &character);
    return at;
}

typedef struct Insertion {
    size_t at;
    Str text;
} Insertion;

static Insertion first_in_brackets(Arena *arena, const Value *around, size_t start, Str item)
{
    return (Insertion){start + 1,
                       str_concat(arena, item, str_from(around->members.count ? ", " : ""))};
}

static Insertion plan_insertion(Arena *arena, Str text, const Value *root, Str entry)
{
    const Member *section = value_member(root, STR(KEY));
    const Value *around = section ? section->value : root;
    size_t start = place_of(text, around->line, around->column);
    if (around->type == VALUE_ARRAY && str_at(text, start) == '[')
        return first_in_brackets(arena, around, start, entry);
    if (around->type == VALUE_OBJECT && str_at(text, start) == '{')
        return first_in_brackets(arena, around, start,
                                 str_format(arena, "\"" KEY "\": [%s]", entry.data));

    const char *ending = str_contains(text, "\r\n") ? "\r\n" : "\n";
    size_t at = section ? offset_of(text, section->line + 1, 1) : text.length;
    int margin = root->members.count ? root->members.items->column - 1 : 0;
    Buffer lines = {.arena = arena};
    if (at && str_at(text, at - 1) != '\n')
        buffer_add_c(&lines, ending);
    if (!section)
        buffer_format(&lines, "%*s" KEY ":%s", margin, "", ending);
    buffer_format(&lines, "%*s- %s%s",
                  around->type == VALUE_ARRAY ? around->column - 1 : margin + 2, "", entry.data,
                  ending);
    return (Insertion){at, buffer_text(&lines)};
}

bool approved_insert(Arena *arena, const PolicyUse *use, Str file, Str *text,
                     const RuleQuestion *question, Error *error)
{
    RuleSet before;
    if (!rules_parse(arena, use, file, *text, &before, error))
        return false;
    if (question_is_listed(before.approved, question))
        return true;
    Str entry = approved_entry(arena, question);
    const Value *root = yaml_parse(arena, *text, NULL);
    Insertion insertion = root ? plan_insertion(arena, *text, root, entry) : (Insertion){0};
    size_t at = insertion.at;
    Str changed = str_concat(arena, str_concat(arena, str_slice(*text, 0, at), insertion.text),
                             str_skip(*text, at));
    RuleSet after;
    if (!rules_parse(arena, use, file, changed, &after, NULL) ||
        after.rules.count != before.rules.count ||
        after.approved.count != before.approved.count + 1 ||
        !question_is_listed(after.approved, question)) {
        fail(arena, error, "no entry can be put into it as it is laid out; under '" KEY "', add %s",
             entry.data);
        return fail_in_file(error, file);
    }
    *text = changed;
    return true;
}

static bool rewrite(Arena *arena, const Host *host, Str file, QuestionList questions, Error *error)
{
    PolicyUse use = policy_use_of_file(arena, host, file);
    Str text;
    Str decoded;
    Encoding encoding;
    if (!file_read(arena, file, FILE_LIMIT, &text, error) ||
        !encoding_decode(arena, text, &decoded, &encoding, error))
        return fail_in_file(error, file);
    if (encoding == ENCODING_UTF16) {
        fail(arena, error, "is in UTF-16; save it as UTF-8, so that a line can be added");
        return fail_in_file(error, file);
    }
    Str mark = str_slice(text, 0, text.length - decoded.length);
    FOR_EACH (const RuleQuestion, question, questions) {
        if (!approved_insert(arena, &use, file, &decoded, question, error))
            return false;
    }
    return file_write_atomically(arena, file, str_concat(arena, mark, decoded), PERMISSIONS_SHARED,
                                 error);
}

bool approved_save(Arena *arena, const Host *host, Str file, QuestionList questions, Error *error)
{
    if (file_denies_writing(arena, file)) {
        fail(arena, error, "is read-only");
        return fail_in_file(error, file);
    }
    FolderLock lock;
    if (!folder_lock(arena, path_parent(file), LOCK_WAIT_MS, &lock, error))
        return false;
    bool is_saved = rewrite(arena, host, file, questions, error);
    folder_unlock(&lock);
    return is_saved;
}
