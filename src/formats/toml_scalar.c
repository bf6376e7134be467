#include "formats/toml_scalar.h"

#include "base/ascii.h"
#include "base/calendar.h"
#include "formats/number.h"

#include <math.h>

enum { DATE_LENGTH = sizeof "1979-05-27" - 1 };

static bool take_sign(Str *rest)
{
    return str_take_prefix(rest, "+") || str_take_prefix(rest, "-");
}

/* One or more digits, with single underscores between them. */
static bool take_digits(Str *rest, unsigned base)
{
    do {
        if (!number_is_digit(str_at(*rest, 0), base))
            return false;
        while (number_is_digit(str_at(*rest, 0), base))
            *rest = str_skip(*rest, 1);
    } while (str_take_prefix(rest, "_"));
    return true;
}

static unsigned take_base(Str *rest)
{
    if (str_take_prefix(rest, "0x"))
        return 16;
    if (str_take_prefix(rest, "0o"))
        return 8;
    return str_take_prefix(rest, "0b") ? 2 : 10;
}

static bool take_whole_part(Str *rest, unsigned base)
{
    if (base != 10)
        return take_digits(rest, base);
    take_sign(rest);
    return str_take_prefix(rest, "0") || take_digits(rest, base);
}

static bool is_fraction_and_exponent(Str rest)
{
    if (str_take_prefix(&rest, ".") && !take_digits(&rest, 10))
        return false;
    if (str_take_prefix(&rest, "e") || str_take_prefix(&rest, "E")) {
        take_sign(&rest);
        if (!take_digits(&rest, 10))
            return false;
    }
    return rest.length == 0;
}

static bool read_number(const Scanner *start, Value *value)
{
    Str digits = value->text;
    unsigned base = take_base(&digits);
    Str rest = digits;
    if (!take_whole_part(&rest, base) ||
        (rest.length && (base != 10 || !is_fraction_and_exponent(rest))))
        return scanner_fail(start, "not a number, boolean or date; a string needs quotes");

    if (rest.length) {
        value->type = VALUE_FLOAT;
        value->number = number_to_double(start->arena, digits);
        return true;
    }
    if (!number_to_integer(digits, base, &value->integer))
        return scanner_fail(start, "the integer does not fit in 64 bits");
    value->type = VALUE_INTEGER;
    value->number = (double)value->integer;
    return true;
}

static bool read_keyword(Value *value)
{
    if (str_is_one_of(value->text, "true false")) {
        value->type = VALUE_BOOLEAN;
        value->boolean = str_is(value->text, "true");
        return true;
    }
    Str name = value->text;
    take_sign(&name);
    if (!str_is_one_of(name, "inf nan"))
        return false;
    value->type = VALUE_FLOAT;
    if (str_is(name, "nan"))
        value->number = NAN;
    else
        value->number = str_is(value->text, "-inf") ? -INFINITY : INFINITY;
    return true;
}

/* `prefix`, then a number of exactly `width` digits that is at most `highest`; or else -1. */
static int take_field(Str *rest, const char *prefix, size_t width, int highest)
{
    if (!str_take_prefix(rest, prefix))
        return -1;
    Str digits = str_take_while(rest, ascii_is_digit);
    uint64_t number = 0;
    bool fits = digits.length == width && str_to_number(digits, &number) && (int)number <= highest;
    return fits ? (int)number : -1;
}

static bool take_date(Str *rest)
{
    int year = take_field(rest, "", 4, 9999);
    int month = take_field(rest, "-", 2, 12);
    if (year < 0 || month < 1)
        return false;
    return take_field(rest, "-", 2, calendar_days_in_month(year, month)) >= 1;
}

static bool take_hours_and_minutes(Str *rest)
{
    return take_field(rest, "", 2, 23) >= 0 && take_field(rest, ":", 2, 59) >= 0;
}

static bool take_time(Str *rest)
{
    if (!take_hours_and_minutes(rest))
        return false;
    if (!str_starts_with(*rest, ":"))
        return true;
    if (take_field(rest, ":", 2, 60) < 0)
        return false;
    return !str_take_prefix(rest, ".") || str_take_while(rest, ascii_is_digit).length > 0;
}

static bool is_date_and_time(Str rest)
{
    if (!take_date(&rest))
        return false;
    if (!rest.length)
        return true;
    char separator = ascii_lower(rest.data[0]);
    rest = str_skip(rest, 1);
    if ((separator != 't' && separator != ' ') || !take_time(&rest))
        return false;
    if (take_sign(&rest))
        return take_hours_and_minutes(&rest) && !rest.length;
    return !rest.length || str_is_one_of(rest, "Z z");
}

static bool is_time(Str rest)
{
    return take_time(&rest) && !rest.length;
}

static bool is_scalar_byte(char byte)
{
    return ascii_is_identifier(byte) || byte == '+' || byte == '-' || byte == '.' || byte == ':';
}

bool toml_read_scalar(Scanner *scanner, Value *value)
{
    Scanner start = *scanner;
    Str rest = scanner_take_while(scanner, is_scalar_byte);
    if (!rest.length)
        return scanner_fail_expected(scanner, "a value");
    bool has_digits = str_take_while(&rest, ascii_is_digit).length > 0;
    bool has_date = has_digits && str_starts_with(rest, "-");

    /* A space may stand between a date and its time. */
    if (has_date && scanner->offset - start.offset == DATE_LENGTH &&
        ascii_is_digit(str_at(scanner->text, scanner->offset + 1)) && scanner_take(scanner, ' '))
        scanner_take_while(scanner, is_scalar_byte);
    value->text = scanner_since(scanner, start.offset);

    if (!has_date && !(has_digits && str_starts_with(rest, ":")))
        return read_keyword(value) || read_number(&start, value);
    value->type = VALUE_DATETIME;
    return (has_date ? is_date_and_time(value->text) : is_time(value->text)) ||
           scanner_fail(&start, "not a valid date or time; a string needs quotes");
}
