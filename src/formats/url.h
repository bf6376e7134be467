/* URLs and host names, read once so that the host that is judged is the host that is dialled.
 * Errors never quote the input, which may hold a password. */
#pragma once

#include "base/error.h"

/* The usual ways to name this machine, as a Url's host has them. */
#define LOCAL_HOSTS "localhost 127.0.0.1 ::1"

enum { URL_HIGHEST_PORT = 65535 };

typedef struct Url {
    Str scheme;      /* lower case */
    Str credentials; /* what precedes the "@", still percent-encoded */
    Str host;        /* as from url_normalize_host; empty only in a file: URL */
    int port;        /* the scheme's usual one when none is written; 0 when it has none */
    Str path;        /* as written; "/" when there is none */
    Str query;       /* as written, with its "?"; or empty. The fragment is dropped. */
} Url;

/* Reads "scheme://authority/path?query". A backslash in the authority is an error, because
 * clients disagree about which host it names. */
bool url_parse(Arena *arena, Str text, Url *url, Error *error);

/* Reads "host", "host:port" or "[::1]:port", as in CONNECT or a Host header, into `host` and
 * `port`. The rest of `*url` is cleared. */
bool url_parse_authority(Arena *arena, Str text, int default_port, Url *url, Error *error);

/* Percent-decodes a host, maps it with idna_to_ascii, whose error it passes on, and drops final
 * dots. An address in any spelling becomes address_text. */
bool url_normalize_host(Arena *arena, Str text, Str *host, Error *error);

/* 80 for "http" and so on; 0 for a scheme we do not know. */
int url_default_port(Str scheme);

/* "host:port", with brackets round IPv6 and without the port when it is 0 or the scheme's. */
Str url_authority(Arena *arena, const Url *url);

/* The URL without its credentials. */
Str url_text(Arena *arena, const Url *url);

/* Any text, without the credentials of the URLs in it. */
Str url_drop_credentials(Arena *arena, Str text);

/* The byte that a %XX at `index` stands for, or -1. */
int url_escaped_byte(Str text, size_t index);

/* Writes as %XX each byte but letters, digits, "-._" and those in `kept`. */
Str url_encode(Arena *arena, Str text, const char *kept);

/* Replaces each %XX by its byte. A stray "%" stays. */
Str url_decode(Arena *arena, Str text);

/* A path as a server reads it: needless escapes decoded, "." and ".." and doubled slashes gone. */
Str url_normalize_path(Arena *arena, Str path);
