#include "check/runtimes/java/gradle_script.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "check/project/script_text.h"

enum {
    NESTING_LIMIT = 64,
    STATEMENT_LIMIT = 200000,
    INDIRECTION_LIMIT = 4,
    VALUE_LENGTH_LIMIT = 256
};

/* Blocks whose contents always apply. */
static const char PLAIN_BLOCKS[] =
    "allprojects android buildscript compileJava compileOptions compileSdk configure defaultConfig "
    "dependencies ext java jvmToolchain kotlin pluginManagement plugins subprojects toolchain";

typedef struct Splitter {
    Arena *arena;
    GradleNames *names;
    StatementList *statements;
    Buffer text;
    Source source; /* where that began */
    size_t depth;
    Statement heads[NESTING_LIMIT]; /* each as its contents see it */
} Splitter;

static void define(GradleNames *names, Str name, Str value)
{
    Arena *arena = names->reader->arena;
    void **slot = map_slot(arena, &names->values, name);
    Str *known = *slot;
    if (known && !str_equal(*known, value)) {
        *known = STR("?"); /* which of them holds, only running them could tell */
    } else if (!known) {
        *slot = known = ARENA_NEW(arena, Str);
        *known = value;
    }
}

GradleNames gradle_names_read(const ProjectPart *part)
{
    const Reader *reader = &part->reader;
    GradleNames names = {reader};
    names.catalog = reader_parse(reader, part_path(part, "gradle/libs.versions.toml"), SYNTAX_TOML);
    Str rest = reader_start(reader, part_path(part, "gradle.properties"), READER_FILE_LIMIT);
    for (Str line, name, value; str_next_line(&rest, &line);)
        if (str_cut(line, "=", &name, &value))
            define(&names, str_trim(name), str_trim(value));
    return names;
}

/* `val a = 1`, `def a = 1`, `ext.a = 1`, or `a = 1` in an ext block. */
static void note_variable(GradleNames *names, const Statement *statement)
{
    Str name;
    Str value;
    if (!str_cut(statement->text, "=", &name, &value))
        return;
    if (str_take_prefix(&name, "val ") || str_take_prefix(&name, "def ") ||
        str_take_prefix(&name, "ext.") || str_is(statement->block, "ext"))
        define(names, str_take_while(&name, ascii_is_identifier), str_trim(value));
}

static Statement end_statement(Splitter *splitter)
{
    Statement statement =
        splitter->heads[splitter->depth < NESTING_LIMIT ? splitter->depth : NESTING_LIMIT - 1];
    statement.text = str_trim(buffer_text(&splitter->text));
    statement.source = splitter->source;
    if (statement.text.length && splitter->statements->count < STATEMENT_LIMIT) {
        statement.text = str_copy(splitter->arena, statement.text);
        statement.is_doubtful |= gradle_find_word(statement.text, "if", NULL);
        LIST_PUSH(splitter->arena, splitter->statements, statement);
        if (splitter->names)
            note_variable(splitter->names, &statement);
    } else {
        statement.text = STR_EMPTY;
    }
    splitter->text.length = 0;
    return statement;
}

static void open_block(Splitter *splitter)
{
    Statement head = end_statement(splitter);
    Str rest = head.text;
    do
        head.block = str_take_while(&rest, ascii_is_identifier);
    while (str_take_prefix(&rest, "."));
    bool is_every_compilation =
        str_contains(head.text, "withType") && str_contains(head.text, "JavaCompile");
    head.is_doubtful |= !str_is_one_of(head.block, PLAIN_BLOCKS) && !is_every_compilation;
    if (++splitter->depth < NESTING_LIMIT)
        splitter->heads[splitter->depth] = head;
}

/* The length of the comment or string at the start of `rest`, or 0. */
static size_t literal_length(Str rest)
{
    static const char *const pairs[][2] = {
        {"//", "\n"}, {"/*", "*/"}, {"\"\"\"", "\"\"\""}, {"'''", "'''"}};
    if (rest.data[0] != '/' && !ascii_is_quote(rest.data[0]))
        return 0;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Str inside = rest;
        if (!str_take_prefix(&inside, pairs[i][0]))
            continue;
        size_t end = str_find(inside, str_from(pairs[i][1]));
        if (end == STR_NOT_FOUND)
            return rest.length;
        return strlen(pairs[i][0]) + end + (i ? strlen(pairs[i][1]) : 0);
    }
    if (rest.data[0] == '/')
        return 0;
    size_t end = 1;
    while (end < rest.length && rest.data[end] != rest.data[0] && rest.data[end] != '\n')
        end += rest.data[end] == '\\' ? 2 : 1;
    return str_at(rest, end) == rest.data[0] ? end + 1 : end;
}

void gradle_script_read(const Reader *reader, Str file, GradleNames *names,
                        StatementList *statements)
{
    Splitter splitter = {reader->arena, names, statements, {.arena = reader->arena}, {file, 1}};
    Str rest;
    reader_text(reader, file, &rest);
    char last = '\0'; /* of the statement so far, leaving out space */
    for (int line = 1; rest.length;) {
        char byte = rest.data[0];
        size_t length = literal_length(rest);
        Str piece = str_slice(rest, 0, length ? length : 1);
        bool is_code = !ascii_is_space(byte) && (byte != '/' || !length);
        if (!splitter.text.length)
            splitter.source.line = line;
        if (byte == '{') {
            open_block(&splitter);
        } else if (byte == '}' || byte == ';' ||
                   (byte == '\n' && last != ',' && last != '(' && last != '=')) {
            end_statement(&splitter);
            splitter.depth -= byte == '}' && splitter.depth;
        } else if (is_code || splitter.text.length) {
            buffer_add(&splitter.text, is_code ? piece : STR(" "));
        }
        if (is_code)
            last = byte;
        line += str_line_at(piece, piece.length) - 1;
        rest = str_skip(rest, piece.length);
    }
    end_statement(&splitter);
}

bool gradle_find_word(Str text, const char *word, Str *after)
{
    ScriptText script = {.rest = text};
    if (!script_find(&script, "\n", str_from(word)))
        return false;
    if (after)
        *after = script.after;
    return true;
}

bool gradle_next_string(Str *rest, Str *contents)
{
    str_take_until(rest, ascii_is_quote);
    return script_take_string(rest, contents);
}

const Value *gradle_catalog_entry(const GradleNames *names, const char *table, Str accessor)
{
    MemberList entries = limited_members(value_get(names->catalog, table));
    FOR_EACH (const Member, entry, entries) {
        bool is_same = entry->key.length == accessor.length;
        for (size_t i = 0; is_same && i < accessor.length; i++)
            is_same = entry->key.data[i] == accessor.data[i] ||
                      (accessor.data[i] == '.' && !ascii_is_alphanumeric(entry->key.data[i]));
        if (is_same)
            return entry->value;
    }
    return NULL;
}

/* A variable, by its whole name or any part of "rootProject.ext.name.toInteger". */
static Str value_named(const GradleNames *names, Str name)
{
    const Str *value = map_get(&names->values, name);
    for (Str part; !value && str_next_field(&name, '.', &part);)
        value = map_get(&names->values, part);
    return value ? *value : STR_EMPTY;
}

Str gradle_evaluate(const GradleNames *names, Str expression)
{
    for (int depth = 0; depth < INDIRECTION_LIMIT; depth++) {
        if (expression.length > VALUE_LENGTH_LIMIT || str_contains(expression, "?") ||
            str_contains(expression, ",") || gradle_find_word(expression, "if", NULL))
            break;
        Str value = STR_EMPTY;
        while (expression.length && !value.length) {
            str_take_until(&expression, ascii_is_name);
            Str name = str_take_while(&expression, ascii_is_name);
            if (ascii_is_digit(str_at(name, 0)))
                return name;
            if (str_cut(name, "VERSION_", NULL, &value) && ascii_is_digit(str_at(value, 0)))
                return str_replace(names->reader->arena,
                                   str_take_while(&value, ascii_is_identifier), "_", STR("."));
            if (str_cut(name, "libs.versions.", NULL, &value) && str_take_suffix(&value, ".get"))
                return value_text(gradle_catalog_entry(names, "versions", value));
            value = value_named(names, name);
        }
        expression = value;
    }
    return STR_EMPTY;
}
