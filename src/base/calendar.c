#include "base/calendar.h"

#include "base/ascii.h"
#include "base/buffer.h"

enum {
    DAYS_PER_400_YEARS = 146097,
    EPOCH_YEAR = 1970,
    EPOCH_WEEKDAY = 4,
    FRACTION_DIGITS = 9,
};

static int64_t divide_down(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

Instant instant_from_us(int64_t time_us)
{
    int32_t fraction = (int32_t)(time_us % MICROSECONDS_PER_SECOND);
    return (Instant){time_us / MICROSECONDS_PER_SECOND, fraction * NANOSECONDS_PER_MICROSECOND};
}

int64_t instant_to_us(Instant instant)
{
    return instant.seconds * MICROSECONDS_PER_SECOND +
           instant.nanoseconds / NANOSECONDS_PER_MICROSECOND;
}

static int64_t leap_years_before(int64_t year)
{
    return divide_down(year - 1, 4) - divide_down(year - 1, 100) + divide_down(year - 1, 400);
}

static int64_t first_day_of(int64_t year)
{
    return (year - EPOCH_YEAR) * 365 + leap_years_before(year) - leap_years_before(EPOCH_YEAR);
}

int calendar_days_in_month(int year, int month)
{
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + (month == 2 && is_leap);
}

CivilTime calendar_from_seconds(int64_t seconds)
{
    int64_t days = divide_down(seconds, SECONDS_PER_DAY);
    int within_day = (int)(seconds - days * SECONDS_PER_DAY);

    /* The mean length of a year gives a guess that is at most one off. */
    int64_t year = EPOCH_YEAR + divide_down(days * 400, DAYS_PER_400_YEARS) + 1;
    while (first_day_of(year) > days)
        year--;

    CivilTime time = {
        .year = (int)year,
        .month = 1,
        .hour = within_day / 3600,
        .minute = within_day / 60 % 60,
        .second = within_day % 60,
        .weekday = (int)((days % 7 + 7 + EPOCH_WEEKDAY) % 7),
        .day_of_year = (int)(days - first_day_of(year)),
    };
    time.day = time.day_of_year + 1;
    while (time.day > calendar_days_in_month(time.year, time.month))
        time.day -= calendar_days_in_month(time.year, time.month++);
    return time;
}

int64_t calendar_to_seconds(CivilTime time)
{
    int64_t days = first_day_of(time.year) + time.day - 1;
    for (int month = 1; month < time.month; month++)
        days += calendar_days_in_month(time.year, month);
    return days * SECONDS_PER_DAY + time.hour * 3600 + time.minute * 60 + time.second;
}

/* Takes exactly `width` digits, worth at most `highest`, and then `separator`. */
static bool take_field(Str *rest, size_t width, int highest, const char *separator, int *field)
{
    uint64_t number;
    if (rest->length < width || !str_to_number(str_slice(*rest, 0, width), &number))
        return false;
    *field = (int)number;
    *rest = str_skip(*rest, width);
    return *field <= highest && str_take_prefix(rest, separator);
}

static bool take_fraction(Str *rest, int32_t *nanoseconds)
{
    *nanoseconds = 0;
    if (!str_take_prefix(rest, "."))
        return true;
    Str digits = str_take_while(rest, ascii_is_digit);
    for (size_t i = 0; i < FRACTION_DIGITS; i++)
        *nanoseconds = *nanoseconds * 10 + (i < digits.length ? digits.data[i] - '0' : 0);
    return digits.length > 0;
}

static bool take_offset(Str *rest, int *seconds)
{
    *seconds = 0;
    if (str_take_prefix(rest, "Z") || str_take_prefix(rest, "z"))
        return true;
    bool is_west = str_take_prefix(rest, "-");
    int hours, minutes;
    if (!(is_west || str_take_prefix(rest, "+")) || !take_field(rest, 2, 23, ":", &hours) ||
        !take_field(rest, 2, 59, "", &minutes))
        return false;
    *seconds = (hours * 3600 + minutes * 60) * (is_west ? -1 : 1);
    return true;
}

static bool take_date(Str *rest, CivilTime *time)
{
    return take_field(rest, 4, 9999, "-", &time->year) &&
           take_field(rest, 2, 12, "-", &time->month) && time->month > 0 &&
           take_field(rest, 2, calendar_days_in_month(time->year, time->month), "", &time->day) &&
           time->day > 0;
}

bool calendar_parse(Str text, Instant *instant)
{
    CivilTime time = {0};
    int32_t nanoseconds;
    int offset;
    if (!take_date(&text, &time) || !(str_take_prefix(&text, "T") || str_take_prefix(&text, "t")) ||
        !take_field(&text, 2, 23, ":", &time.hour) ||
        !take_field(&text, 2, 59, ":", &time.minute) ||
        !take_field(&text, 2, 59, "", &time.second) || !take_fraction(&text, &nanoseconds) ||
        !take_offset(&text, &offset) || text.length > 0)
        return false;
    *instant = (Instant){calendar_to_seconds(time) - offset, nanoseconds};
    return true;
}

Str calendar_format(Arena *arena, Instant instant, int fraction_digits)
{
    CivilTime time = calendar_from_seconds(instant.seconds);
    Buffer out = {.arena = arena};
    buffer_format(&out, "%04d-%02d-%02dT%02d:%02d:%02d.%09d", time.year, time.month, time.day,
                  time.hour, time.minute, time.second, (int)instant.nanoseconds);
    if (fraction_digits == CALENDAR_SHORTEST) {
        while (out.data[out.length - 1] == '0')
            out.length--;
    } else {
        out.length -= (size_t)(FRACTION_DIGITS - fraction_digits);
    }
    if (out.data[out.length - 1] == '.')
        out.length--;
    buffer_add_char(&out, 'Z');
    return buffer_text(&out);
}

Str calendar_format_us(Arena *arena, int64_t time_us, int fraction_digits)
{
    return calendar_format(arena, instant_from_us(time_us), fraction_digits);
}
