/* Reading UTF-8 text that is too large to hold, through a window of fixed size. */
#pragma once

#include "base/error.h"

enum { STREAM_WINDOW_LIMIT = 1024 * 1024 };

/* Its owner sets the first five fields. Slices of it last until the next call. */
typedef struct Stream {
    Arena *arena;
    size_t (*read)(void *source, char *room, size_t size); /* 0 at the end */
    void *source;
    char *window;
    size_t capacity;

    Str rest; /* of the window */
    int line; /* of the last line or value given out */
    bool has_begun;
    Error error; /* has a cause once reading has stopped early */
} Stream;

/* Reads more onto the end of `rest`, which moves. False at the end, or with an error when `rest`
 * fills the window or the text is UTF-16. A leading BOM is dropped. */
bool stream_refill(Stream *stream);

/* The next line, without its LF or CRLF. A merge conflict's marker is an error, and so is a text
 * whose lines all end in CR alone. */
bool stream_next_line(Stream *stream, Str *line);

/* Stops the stream with an error at its present line, unless it has one. Returns false. */
bool stream_fail(Stream *stream, const char *cause);
