#include "check/runtimes/node/npm_rows.h"

#include "version/constraint.h"

const NpmEngines *npm_engines_find(Arena *arena, const Map *index, Str name, Str version)
{
    const NpmEngines *row = map_get(index, name);
    for (; row && row->names && str_is_one_of(name, row->names); row++)
        if (constraint_match(arena, (Constraint){DIALECT_NPM, str_from(row->versions)}, version) ==
            MATCH_YES)
            return row;
    return NULL;
}

Str npm_answer_for(Arena *arena, const NpmByRange *rows, Str version)
{
    while (rows->range && constraint_match(arena, (Constraint){DIALECT_NPM, str_from(rows->range)},
                                           version) != MATCH_YES)
        rows++;
    return str_from(rows->answer);
}
