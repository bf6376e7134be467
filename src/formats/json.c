#include "formats/json.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "formats/encoding.h"
#include "formats/number.h"
#include "formats/scanner.h"

#include <stdlib.h>

/* Up to this many keys, comparing every pair is quicker than sorting. */
enum { FEW_KEYS = 12 };

typedef struct JsonReader {
    Scanner scanner;
    unsigned options;
    int depth;
} JsonReader;

static bool skip_comment(Scanner *scanner)
{
    Scanner opening = *scanner;
    if (scanner_take_text(scanner, "//")) {
        while (!scanner_at_end(scanner) && scanner_peek(scanner) != '\n' &&
               scanner_peek(scanner) != '\r')
            scanner->offset++;
        return true;
    }
    if (!scanner_take_text(scanner, "/*"))
        return scanner_fail(scanner, "a comment starts with // or /*");
    while (!scanner_take_text(scanner, "*/")) {
        if (scanner_at_end(scanner))
            return scanner_fail(&opening, "this comment is never closed");
        if (!scanner_take(scanner, '\n'))
            scanner->offset++;
    }
    return true;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static bool skip_space(JsonReader *reader)
{
    Scanner *scanner = &reader->scanner;
    for (;;) {
        scanner_take_while(scanner, is_blank);
        if (scanner_take(scanner, '\n'))
            continue;
        if (scanner_peek(scanner) != '/')
            return true;
        if (!(reader->options & JSON_COMMENTS))
            return scanner_fail(scanner, "JSON does not allow comments");
        if (!skip_comment(scanner))
            return false;
    }
}

static bool is_literal_ascii(char byte)
{
    return (signed char)byte >= ' ' && byte != '"' && byte != '\\';
}

/* Tests eight bytes at once. A subtraction sets a byte's top bit when that byte was below the
 * amount taken, and the XORs turn the quote and the backslash into zero. */
static bool is_literal_word(const char *bytes)
{
    const uint64_t each = 0x0101010101010101U;
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    uint64_t special =
        word | (word - each * ' ') | ((word ^ each * '"') - each) | ((word ^ each * '\\') - each);
    return (special & each * 0x80) == 0;
}

/* Moves on to the next quote or backslash. */
static bool skip_literal_text(Scanner *scanner, unsigned options)
{
    for (;;) {
        while (scanner->text.length - scanner->offset >= sizeof(uint64_t) &&
               is_literal_word(scanner->text.data + scanner->offset))
            scanner->offset += sizeof(uint64_t);
        scanner_take_while(scanner, is_literal_ascii);

        char byte = scanner_peek(scanner);
        if (byte == '"' || byte == '\\')
            return true;
        if (scanner_at_end(scanner) || byte == '\n' || byte == '\r')
            return scanner_fail(scanner, "a string is not closed on this line");
        if ((uint8_t)byte < ' ')
            return scanner_fail(scanner, "a control character in a string must be escaped");
        if (options & JSON_ANY_BYTES)
            scanner->offset++;
        else if (!scanner_skip_character(scanner))
            return false;
    }
}

static bool read_unicode_escape(JsonReader *reader, Buffer *out)
{
    Scanner *scanner = &reader->scanner;
    uint32_t code_point = 0;
    if (!scanner_read_hex(scanner, 4, &code_point))
        return false;
    if (utf16_is_surrogate(code_point)) {
        Scanner ahead = *scanner;
        uint32_t second = 0;
        if (scanner_take_text(&ahead, "\\u") && !scanner_read_hex(&ahead, 4, &second))
            return false;
        if (utf16_join(code_point, second, &code_point))
            *scanner = ahead;
        else if (reader->options & JSON_LONE_SURROGATES)
            code_point = UTF8_REPLACEMENT;
        else
            return scanner_fail(scanner, "a \\u escape is half of a surrogate pair");
    }
    utf8_encode(out, code_point);
    return true;
}

static bool read_escape(JsonReader *reader, Buffer *out)
{
    static const char meanings[UINT8_MAX + 1] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
    };
    Scanner *scanner = &reader->scanner;
    if (scanner_take(scanner, 'u'))
        return read_unicode_escape(reader, out);
    char meaning = meanings[(uint8_t)scanner_peek(scanner)];
    if (!meaning)
        return scanner_fail(scanner, "unknown escape; a backslash is written \\\\");
    scanner->offset++;
    buffer_add_char(out, meaning);
    return true;
}

/* Starts after the opening quote. A string without escapes is not copied. */
static bool read_string(JsonReader *reader, Str *text)
{
    Scanner *scanner = &reader->scanner;
    Buffer decoded = {.arena = scanner->arena};
    for (;;) {
        size_t start = scanner->offset;
        if (!skip_literal_text(scanner, reader->options))
            return false;
        *text = scanner_since(scanner, start);
        if (!scanner_take(scanner, '\\'))
            break;
        buffer_add(&decoded, *text);
        if (!read_escape(reader, &decoded))
            return false;
    }
    if (decoded.length) {
        buffer_add(&decoded, *text);
        *text = buffer_text(&decoded);
    }
    scanner->offset++;
    return true;
}

static bool skip_digits(Scanner *scanner)
{
    return scanner_take_while(scanner, ascii_is_digit).length > 0 ||
           scanner_fail_expected(scanner, "a digit");
}

static bool read_number(Scanner *scanner, Value *value)
{
    scanner_take(scanner, '-');
    if (!scanner_take(scanner, '0') && !skip_digits(scanner))
        return false;
    if (ascii_is_digit(scanner_peek(scanner)))
        return scanner_fail(scanner, "a number cannot have a leading zero");
    size_t whole_end = scanner->offset;
    if (scanner_take(scanner, '.') && !skip_digits(scanner))
        return false;
    if (scanner_take(scanner, 'e') || scanner_take(scanner, 'E')) {
        if (!scanner_take(scanner, '-'))
            scanner_take(scanner, '+');
        if (!skip_digits(scanner))
            return false;
    }

    value->text = scanner_since(scanner, value->start);
    bool is_integer =
        scanner->offset == whole_end && number_to_integer(value->text, 10, &value->integer);
    value->type = is_integer ? VALUE_INTEGER : VALUE_FLOAT;
    value->number =
        is_integer ? (double)value->integer : number_to_double(scanner->arena, value->text);
    return true;
}

static bool read_keyword(Scanner *scanner, Value *value)
{
    value->boolean = scanner_take_text(scanner, "true");
    if (value->boolean || scanner_take_text(scanner, "false"))
        value->type = VALUE_BOOLEAN;
    else if (!scanner_take_text(scanner, "null"))
        return scanner_fail_expected(scanner, "a value");
    value->text = scanner_since(scanner, value->start);
    return true;
}

static int compare_members(const void *left_member, const void *right_member)
{
    const Member *left = left_member;
    const Member *right = right_member;
    int order = str_compare(left->key, right->key);
    return order ? order : (left->start > right->start) - (left->start < right->start);
}

/* Sorts rather than hashes, so that no choice of keys can make a request slow to read. */
static const Member *find_repeated_key(Arena *arena, MemberList members)
{
    if (members.count <= FEW_KEYS) {
        for (size_t later = 1; later < members.count; later++)
            for (size_t earlier = 0; earlier < later; earlier++)
                if (str_equal(members.items[earlier].key, members.items[later].key))
                    return &members.items[later];
        return NULL;
    }
    Member *sorted = ARENA_ARRAY(arena, Member, members.count);
    memcpy(sorted, members.items, members.count * sizeof(Member));
    qsort(sorted, members.count, sizeof(Member), compare_members);
    for (size_t i = 1; i < members.count; i++)
        if (str_equal(sorted[i - 1].key, sorted[i].key))
            return &sorted[i];
    return NULL;
}

static bool check_keys(const JsonReader *reader, const Value *value)
{
    if (value->type != VALUE_OBJECT || !(reader->options & JSON_UNIQUE_KEYS))
        return true;
    const Scanner *scanner = &reader->scanner;
    const Member *repeated = find_repeated_key(scanner->arena, value->members);
    return !repeated || fail_at(scanner->arena, scanner->error, repeated->line, repeated->column,
                                "duplicate key");
}

static bool read_key(JsonReader *reader, Str *key)
{
    Scanner *scanner = &reader->scanner;
    if (!scanner_take(scanner, '"'))
        return scanner_fail_expected(scanner, "a key in double quotes");
    if (!read_string(reader, key) || !skip_space(reader))
        return false;
    if (!scanner_take(scanner, ':'))
        return scanner_fail_expected(scanner, "':' after the key");
    return skip_space(reader);
}

static Value *read_value(JsonReader *reader);

static bool read_member(JsonReader *reader, Value *container)
{
    Scanner *scanner = &reader->scanner;
    Member member = {
        .line = scanner->line, .column = scanner_column(scanner), .start = scanner->offset};
    if (container->type == VALUE_OBJECT && !read_key(reader, &member.key))
        return false;
    member.value = read_value(reader);
    if (!member.value)
        return false;
    LIST_PUSH(scanner->arena, &container->members, member);
    return skip_space(reader);
}

/* Starts after the opening bracket. */
static bool read_container(JsonReader *reader, Value *container, char closer)
{
    Scanner *scanner = &reader->scanner;
    if (++reader->depth > JSON_DEPTH_LIMIT) {
        fail_at(scanner->arena, scanner->error, container->line, container->column,
                "nested more than %d levels deep", JSON_DEPTH_LIMIT);
        return fail_as(scanner->error, ERROR_CODE_PAST_LIMIT);
    }
    if (!skip_space(reader))
        return false;
    while (!scanner_take(scanner, closer)) {
        if (!read_member(reader, container))
            return false;
        if (scanner_take(scanner, closer))
            break;
        int line = scanner->line;
        int column = scanner_column(scanner);
        if (!scanner_take(scanner, ','))
            return scanner_fail_expected(scanner, closer == '}' ? "',' or '}'" : "',' or ']'");
        if (!skip_space(reader))
            return false;
        bool may_trail =
            (reader->options & JSON_COMMENTS) && !(reader->options & JSON_NO_TRAILING_COMMAS);
        if (scanner_peek(scanner) == closer && !may_trail)
            return fail_at(scanner->arena, scanner->error, line, column,
                           "JSON does not allow a trailing comma");
    }
    reader->depth--;
    return check_keys(reader, container);
}

static Value *read_value(JsonReader *reader)
{
    Scanner *scanner = &reader->scanner;
    Value *value = scanner_new_value(scanner, VALUE_NULL);
    bool was_read = false;
    if (scanner_take(scanner, '"')) {
        value->type = VALUE_STRING;
        was_read = read_string(reader, &value->text);
    } else if (scanner_take(scanner, '{')) {
        value->type = VALUE_OBJECT;
        was_read = read_container(reader, value, '}');
    } else if (scanner_take(scanner, '[')) {
        value->type = VALUE_ARRAY;
        was_read = read_container(reader, value, ']');
    } else if (scanner_peek(scanner) == '-' || ascii_is_digit(scanner_peek(scanner))) {
        was_read = read_number(scanner, value);
    } else {
        was_read = read_keyword(scanner, value);
    }
    value->end = scanner->offset;
    return was_read ? value : NULL;
}

const Value *json_parse(Arena *arena, Str text, unsigned options, Error *error)
{
    JsonReader reader = {.scanner = scanner_start(arena, text, error), .options = options};
    const Value *value = skip_space(&reader) ? read_value(&reader) : NULL;
    if (!value || !skip_space(&reader))
        return NULL;
    if (scanner_at_end(&reader.scanner))
        return value;
    scanner_fail(&reader.scanner, "unexpected text after the value");
    return NULL;
}
