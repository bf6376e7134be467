#include "check/scan/variables/reads.h"

#include "base/ascii.h"

/* A field is a line that starts `NAME: type`, in a file that holds `sign`. */
typedef struct Schema {
    Language language;
    const char *sign;
    const char *type;
    const char *excuses;    /* any of which gives it a default, or makes it optional */
    const char *insistence; /* without which it is optional; NULL where that goes unsaid */
    const char *blank_refusals;
} Schema;

static const Schema schemas[] = {
    {LANGUAGE_JAVASCRIPT, "zod", "z", ".optional( .default( .nullish( .catch(", NULL,
     ".min( .url( .email( .nonempty( .enum("},
    {LANGUAGE_JAVASCRIPT, "Joi.", "Joi", ".default( .when(", ".required(", "Joi"},
    {LANGUAGE_PYTHON, "BaseSettings", "", "= None Optional[", NULL, "int Dsn Url"},
};

/* The line with those that continue its chain of calls. */
static Str take_chain(Str line, Str rest)
{
    for (Str next; str_next_line(&rest, &next) && str_starts_with(str_trim(next), ".");)
        line.length = (size_t)(next.data + next.length - line.data);
    return line;
}

static void read_fields(Arena *arena, const Schema *schema, Str text, ReadingPlace place,
                        VariableReadList *reads)
{
    Str line;
    for (int number = 1; str_next_line(&text, &line); number++) {
        line = str_trim_start(line);
        Str name = str_take_while(&line, ascii_is_identifier);
        if (!name.length || !str_take_prefix(&line, ": ") || !line.length)
            continue;
        Str type = line;
        name = schema->type[0] ? name : str_upper(arena, name);
        if (!map_get(place.listed, name) ||
            (schema->type[0] && !str_is(str_take_while(&type, ascii_is_identifier), schema->type)))
            continue;
        Str field = take_chain(line, text);
        /* `NAME: str = ""` is as good as no default. */
        if (str_ends_with(field, "= \"\"") || str_ends_with(field, "(") ||
            str_ends_with(field, "[") || str_contains(field, "Field(..."))
            continue;
        bool is_excused = str_contains_any(field, schema->excuses) ||
                          (schema->insistence && !str_contains(field, schema->insistence));
        LIST_PUSH(arena, reads,
                  (VariableRead){name, is_excused ? RELIANCE_DEFAULTED : RELIANCE_AT_START,
                                 !str_contains_any(field, schema->blank_refusals), .line = number});
    }
}

void variable_schema_examine(Arena *arena, const SourceText *source, ReadingPlace place,
                             VariableReadList *reads)
{
    for (const Schema *schema = schemas; schema < schemas + COUNT_OF(schemas); schema++)
        if (schema->language == source->language && str_contains(source->text, schema->sign))
            read_fields(arena, schema, source->text, place, reads);
}
