/* Byte classes that, unlike <ctype.h>, ignore the locale and accept any char. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool ascii_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool ascii_is_lower(char byte)
{
    return byte >= 'a' && byte <= 'z';
}

static inline bool ascii_is_upper(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static inline bool ascii_is_letter(char byte)
{
    return ascii_is_lower(byte) || ascii_is_upper(byte);
}

static inline bool ascii_is_alphanumeric(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte);
}

static inline bool ascii_is_identifier(char byte)
{
    return ascii_is_alphanumeric(byte) || byte == '_';
}

/* Of the names of packages, hosts and settings. */
static inline bool ascii_is_name(char byte)
{
    return ascii_is_identifier(byte) || byte == '-' || byte == '.';
}

static inline bool ascii_is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool ascii_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool ascii_is_quote(char byte)
{
    return byte == '"' || byte == '\'';
}

/* Never true of NUL, which str_at gives past the end of a text. */
static inline bool ascii_is_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static inline char ascii_lower(char byte)
{
    return (char)(ascii_is_upper(byte) ? byte - 'A' + 'a' : byte);
}

static inline char ascii_upper(char byte)
{
    return (char)(ascii_is_lower(byte) ? byte - 'a' + 'A' : byte);
}

/* 0 to 15, or -1. */
static inline int ascii_hex_value(char byte)
{
    if (ascii_is_digit(byte))
        return byte - '0';
    char letter = ascii_lower(byte);
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}
