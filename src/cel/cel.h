/* The Common Expression Language, with its macros and the strings and sets extensions.
 *
 *     const CelProgram *program = cel_compile(arena, &environment, source, &error);
 *     CelRun run = {.arena = scratch, .variables = values};
 *     CelValue result = cel_evaluate(program, &run);
 *
 * A program lives wholly in the arena it was compiled in, its regular expressions included, so
 * there is nothing to release. It never changes, and threads may share it.
 */
#pragma once

#include "cel/value.h"

enum {
    CEL_COST_LIMIT = 100000,
    CEL_LENGTH_LIMIT = 1024,
    CEL_NESTING_LIMIT = 50,
    CEL_ARITY_LIMIT = 4,
    CEL_BYTES_PER_COST = 1024, /* the bytes that one unit of cost pays to scan */
};

/* What programs are evaluated against. Set the first four fields and leave the rest zero. Using one
 * run for many programs saves loading variables again; it lasts as long as its arena's memory. */
typedef struct CelRun {
    Arena *arena;        /* for everything that evaluation allocates */
    CelValue *variables; /* one for each declared variable; a zeroed one is loaded on first use */
    CelValue (*load)(struct CelRun *run, size_t slot); /* may return cel_error */
    void *context;                                     /* for `load` and the host's functions */

    uint64_t budget; /* the cost that the current evaluation may still spend */
    Str halted;      /* the limit that the current evaluation ran into, if any */
    struct CelMatcher *matcher;
} CelRun;

/* A variable's slot is its index in the environment's table. */
typedef struct CelVariable {
    const char *name;
    CelKind kind;
    CelKind element; /* of a list's items or a map's values */
} CelVariable;

/* A function of the host's, called as name(arguments). `call` gets no errors and only arguments of
 * the declared kinds. It is never called while compiling, so it may depend on `run->context`. */
typedef struct CelFunction {
    const char *name;
    size_t arity;
    CelKind parameters[CEL_ARITY_LIMIT];
    CelKind result;
    CelValue (*call)(CelRun *run, const CelValue *arguments);
} CelFunction;

/* The tables must outlive the programs; the environment itself need not. */
typedef struct CelEnvironment {
    const CelVariable *variables;
    size_t variable_count;
    const CelFunction *functions;
    size_t function_count;

    /* Refuse what can only fail: unknown names, calls that fit no overload, and constant regular
     * expressions, times and time zones that are invalid. Otherwise these fail when evaluated. */
    bool strict;
    CelKind result; /* when strict, refuse an expression that cannot be of this kind */

    size_t length_limit;  /* bytes of source; 0 for no limit */
    size_t nesting_limit; /* brackets open at once; 0 for only the parser's own limit */
    uint64_t cost_limit;  /* of each evaluation; 0 for CEL_COST_LIMIT */
} CelEnvironment;

typedef struct CelProgram CelProgram;

/* An error's line and column count within `source`, from 1 and in bytes. `source` is not kept. */
const CelProgram *cel_compile(Arena *arena, const CelEnvironment *environment, Str source,
                              Error *error);

/* Whether evaluating the program can read the variable. */
bool cel_uses_variable(const CelProgram *program, size_t slot);

/* The result, or a CEL_ERROR with the cause in `text`. Reaching a limit is always the result:
 * unlike other errors, `||`, `&&`, `all` and `exists` do not absorb it. */
CelValue cel_evaluate(const CelProgram *program, CelRun *run);

/* Whether it is the error of looking up a key that a map lacks. */
bool cel_is_missing_key(CelValue value);

/* For the host's functions. */

CelValue cel_error(CelRun *run, const char *format, ...) PRINTF_LIKE(2);

/* Ends the evaluation as having reached a limit, whatever the caller goes on to return. */
CelValue cel_halt(CelRun *run, Str cause);

/* Pays for work: a unit for each item visited and each CEL_BYTES_PER_COST bytes scanned. False
 * means that the evaluation has halted, and the caller should return at once with any value. */
static inline bool cel_charge(CelRun *run, uint64_t cost)
{
    if (cost < run->budget) {
        run->budget -= cost;
        return true;
    }
    cel_halt(run, STR("cost limit exceeded"));
    return false;
}
