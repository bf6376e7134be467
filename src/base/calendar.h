/* The proleptic Gregorian calendar in UTC, without leap seconds; RFC 3339; lengths of time. */
#pragma once

#include "base/str.h"

enum {
    NANOSECONDS_PER_MICROSECOND = 1000,
    NANOSECONDS_PER_MILLISECOND = 1000000,
    NANOSECONDS_PER_SECOND = 1000000000,
    MICROSECONDS_PER_MILLISECOND = 1000,
    MICROSECONDS_PER_SECOND = 1000000,
    MILLISECONDS_PER_SECOND = 1000,
    SECONDS_PER_DAY = 86400,
};

typedef struct Instant {
    int64_t seconds;     /* since 1970-01-01T00:00:00Z */
    int32_t nanoseconds; /* 0 to 999,999,999, counting forwards */
} Instant;

/* To and from microseconds since 1970, as the clock and the log count. */
Instant instant_from_us(int64_t time_us);
int64_t instant_to_us(Instant instant);

typedef struct CivilTime {
    int year;
    int month; /* from 1 */
    int day;   /* from 1 */
    int hour;
    int minute;
    int second;
    int weekday;     /* from 0, Sunday */
    int day_of_year; /* from 0 */
} CivilTime;

/* Both hold for every year that fits an int. The second ignores `weekday` and `day_of_year`. */
CivilTime calendar_from_seconds(int64_t seconds);
int64_t calendar_to_seconds(CivilTime time);

int calendar_days_in_month(int year, int month);

/* Reads all of "2006-01-02T15:04:05.999+07:00". The fraction is optional, and "Z" is an offset. */
bool calendar_parse(Str text, Instant *instant);

enum { CALENDAR_SHORTEST = -1 };

/* "2006-01-02T15:04:05.999Z" with 0 to 9 digits of fraction, or as few as lose nothing. */
Str calendar_format(Arena *arena, Instant instant, int fraction_digits);
Str calendar_format_us(Arena *arena, int64_t time_us, int fraction_digits);

/* Reads a length of time in Go's notation ("90s", "1h30m", "1.5h", "250ms"), with `d` for days and
 * `w` for weeks too. A bare number is seconds. False for anything else, a negative length, or over
 * 290 years. */
bool duration_parse(Str text, int64_t *microseconds);
