/* Variable references as compose, dotenv loaders and shells share them:
 * `$A`, `${A}`, `${A:-default}`, `${A:+other}`, `${A:?message}`, the same without the colon,
 * and `$$` for a dollar sign. */
#pragma once

#include "base/str.h"

enum {
    INTERPOLATION_SIZE_LIMIT = 4096,    /* of the text and of the result */
    INTERPOLATION_REFERENCE_LIMIT = 64, /* counting those inside other variables' values */
};

typedef struct Binding {
    Str value;
    bool is_template; /* the references in it are expanded in turn */
} Binding;

/* False when the variable is unset. */
typedef bool VariableLookup(const void *context, Str name, Binding *binding);

typedef struct Interpolation {
    Str text;
    Str variable;     /* the first name that the text itself refers to */
    Str insisted;     /* the first of those that is written with `?`, and unset */
    bool is_complete; /* well-formed, within the limits, and no needed variable is unset */
} Interpolation;

Interpolation interpolate(Arena *arena, Str text, VariableLookup *lookup, const void *context);
