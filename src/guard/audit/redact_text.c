/* Redaction of what shows itself to be a secret or a file's contents, in one pass over any text. */
#include "guard/audit/redact_text.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "catalog/wrappers.h"
#include "formats/url.h"
#include "guard/audit/redact.h"
#include "guard/audit/secret_flags.h"
#include "guard/audit/word.h"

/* Looking further than we keep means that no secret is cut in two before it is recognised. */
enum { SCAN_LIMIT = 4 * REDACTED_TEXT_LIMIT, LONGEST_PORT = 5, LONGEST_CREDENTIALS = 512 };

#define WORD_ENDS STR(" \t\r\n\"'&;|)")
#define FIELD_ENDS STR("\r\n\"'")

typedef struct Redactor {
    Str rest;
    Buffer out;
    Str heredoc_end;      /* the word that ends a here-document opened on this line */
    DroppedList *dropped; /* may be NULL */
    DropCause cause;
    char open_quote; /* the outermost, after the first `quotes_read` bytes of `out` */
    size_t quotes_read;
} Redactor;

static bool is_quote_or_escape(char byte)
{
    return ascii_is_quote(byte) || byte == '\\';
}

static bool is_name_closer(char byte)
{
    return is_quote_or_escape(byte) || byte == ']';
}

static size_t length_until(Str text, Str ends)
{
    size_t length = 0;
    while (length < text.length && str_find_char(ends, text.data[length]) == STR_NOT_FOUND)
        length++;
    return length;
}

static char last_kept(const Redactor *redactor)
{
    return redactor->out.length ? redactor->out.data[redactor->out.length - 1] : ' ';
}

static void keep(Redactor *redactor, size_t count)
{
    buffer_add(&redactor->out, str_slice(redactor->rest, 0, count));
    redactor->rest = str_skip(redactor->rest, count);
}

static void note_dropped(Redactor *redactor, Str value)
{
    if (redactor->dropped)
        LIST_PUSH(redactor->out.arena, redactor->dropped, (Dropped){value, redactor->cause});
}

static void hide(Redactor *redactor, size_t count)
{
    if (count > 0) {
        buffer_add_c(&redactor->out, REDACTED);
        Str value = str_slice(redactor->rest, 0, count);
        value.length -= count > 1 && ascii_is_quote(value.data[value.length - 1]);
        note_dropped(redactor, value);
    }
    redactor->rest = str_skip(redactor->rest, count);
}

static char open_quote(Redactor *redactor)
{
    for (; redactor->quotes_read < redactor->out.length; redactor->quotes_read++) {
        char byte = redactor->out.data[redactor->quotes_read];
        if (byte == '\\' && redactor->open_quote != '\'')
            redactor->quotes_read++;
        else if (byte == redactor->open_quote)
            redactor->open_quote = 0;
        else if (!redactor->open_quote && ascii_is_quote(byte))
            redactor->open_quote = byte;
    }
    return redactor->open_quote;
}

/* As after the sign in `grep "token=" file`, where no value follows. */
static bool is_at_closing_quote(Redactor *redactor)
{
    char byte = str_at(redactor->rest, 0);
    if (ascii_is_quote(byte) && str_starts_with(str_skip(redactor->rest, 1), "; "))
        return open_quote(redactor);
    return ascii_is_quote(byte) && byte == open_quote(redactor) &&
           (redactor->rest.length == 1 || ascii_is_among(redactor->rest.data[1], " \t\r\n;|&)"));
}

/* Hides the word ahead, and leaves its quotes paired. */
static void hide_word(Redactor *redactor, Str ends)
{
    LooseWord shown = word_read(redactor->rest, ends, 0);
    LooseWord whole = word_read(redactor->rest, ends, SIZE_MAX);
    if (whole.value_length == shown.value_length) {
        keep(redactor, whole.length);
        return;
    }
    keep(redactor, shown.length);
    hide(redactor, whole.length - shown.length);
    if (shown.open_quote && !whole.open_quote)
        buffer_format(&redactor->out, "%s%c", shown.is_nested ? "\\" : "", shown.open_quote);
}

static void hide_value(Redactor *redactor, Str ends)
{
    buffer_add(&redactor->out, str_take_while(&redactor->rest, ascii_is_blank));
    size_t length = word_bracketed_length(redactor->rest);
    if (length) {
        hide(redactor, length + length_until(str_skip(redactor->rest, length), ends));
    } else if (!is_at_closing_quote(redactor)) {
        hide_word(redactor, ends);
    }
}

static bool is_port(Str text)
{
    size_t digits = str_take_while(&text, ascii_is_digit).length;
    return digits && digits <= LONGEST_PORT && !ascii_is_alphanumeric(str_at(text, 0));
}

/* Whether the text after an `@` is a host with nothing but a URL's own parts after it. */
static bool starts_with_host(Str text)
{
    return (str_starts_with(text, "[") || str_starts_with(text, "$") ||
            str_take_while(&text, ascii_is_name).length) &&
           !ascii_is_among(str_at(text, 0), "@!%^*+=");
}

/* Of the credentials that start the text after "://", or 0. People leave the slashes and spaces of
 * a password unescaped, so they end it only where there is no colon, or a port after it. */
static size_t credentials_length(Str text, bool is_quoted)
{
    Str authority = str_slice(text, 0, length_until(text, STR("/ \t\r\n\"'")));
    size_t at_sign = str_find_last_char(authority, '@');
    size_t length = at_sign == STR_NOT_FOUND ? 0 : at_sign;
    Str password;
    if (!str_cut(str_slice(authority, 0, at_sign), ":", NULL, &password) ||
        authority.data[0] == '[')
        return length;
    /* After a port, "/@scope" and "/name@1.0" are paths, but "/text@host/" hardly is. */
    bool may_be_port = !length && (is_port(password) || str_starts_with(password, "$"));
    Str url = str_slice(text, 0, LONGEST_CREDENTIALS);
    for (size_t at = authority.length; at < url.length; at++) {
        char byte = url.data[at];
        if ((ascii_is_space(byte) && (!is_quoted || length || may_be_port)) || byte == '\n' ||
            (byte == '?' && (length || may_be_port)) || str_starts_with(str_skip(url, at), "://"))
            break;
        Str host = str_skip(url, at + 1);
        if (byte != '@' || !starts_with_host(host))
            continue;
        bool is_path = url.data[at - 1] == '/' || ascii_is_digit(str_at(host, 0));
        str_take_while(&host, ascii_is_name);
        if ((!length && !may_be_port) || (!is_path && ascii_is_among(str_at(host, 0), ":/")))
            return at;
    }
    return length;
}

/* At "://". */
static void hide_url_credentials(Redactor *redactor)
{
    keep(redactor, 3);
    hide(redactor, credentials_length(redactor->rest, open_quote(redactor)));

    /* In these, the path is the credential. */
    static const char *const webhooks[] = {"hooks.slack.com/services/", "discord.com/api/webhooks/",
                                           "api.telegram.org/bot"};
    for (size_t i = 0; i < COUNT_OF(webhooks); i++) {
        if (str_starts_with(redactor->rest, webhooks[i])) {
            keep(redactor, strlen(webhooks[i]));
            hide(redactor, length_until(redactor->rest, WORD_ENDS));
        }
    }
}

/* After a secret's name: NAME=value, "name": "value", Name: value or form[name]=value. */
static void hide_assigned_value(Redactor *redactor, Str name, bool is_in_query)
{
    Str value = redactor->rest;
    str_take_while(&value, is_name_closer);
    if (!str_take_prefix(&value, "%5D"))
        str_take_prefix(&value, "%5d");
    str_take_while(&value, ascii_is_blank);
    bool is_field = str_take_prefix(&value, ":");
    if (!is_field && !str_take_prefix(&value, "=") && !str_take_prefix(&value, "%3D"))
        return;
    if (!is_field && (str_starts_with(value, "= ") || str_starts_with(value, "> ")))
        value = str_skip(value, 1);
    bool is_glued = redactor->rest.length - value.length == 1;
    /* A service and its port, or a module and its member. */
    if (is_field && (str_starts_with(value, ":") ||
                     (is_glued && is_port(value) && str_ends_with(name, "auth"))))
        return;
    /* A task or an image, as in `test:auth:unit` and `team/auth:latest`. */
    Str kept = buffer_text(&redactor->out);
    if (is_field && is_glued && (str_ends_with(kept, ":auth") || str_ends_with(kept, "/auth")))
        return;
    keep(redactor, redactor->rest.length - value.length);
    bool is_one_word =
        !is_field || (is_glued && !ascii_is_blank(str_at(value, 0)) && !open_quote(redactor));
    redactor->cause = is_field || is_in_query ? DROP_NAMED : DROP_ASSIGNED;
    hide_value(redactor, is_one_word ? WORD_ENDS : FIELD_ENDS);
    redactor->cause = DROP_NAMED;
    /* In a query, only white space after them makes these a shell's operators. */
    while (is_in_query && ascii_is_among(str_at(redactor->rest, 0), ";|") &&
           ascii_is_name(str_at(redactor->rest, 1))) {
        redactor->rest = str_skip(redactor->rest, 1);
        redactor->rest =
            str_skip(redactor->rest, word_read(redactor->rest, WORD_ENDS, SIZE_MAX).length);
    }
}

static void scan_word(Redactor *redactor)
{
    bool is_in_query = ascii_is_among(last_kept(redactor), "?&");
    Str word = str_take_while(&redactor->rest, ascii_is_name);
    bool is_token = secret_has_shape(word);
    buffer_add(&redactor->out, is_token ? STR(REDACTED) : word);
    if (is_token)
        note_dropped(redactor, word);
    char next = str_at(redactor->rest, 0);
    if (next == '/' || next == '\0')
        return;

    if (str_starts_with(redactor->rest, "://"))
        hide_url_credentials(redactor);
    else if (ascii_is_blank(next) && str_equal_ignoring_case(word, STR("bearer")))
        hide_value(redactor, WORD_ENDS);
    else if (is_in_query ? secret_has_query_name(word) : secret_has_name(word))
        hide_assigned_value(redactor, word, is_in_query);
}

/* At "<<". A shift, as in `1 << 3`, names no end word. */
static void note_heredoc(Redactor *redactor)
{
    keep(redactor, 2);
    Str ahead = redactor->rest;
    str_take_prefix(&ahead, "-");
    str_take_while(&ahead, ascii_is_blank);
    str_take_while(&ahead, is_quote_or_escape);
    if (!ascii_is_digit(str_at(ahead, 0)))
        redactor->heredoc_end = str_take_while(&ahead, ascii_is_name);
}

static bool line_names_shell(Redactor *redactor)
{
    Str line = buffer_text(&redactor->out);
    line = str_skip(line, str_find_last_char(line, '\n') + 1);
    for (Str word; str_next_word(&line, &word);) {
        if (wrapper_is(program_base_name(word), WRAPPER_POSIX_SHELL))
            return true;
    }
    return false;
}

/* At the line break before a here-document's body, which is some file's contents. */
static void skip_heredoc(Redactor *redactor)
{
    if (redactor->dropped && line_names_shell(redactor)) {
        redactor->heredoc_end = STR_EMPTY;
        return;
    }
    keep(redactor, 1);
    size_t before = redactor->rest.length;
    Str ahead = redactor->rest;
    for (Str line;
         str_next_line(&ahead, &line) && !str_equal(str_trim(line), redactor->heredoc_end);)
        redactor->rest = ahead;
    buffer_format(&redactor->out, "[%zu" NOT_STORED_SUFFIX "\n", before - redactor->rest.length);
    redactor->heredoc_end = STR_EMPTY;
}

static void hide_pem_block(Redactor *redactor)
{
    hide(redactor, str_find(redactor->rest, STR("-----END")));
}

/* A patch is file contents under "*** Add File: PATH" and similar lines. */
static void skip_patch_contents(Redactor *redactor)
{
    for (Str line; str_next_line(&redactor->rest, &line);) {
        if (str_starts_with(line, "*** "))
            buffer_format(&redactor->out, "%.*s\n", STR_ARG(line));
        if (str_starts_with(line, "*** End Patch"))
            return;
    }
}

static void scan_step(Redactor *redactor)
{
    char byte = redactor->rest.data[0];
    if (byte == '-' && str_starts_with(redactor->rest, "-----BEGIN"))
        hide_pem_block(redactor);
    else if (ascii_is_name(byte))
        scan_word(redactor);
    else if (byte == '<' && str_starts_with(redactor->rest, "<<<"))
        keep(redactor, 3);
    else if (byte == '<' && str_starts_with(redactor->rest, "<<"))
        note_heredoc(redactor);
    else if (byte == '\n' && redactor->heredoc_end.length)
        skip_heredoc(redactor);
    else if (byte == '*' && str_starts_with(redactor->rest, "*** Begin Patch"))
        skip_patch_contents(redactor);
    else
        keep(redactor, url_escaped_byte(redactor->rest, 0) < 0 ? 1 : 3);
}

Str redact_bound(Arena *arena, Str redacted, size_t original_length)
{
    if (redacted.length <= REDACTED_TEXT_LIMIT && original_length <= SCAN_LIMIT)
        return redacted;
    return str_concat(arena, str_slice(redacted, 0, REDACTED_TEXT_LIMIT),
                      str_format(arena, CUT_PREFIX "%zu bytes]", original_length));
}

Str redact_cut(Arena *arena, Str redacted)
{
    return redact_bound(arena, redacted, redacted.length);
}

Str redact_known_and_list(Arena *arena, Str text, size_t limit, DroppedList *dropped)
{
    Redactor redactor = {text, {.arena = arena}, .dropped = dropped, .cause = DROP_NAMED};
    while (redactor.rest.length && redactor.out.length < limit)
        scan_step(&redactor);
    return str_slice(buffer_text(&redactor.out), 0, limit);
}

Str redact_known(Arena *arena, const Secrets *secrets, Str text)
{
    text = secrets_replace(arena, secrets, str_slice(text, 0, SCAN_LIMIT), STR(REDACTED));
    return redact_known_and_list(arena, text, SIZE_MAX, NULL);
}

Str redact_name(Arena *arena, const Secrets *secrets, Str text)
{
    return redact_bound(arena, redact_known(arena, secrets, text), text.length);
}

Str redact_url_path(Arena *arena, const Secrets *secrets, Str host, Str path)
{
    Str url = str_concat(arena, str_concat(arena, STR("https://"), host), path);
    Str rest = str_skip(redact_name(arena, secrets, url), strlen("https://"));
    return str_starts_with(path, "/") && str_contains(rest, "/")
               ? str_skip(rest, str_find_char(rest, '/'))
               : redact_name(arena, secrets, path);
}
