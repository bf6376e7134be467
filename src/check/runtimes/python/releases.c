#include "check/runtimes/python/releases.h"

#include "catalog/dependencies/pypi.h"
#include "version/release.h"

Str python_pinned_version(Constraint versions)
{
    Str text = versions.text;
    Release release;
    if (!str_take_prefix(&text, "==") && versions.dialect != DIALECT_POETRY)
        return STR_EMPTY;
    str_cut(str_trim(text), "+", &text, NULL);
    return release_parse(text, &release) && !str_contains(text, "*") && !str_contains(text, ",") &&
                   !str_contains(text, "|")
               ? text
               : STR_EMPTY;
}

/* Whether `versions` allows one that is `bound` or later; or, if not `is_from`, an earlier one. */
static bool allows(Arena *arena, Constraint versions, bool is_from, Str bound)
{
    Release pinned;
    Release limit;
    if (release_parse(python_pinned_version(versions), &pinned) && release_parse(bound, &limit))
        return (release_compare(&pinned, &limit) >= 0) == is_from;
    if (!versions.text.length)
        return true;
    Constraint both[] = {
        versions, {DIALECT_PEP440, str_concat(arena, is_from ? STR(">=") : STR("<"), bound)}};
    Str lowest;
    return constraints_lowest_match(arena, (ConstraintList){both, COUNT_OF(both)}, &lowest);
}

static bool next_pair(Str *rest, Str *python, Str *release)
{
    Str pair;
    return str_next_word(rest, &pair) && str_cut(pair, "=", python, release);
}

static Str floor_of(Arena *arena, const PypiReleases *row, Constraint versions)
{
    Str floor = STR_EMPTY;
    for (Str rest = str_from(row->floors), python, release; next_pair(&rest, &python, &release);)
        if (!allows(arena, versions, false, release))
            floor = str_concat(arena, STR(">="), python);
    return floor;
}

static Str ceiling_of(Arena *arena, const Selected *package)
{
    for (const PypiClash *row = pypi_clashes; row->name; row++)
        if (str_is(package->name, row->name) &&
            !allows(arena, package->versions, true, str_from(row->before)) &&
            !(row->from && allows(arena, package->versions, false, str_from(row->from))))
            return str_from(row->pythons);
    return STR_EMPTY;
}

static PythonLines lines_of(Arena *arena, const PypiReleases *row, Constraint versions)
{
    for (Str rest = str_from(row->wheels), python, release; next_pair(&rest, &python, &release);)
        if (!allows(arena, versions, true, release))
            return python_line(python) - 1;
    return EVERY_PYTHON;
}

static const PypiReleases *row_of(Str name)
{
    for (const PypiReleases *row = pypi_releases; row->name; row++)
        if (name.length && name.data[0] == row->name[0] && str_is(name, row->name))
            return row;
    return NULL;
}

Offer python_offer(Arena *arena, const Host *host, const Selected *package)
{
    const PypiReleases *row = row_of(package->name);
    const Wheels *wheels = package->locked ? &package->locked->wheels : &(Wheels){0};
    WheelPlatform platform = wheel_platform(host);
    Offer offer = {.ceiling = ceiling_of(arena, package)};
    if (row) {
        offer.floor = floor_of(arena, row, package->versions);
        offer.does_without_compiler = row->does_without_compiler;
    }
    if (wheels->has_any) {
        offer.is_known = true;
        offer.lines = platform == WHEEL_PLATFORM_COUNT ? EVERY_PYTHON : wheels->lines[platform];
        offer.has_source = wheels->has_source;
    } else if (row && !wheels->has_source && (row->wheels || row->systems)) {
        offer.is_known = true;
        offer.has_source = !row->has_no_source;
        if (need_holds_on(&(Need){.systems = row->systems}, host->os))
            offer.lines = lines_of(arena, row, package->versions);
        Str first = STR_EMPTY;
        str_cut(str_from(row->wheels), "=", &first, NULL);
        offer.is_older_than_known = offer.has_source && offer.lines == python_line(first) - 1;
    }
    return offer;
}
