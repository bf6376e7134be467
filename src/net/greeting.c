#include "net/greeting.h"

#include "base/ascii.h"
#include "formats/address.h"
#include "formats/url.h"
#include "net/head.h"

#define HANDSHAKE_RECORD "\x16\x03"
#define CLIENT_HELLO "\x01"

enum { RECORD_TYPE_AND_VERSION = 3, VERSION_AND_RANDOM = 34, SERVER_NAME = 0, HOST_NAME = 0 };

static bool skip(Str *rest, size_t count)
{
    bool has_enough = rest->length >= count;
    *rest = str_skip(*rest, count);
    return has_enough;
}

static bool take_number(Str *rest, size_t size, size_t *number)
{
    *number = 0;
    for (size_t index = 0; index < size; index++)
        *number = *number << 8 | (unsigned char)str_at(*rest, index);
    return skip(rest, size);
}

/* Bytes that follow their length, which takes `size` bytes. */
static bool take_vector(Str *rest, size_t size, Str *vector)
{
    size_t length = 0;
    if (!take_number(rest, size, &length))
        return false;
    *vector = str_slice(*rest, 0, length);
    return skip(rest, length);
}

static Str find_server_name(Str hello)
{
    Str ignored;
    Str extensions;
    if (!skip(&hello, VERSION_AND_RANDOM) || !take_vector(&hello, 1, &ignored) || /* session */
        !take_vector(&hello, 2, &ignored) ||                                      /* ciphers */
        !take_vector(&hello, 1, &ignored) ||                                      /* compression */
        !take_vector(&hello, 2, &extensions))
        return STR_EMPTY;
    size_t type = 0;
    for (Str data; take_number(&extensions, 2, &type) && take_vector(&extensions, 2, &data);) {
        Str names;
        Str name;
        if (type == SERVER_NAME && take_vector(&data, 2, &names) && take_number(&names, 1, &type) &&
            type == HOST_NAME && take_vector(&names, 2, &name))
            return name;
    }
    return STR_EMPTY;
}

/* The message may be spread over several records. */
static Greeting read_tls(Arena *arena, Str input)
{
    Greeting greeting = {.scheme = STR("https")};
    Buffer messages = {.arena = arena};
    for (Str record; input.length >= RECORD_TYPE_AND_VERSION;) {
        if (!str_starts_with(input, HANDSHAKE_RECORD))
            return greeting;
        if (!skip(&input, RECORD_TYPE_AND_VERSION) || !take_vector(&input, 2, &record))
            break;
        buffer_add(&messages, record);
        Str message = {messages.data, messages.length};
        if (message.length > 0 && !str_take_prefix(&message, CLIENT_HELLO))
            return greeting;
        Str hello;
        if (take_vector(&message, 3, &hello)) {
            greeting.host = find_server_name(hello);
            return greeting;
        }
    }
    greeting.is_incomplete = true;
    return greeting;
}

/* A request for a whole URL, like a CONNECT, is meant for a proxy and does not name that. */
static Greeting read_http(Arena *arena, Str input)
{
    Str rest = input;
    Str method = str_take_while(&rest, ascii_is_upper);
    if (!method.length || !str_has_prefix(STR(" /"), str_slice(rest, 0, 2)))
        return (Greeting){0};
    Str line;
    if (!str_cut(input, "\n", &line, NULL))
        return (Greeting){.is_incomplete = true};
    if (!str_contains(line, " HTTP/1."))
        return (Greeting){0};
    HttpHead head;
    Error error;
    Url url;
    HttpParse result = http_parse_request(arena, input, &head, &error);
    bool has_host = result == HTTP_COMPLETE &&
                    url_parse_authority(arena, http_field(&head, "host"), 0, &url, NULL);
    return (Greeting){result == HTTP_INCOMPLETE, STR("http"), has_host ? url.host : STR_EMPTY};
}

Greeting greeting_read(Arena *arena, Str input)
{
    input = str_slice(input, 0, GREETING_LIMIT);
    if (str_has_prefix(STR(HANDSHAKE_RECORD), input))
        return (Greeting){.is_incomplete = true};
    Greeting greeting =
        (str_starts_with(input, HANDSHAKE_RECORD) ? read_tls : read_http)(arena, input);
    greeting.is_incomplete &= input.length < GREETING_LIMIT;
    Address address;
    if (!url_normalize_host(arena, greeting.host, &greeting.host, NULL) ||
        address_parse(greeting.host, &address))
        greeting.host = STR_EMPTY;
    return greeting;
}
