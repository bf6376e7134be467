#include "formats/url.h"

#include "base/ascii.h"
#include "base/buffer.h"
#include "formats/address.h"
#include "formats/idna.h"
#include "formats/punycode.h"

enum { ASCII_DELETE = 0x7F };

static const struct {
    const char *scheme;
    int port;
} default_ports[] = {
    {"http", 80}, {"https", 443}, {"ws", 80}, {"wss", 443}, {"ftp", 21}, {"ssh", 22}, {"git", 9418},
};

int url_default_port(Str scheme)
{
    for (size_t i = 0; i < COUNT_OF(default_ports); i++) {
        if (str_is(scheme, default_ports[i].scheme))
            return default_ports[i].port;
    }
    return 0;
}

int url_escaped_byte(Str text, size_t index)
{
    if (str_at(text, index) != '%')
        return -1;
    int high = ascii_hex_value(str_at(text, index + 1));
    int low = ascii_hex_value(str_at(text, index + 2));
    return high < 0 || low < 0 ? -1 : high * 16 + low;
}

static bool is_unreserved(char byte)
{
    return ascii_is_identifier(byte) || byte == '-' || byte == '.' || byte == '~';
}

static Str decode(Arena *arena, Str text, bool only_unreserved)
{
    if (str_find_char(text, '%') == STR_NOT_FOUND)
        return text;
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        int byte = url_escaped_byte(text, i);
        if (byte < 0 || (only_unreserved && !is_unreserved((char)byte))) {
            buffer_add_char(&out, text.data[i]);
        } else {
            buffer_add_char(&out, (char)byte);
            i += 2;
        }
    }
    return buffer_text(&out);
}

Str url_decode(Arena *arena, Str text)
{
    return decode(arena, text, false);
}

Str url_normalize_path(Arena *arena, Str path)
{
    Str rest = decode(arena, path, true);
    bool names_folder =
        str_ends_with(rest, "/") || str_ends_with(rest, "/.") || str_ends_with(rest, "/..");
    Buffer out = {.arena = arena};
    for (Str segment; str_next_field(&rest, '/', &segment);) {
        if (str_is(segment, "..")) {
            out.length = out.length ? str_find_last_char(buffer_text(&out), '/') : 0;
        } else if (segment.length && !str_is(segment, ".")) {
            buffer_add_char(&out, '/');
            buffer_add(&out, segment);
        }
    }
    if (names_folder || !out.length)
        buffer_add_char(&out, '/');
    return buffer_text(&out);
}

static bool is_name_byte(char byte)
{
    return is_unreserved(byte) || (unsigned char)byte > ASCII_DELETE;
}

static bool has_only_name_bytes(Str text)
{
    str_take_while(&text, is_name_byte);
    return text.length == 0;
}

static bool has_long_label(Str name)
{
    for (Str label; str_next_field(&name, '.', &label);) {
        if (label.length > PUNYCODE_LABEL_LIMIT)
            return true;
    }
    return false;
}

bool url_normalize_host(Arena *arena, Str text, Str *host, Error *error)
{
    Address address;
    if (str_contains(text, ":")) {
        if (!address_parse(text, &address))
            return fail(arena, error, "the host is not a valid IPv6 address");
        *host = address_text(arena, &address);
        return true;
    }
    Str name = url_decode(arena, text);
    if (has_only_name_bytes(name) && !idna_to_ascii(arena, name, &name, error))
        return false;
    if (!has_only_name_bytes(name) || has_long_label(name))
        return fail(arena, error, "the host is not a valid name");
    while (str_take_suffix(&name, ".")) {
    }
    if (!name.length)
        return fail(arena, error, "the host is missing");
    *host = address_parse(name, &address) ? address_text(arena, &address) : str_copy(arena, name);
    return true;
}

bool url_parse_authority(Arena *arena, Str text, int default_port, Url *url, Error *error)
{
    *url = (Url){.port = default_port};
    size_t colon = str_find_last_char(text, ':');
    if (colon != STR_NOT_FOUND && !str_ends_with(text, "]")) {
        Str digits = str_skip(text, colon + 1);
        uint64_t port = (uint64_t)default_port;
        if (digits.length && (!str_to_number(digits, &port) || !port || port > URL_HIGHEST_PORT))
            return fail(arena, error, "the port is not a number from 1 to %d", URL_HIGHEST_PORT);
        url->port = (int)port;
        text = str_slice(text, 0, colon);
    }
    if (str_contains(text, ":") && !str_starts_with(text, "["))
        return fail(arena, error, "an IPv6 address needs brackets");
    return url_normalize_host(arena, text, &url->host, error);
}

static bool is_scheme_byte(char byte)
{
    return ascii_is_alphanumeric(byte) || byte == '+' || byte == '-' || byte == '.';
}

static bool is_authority_byte(char byte)
{
    return byte != '/' && byte != '?' && byte != '#';
}

bool url_parse(Arena *arena, Str text, Url *url, Error *error)
{
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.data[i] < ' ' || text.data[i] == ASCII_DELETE)
            return fail(arena, error, "the URL holds a control character");
    }
    Str scheme = str_lower(arena, str_take_while(&text, is_scheme_byte));
    if (!ascii_is_letter(str_at(scheme, 0)) || !str_take_prefix(&text, "://"))
        return fail(arena, error, "the URL does not start with a scheme such as https://");

    Str authority = str_take_while(&text, is_authority_byte);
    if (str_contains(authority, "\\"))
        return fail(arena, error, "the URL has a backslash before its path");
    size_t at = str_find_last_char(authority, '@');
    Str place = at == STR_NOT_FOUND ? authority : str_skip(authority, at + 1);
    *url = (Url){0};
    if ((place.length || !str_is(scheme, "file")) &&
        !url_parse_authority(arena, place, url_default_port(scheme), url, error))
        return false;
    url->scheme = scheme;
    url->credentials = at == STR_NOT_FOUND ? STR_EMPTY : str_slice(authority, 0, at);

    str_cut(text, "#", &text, NULL);
    size_t question = str_find_char(text, '?');
    url->query = str_skip(text, question);
    url->path = question == 0 || !text.length ? STR("/") : str_slice(text, 0, question);
    return true;
}

Str url_authority(Arena *arena, const Url *url)
{
    Str host = url->host;
    if (str_contains(host, ":"))
        host = str_format(arena, "[%.*s]", STR_ARG(host));
    if (!url->port || url->port == url_default_port(url->scheme))
        return host;
    return str_format(arena, "%.*s:%d", STR_ARG(host), url->port);
}

Str url_text(Arena *arena, const Url *url)
{
    Str parts[] = {url->scheme, STR("://"), url_authority(arena, url), url->path, url->query};
    return str_join(arena, (StrList){parts, COUNT_OF(parts)}, "");
}

static bool is_in_authority(char byte)
{
    return byte != '/' && !ascii_is_space(byte);
}

Str url_drop_credentials(Arena *arena, Str text)
{
    if (!str_contains(text, "://"))
        return text;
    Buffer out = {.arena = arena};
    for (Str before, after; str_cut(text, "://", &before, &after);) {
        buffer_add(&out, before);
        buffer_add(&out, STR("://"));
        text = after;
        text = str_skip(text, str_find_last_char(str_take_while(&after, is_in_authority), '@') + 1);
    }
    buffer_add(&out, text);
    return buffer_text(&out);
}

Str url_encode(Arena *arena, Str text, const char *kept)
{
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (ascii_is_name(byte) || ascii_is_among(byte, kept))
            buffer_add_char(&out, byte);
        else
            buffer_format(&out, "%%%02X", (unsigned char)byte);
    }
    return buffer_text(&out);
}
