/* Conditions and text as a build file would work them out with its default options.
 *
 * Reading never looks at the machine, so "zlib is found" stays a name in a formula, and what cannot
 * be worked out at all is PERHAPS. build.h turns the formula under which a build stops into needs.
 */
#pragma once

#include "check/project/certainty.h"
#include "check/project/project.h"

/* Something that a build looks for. */
typedef struct Sought {
    Need need;
    Submodule *submodule; /* in place of a need */
    Certainty is_found;   /* as supposed for now */
    bool is_required;     /* so from here on it counts as found */
} Sought;

typedef LIST(Sought *) SoughtList;
typedef struct Truth Truth;

typedef struct Logic {
    Arena *arena;
    Truth *reach; /* under which the statement being read is run */
    size_t steps;
    unsigned visit;
} Logic;

Truth *truth_of(Certainty certainty);
Truth *truth_if(bool holds);
Truth *truth_found(Logic *logic, Sought *sought);
Truth *truth_not(Logic *logic, Truth *truth);
Truth *truth_and(Logic *logic, Truth *left, Truth *right);
Truth *truth_or(Logic *logic, Truth *left, Truth *right);

/* `then` where `when` holds, and `otherwise` elsewhere. */
Truth *truth_select(Logic *logic, Truth *when, Truth *then, Truth *otherwise);

/* Its value as each Sought is now supposed; between uses they are all PERHAPS. */
Certainty truth_value(Logic *logic, Truth *truth);

/* What it depends on that is not required already, in the order written. */
SoughtList truth_sought(Logic *logic, Truth *truth);

/* A chain of if, else-if and else. */
typedef struct Branches {
    Truth *outside;
    Truth *remaining;
} Branches;

/* `start` and `otherwise` leave the reach at "no branch so far was taken". */
Branches branches_start(const Logic *logic);
void branches_enter(Logic *logic, Branches *branches, Truth *condition);
void branches_otherwise(Logic *logic, const Branches *branches);
void branches_end(Logic *logic, const Branches *branches);

bool logic_is_skipping(const Logic *logic);

/* Stands in text for a part that cannot be worked out. */
#define UNKNOWN "\x01"

/* Text that depends on conditions: the first `value` whose `when` holds. The last always does. */
typedef struct Text {
    Truth *when;
    Str value;
    const struct Text *otherwise;
    int count;
} Text;

bool is_known(Str text);
const Text *text_of(Logic *logic, Str value);
const Text *text_unknown(Logic *logic);
const Text *text_select(Logic *logic, Truth *when, const Text *then, const Text *otherwise);
const Text *text_concat(Logic *logic, const Text *left, const Text *right);

/* The same text, with each value but the first held once. */
const Text *text_merge(Logic *logic, const Text *text);

/* Its one value where the statement being read is run; UNKNOWN when there are several. */
Str text_here(Logic *logic, const Text *text);

/* Where `test` holds of its value and `other`. */
Truth *text_test(Logic *logic, const Text *text, Certainty (*test)(Str value, Str other),
                 Str other);
Truth *text_equals(Logic *logic, const Text *left, const Text *right);
