/* The head of an HTTP/1.x message: its start line and header fields.
 *
 * The parser is stricter than RFC 9112 allows a recipient to be. Whatever two programs could
 * frame differently is an error: a bare CR or LF, a folded line, a space before the colon,
 * differing lengths, a length beside a transfer coding, any coding but one `chunked`.
 *
 * In a response, what the RFC lets a proxy mend is mended: bare LFs and indented lines before the
 * first field (2.2), spaces before a colon (5.1), folded lines (5.2), and a length that is listed
 * twice or stands beside `chunked` (6.3). If that could change the framing, `keeps_alive` is false.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { HTTP_HEAD_LIMIT = 64 * 1024, HTTP_FIELD_LIMIT = 256 };

typedef enum HttpParse { HTTP_INCOMPLETE, HTTP_COMPLETE, HTTP_INVALID } HttpParse;

typedef enum HttpFraming {
    HTTP_NO_BODY,
    HTTP_SIZED, /* by `length`, which is not 0 */
    HTTP_CHUNKED,
    HTTP_UNTIL_CLOSE,
} HttpFraming;

typedef struct HttpField {
    Str name;
    Str value;
} HttpField;

typedef LIST(HttpField) HttpFieldList;

typedef struct HttpHead {
    Str method; /* of a request */
    Str target;
    int status; /* of a response */
    Str reason;
    bool is_version_1_0;
    HttpFieldList fields;
    HttpFraming framing;
    bool has_length; /* also true for the answer to a HEAD, which has no body */
    uint64_t length;
    bool keeps_alive;
    Str upgrade; /* the protocols that the sender offers or switches to */
    size_t size; /* how many bytes of the input the head took */
} HttpHead;

/* Both parse the head that starts `input`, copying what they keep into the arena. */
HttpParse http_parse_request(Arena *arena, Str input, HttpHead *head, Error *error);
HttpParse http_parse_response(Arena *arena, Str input, Str request_method, HttpHead *head,
                              Error *error);

/* One "name: value" line without its CRLF. */
bool http_parse_field(Str line, bool is_response, HttpField *field);

/* Whether the text could stand in a request line: not empty, and no space or control. */
bool http_is_target(Str text);

/* Whether it could be written as one field line. */
bool http_is_field(const HttpField *field);

bool http_field_is(const HttpField *field, const char *name);

/* The value of the first field of that name, or the empty string. */
Str http_field(const HttpHead *head, const char *name);

/* Drops every field but those in `names`, which are in lower case with spaces between. */
void http_keep_fields(Arena *arena, HttpHead *head, const char *names);

/* Whether the field concerns one connection or the framing, and so is never copied onwards. */
bool http_is_hop_field(const HttpHead *head, const HttpField *field);

/* Reads "Sun, 06 Nov 1994 08:49:37 GMT" as seconds since 1970. */
bool http_parse_date(Arena *arena, Str text, int64_t *seconds);

void http_write_field(Buffer *out, Str name, Str value);

/* Writes the fields that a proxy passes on, then the message's framing and upgrade in their one
 * canonical spelling. A request's Host is left to the caller, as is the final empty line. */
void http_write_forwarded_fields(Buffer *out, const HttpHead *head);
