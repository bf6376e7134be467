#include "net/head.h"

#include "base/ascii.h"
#include "base/calendar.h"

#include <inttypes.h>

static const Str hop_fields[] = {
    {"connection", 10},
    {"content-length", 14},
    {"keep-alive", 10},
    {"proxy-authenticate", 18},
    {"proxy-authorization", 19},
    {"proxy-connection", 16},
    {"te", 2},
    {"transfer-encoding", 17},
    {"upgrade", 7},
};

static bool is_token_byte(char byte)
{
    return ascii_is_alphanumeric(byte) || ascii_is_among(byte, "-!#$%&'*+.^_`|~");
}

static bool is_visible(char byte)
{
    return (unsigned char)byte > ' ' && byte != '\x7f';
}

static bool is_text_byte(char byte)
{
    return is_visible(byte) || byte == ' ' || byte == '\t';
}

static bool is_text(Str text)
{
    str_take_while(&text, is_text_byte);
    return text.length == 0;
}

bool http_is_target(Str text)
{
    return str_take_while(&text, is_visible).length > 0 && text.length == 0;
}

bool http_parse_field(Str line, bool is_response, HttpField *field)
{
    field->name = str_take_while(&line, is_token_byte);
    if (is_response)
        str_take_while(&line, ascii_is_blank);
    if (field->name.length == 0 || !str_take_prefix(&line, ":") || !is_text(line))
        return false;
    field->value = str_trim(line);
    return true;
}

bool http_is_field(const HttpField *field)
{
    return field->name.length && str_has_only(field->name, is_token_byte) && is_text(field->value);
}

bool http_parse_date(Arena *arena, Str text, int64_t *seconds)
{
    enum { WEEKDAY, DAY, MONTH, YEAR, TIME, ZONE, WORD_COUNT };
    StrList words = str_words(arena, text);
    if (words.count != WORD_COUNT || !str_is(words.items[ZONE], "GMT"))
        return false;
    const Str *word = words.items;
    Str months = STR("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
    int month = 1;
    for (Str name; str_next_word(&months, &name) && !str_equal(name, word[MONTH]);)
        month++;
    Instant instant = {0};
    bool is_date = calendar_parse(str_format(arena, "%.*s-%02d-%.*sT%.*sZ", STR_ARG(word[YEAR]),
                                             month, STR_ARG(word[DAY]), STR_ARG(word[TIME])),
                                  &instant);
    *seconds = instant.seconds;
    return is_date;
}

bool http_field_is(const HttpField *field, const char *name)
{
    return str_equal_ignoring_case(field->name, str_from(name));
}

Str http_field(const HttpHead *head, const char *name)
{
    FOR_EACH (const HttpField, field, head->fields) {
        if (http_field_is(field, name))
            return field->value;
    }
    return STR_EMPTY;
}

/* Whether any field of that name has `token` in its comma-separated value. */
static bool lists_token(const HttpHead *head, Str name, Str token)
{
    FOR_EACH (const HttpField, field, head->fields) {
        if (!str_equal_ignoring_case(field->name, name))
            continue;
        for (Str rest = field->value, item; str_next_field(&rest, ',', &item);) {
            if (str_equal_ignoring_case(str_trim(item), token))
                return true;
        }
    }
    return false;
}

/* Finds the empty line that ends the head. */
static HttpParse measure(Arena *arena, Str input, bool is_response, size_t *size, Error *error)
{
    Str window = str_slice(input, 0, HTTP_HEAD_LIMIT);
    size_t start = 0;
    for (int line = 1;; line++) {
        size_t length = str_find_char(str_skip(window, start), '\n');
        if (length == STR_NOT_FOUND)
            break;
        bool has_return = length > 0 && window.data[start + length - 1] == '\r';
        if (!has_return && !is_response) {
            fail_at(arena, error, line, 0, "a line ends without a carriage return");
            return HTTP_INVALID;
        }
        if (line > HTTP_FIELD_LIMIT + 2) {
            fail(arena, error, "there are more than %d header fields", HTTP_FIELD_LIMIT);
            return HTTP_INVALID;
        }
        start += length + 1;
        if (length == (has_return ? 1 : 0) && line > 1) {
            *size = start;
            return HTTP_COMPLETE;
        }
    }
    if (window.length < HTTP_HEAD_LIMIT)
        return HTTP_INCOMPLETE;
    fail(arena, error, "the head is longer than %d bytes", HTTP_HEAD_LIMIT);
    return HTTP_INVALID;
}

/* `measure` has made sure that there is a line. */
static Str take_line(Str *rest)
{
    size_t end = str_find_char(*rest, '\n');
    Str line = str_slice(*rest, 0, end);
    str_take_suffix(&line, "\r");
    *rest = str_skip(*rest, end + 1);
    return line;
}

/* A copy of a response's head with each field on one line, and CRLF after every line. */
static Str unfold(Arena *arena, Str text)
{
    Buffer out = {.arena = arena};
    buffer_add(&out, take_line(&text));
    for (bool has_field = false; text.length > 0;) {
        Str line = take_line(&text);
        bool is_folded = str_take_while(&line, ascii_is_blank).length > 0;
        if (is_folded && !has_field)
            continue;
        has_field = true;
        buffer_add_c(&out, is_folded ? " " : "\r\n");
        buffer_add(&out, line);
    }
    buffer_add_c(&out, "\r\n");
    return buffer_text(&out);
}

static bool take_version(Str *line, HttpHead *head)
{
    head->is_version_1_0 = str_take_prefix(line, "HTTP/1.0");
    return head->is_version_1_0 || str_take_prefix(line, "HTTP/1.1");
}

static bool parse_request_line(Str line, HttpHead *head)
{
    head->method = str_take_while(&line, is_token_byte);
    if (head->method.length == 0 || !str_take_prefix(&line, " "))
        return false;
    head->target = str_take_while(&line, is_visible);
    return head->target.length > 0 && str_take_prefix(&line, " ") && take_version(&line, head) &&
           line.length == 0;
}

static bool parse_status_line(Str line, HttpHead *head)
{
    if (!take_version(&line, head) || !str_take_prefix(&line, " "))
        return false;
    Str digits = str_take_while(&line, ascii_is_digit);
    uint64_t status = 0;
    if (digits.length != 3 || !str_to_number(digits, &status) || status < 100)
        return false;
    head->status = (int)status;
    head->reason = str_skip(line, 1);
    return line.length == 0 || (line.data[0] == ' ' && is_text(line));
}

static bool note_length(Arena *arena, HttpHead *head, Str value, Error *error)
{
    uint64_t length = 0;
    if (!str_to_number(value, &length) || length > INT64_MAX)
        return fail(arena, error, "Content-Length is not a number");
    if (head->has_length && head->length != length)
        return fail(arena, error, "there are two different Content-Length fields");
    head->has_length = true;
    head->length = length;
    return true;
}

/* Something on a response's way may have joined repeated fields. */
static bool note_lengths(Arena *arena, HttpHead *head, Str value, Error *error)
{
    for (Str first, rest; head->status && str_cut(value, ",", &first, &rest); value = rest) {
        if (!note_length(arena, head, str_trim(first), error))
            return false;
    }
    return note_length(arena, head, str_trim(value), error);
}

static bool note_coding(Arena *arena, HttpHead *head, Str value, Error *error)
{
    if (head->framing == HTTP_CHUNKED || !str_equal_ignoring_case(value, STR("chunked")))
        return fail(arena, error, "the only transfer coding allowed is one 'chunked'");
    if (head->is_version_1_0)
        return fail(arena, error, "HTTP/1.0 has no transfer codings");
    head->framing = HTTP_CHUNKED;
    return true;
}

static bool parse_fields(Arena *arena, Str rest, HttpHead *head, Error *error)
{
    bool is_response = head->status != 0;
    for (Str line = take_line(&rest); line.length > 0; line = take_line(&rest)) {
        HttpField field;
        if (!http_parse_field(line, is_response, &field))
            return fail_at(arena, error, (int)head->fields.count + 2, 0, "malformed header field");
        LIST_PUSH(arena, &head->fields, field);
        if (http_field_is(&field, "content-length") &&
            !note_lengths(arena, head, field.value, error))
            return false;
        if (http_field_is(&field, "transfer-encoding") &&
            !note_coding(arena, head, field.value, error))
            return false;
    }
    bool is_framed_twice = head->framing == HTTP_CHUNKED && head->has_length;
    if (is_framed_twice && !is_response)
        return fail(arena, error, "there is both a Content-Length and a Transfer-Encoding");
    if (is_framed_twice) {
        head->has_length = false;
        head->length = 0;
    }
    if (head->length > 0)
        head->framing = HTTP_SIZED;

    Str connection = STR("connection");
    head->keeps_alive = !is_framed_twice && !lists_token(head, connection, STR("close")) &&
                        (!head->is_version_1_0 || lists_token(head, connection, STR("keep-alive")));
    if (!head->is_version_1_0 && lists_token(head, connection, STR("upgrade")))
        head->upgrade = http_field(head, "upgrade");
    return true;
}

static bool check_host(Arena *arena, const HttpHead *head, Error *error)
{
    size_t count = 0;
    FOR_EACH (const HttpField, field, head->fields)
        count += http_field_is(field, "host");
    if (count > 1)
        return fail(arena, error, "there is more than one Host field");
    return true;
}

HttpParse http_parse_request(Arena *arena, Str input, HttpHead *head, Error *error)
{
    *head = (HttpHead){0};
    HttpParse result = measure(arena, input, false, &head->size, error);
    if (result != HTTP_COMPLETE)
        return result;
    Str rest = str_copy(arena, str_slice(input, 0, head->size));
    /* Some clients end a body with a CRLF of their own. */
    str_take_prefix(&rest, "\r\n");
    if (!parse_request_line(take_line(&rest), head)) {
        fail_at(arena, error, 1, 0, "not an HTTP/1.0 or HTTP/1.1 request line");
        return HTTP_INVALID;
    }
    bool is_valid = parse_fields(arena, rest, head, error) && check_host(arena, head, error);
    return is_valid ? HTTP_COMPLETE : HTTP_INVALID;
}

static bool is_bodiless(int status, Str request_method)
{
    return status < 200 || status == 204 || status == 304 || str_is(request_method, "HEAD") ||
           (status < 300 && str_is(request_method, "CONNECT"));
}

HttpParse http_parse_response(Arena *arena, Str input, Str request_method, HttpHead *head,
                              Error *error)
{
    *head = (HttpHead){0};
    HttpParse result = measure(arena, input, true, &head->size, error);
    if (result != HTTP_COMPLETE)
        return result;
    Str received = str_slice(input, 0, head->size);
    Str rest = unfold(arena, received);
    bool was_mended = !str_equal(rest, received);
    if (!parse_status_line(take_line(&rest), head)) {
        fail_at(arena, error, 1, 0, "not an HTTP/1.0 or HTTP/1.1 status line");
        return HTTP_INVALID;
    }
    if (!parse_fields(arena, rest, head, error))
        return HTTP_INVALID;
    head->keeps_alive &= !was_mended;
    if (is_bodiless(head->status, request_method)) {
        head->framing = HTTP_NO_BODY;
    } else if (head->framing == HTTP_NO_BODY && !head->has_length) {
        head->framing = HTTP_UNTIL_CLOSE;
        head->keeps_alive = false;
    }
    return HTTP_COMPLETE;
}

void http_keep_fields(Arena *arena, HttpHead *head, const char *names)
{
    HttpFieldList kept = {0};
    FOR_EACH (const HttpField, field, head->fields) {
        if (str_is_one_of(str_lower(arena, field->name), names))
            LIST_PUSH(arena, &kept, *field);
    }
    head->fields = kept;
}

bool http_is_hop_field(const HttpHead *head, const HttpField *field)
{
    for (size_t index = 0; index < COUNT_OF(hop_fields); index++) {
        if (str_equal_ignoring_case(field->name, hop_fields[index]))
            return true;
    }
    return lists_token(head, STR("connection"), field->name);
}

void http_write_field(Buffer *out, Str name, Str value)
{
    buffer_add(out, name);
    buffer_add(out, STR(": "));
    buffer_add(out, value);
    buffer_add(out, STR("\r\n"));
}

void http_write_forwarded_fields(Buffer *out, const HttpHead *head)
{
    FOR_EACH (const HttpField, field, head->fields) {
        bool is_request_host = head->method.length > 0 && http_field_is(field, "host");
        if (!is_request_host && !http_is_hop_field(head, field))
            http_write_field(out, field->name, field->value);
    }
    if (head->has_length)
        buffer_format(out, "Content-Length: %" PRIu64 "\r\n", head->length);
    if (head->framing == HTTP_CHUNKED)
        http_write_field(out, STR("Transfer-Encoding"), STR("chunked"));
    if (head->upgrade.length > 0) {
        http_write_field(out, STR("Connection"), STR("Upgrade"));
        http_write_field(out, STR("Upgrade"), head->upgrade);
    }
}
