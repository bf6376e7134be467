/* Giving a host's name to a connection of which the kernel saw only the address.
 *
 * The candidates are the names in the policy, those that hooks and the proxy have lately reported,
 * and those in the program's arguments. One counts only if it leads to the address, and is looked
 * up only if it would change the ruling. So a program cannot gain by suggesting one.
 */
#pragma once

#include "guard/policy/policy.h"
#include "net/directory.h"

typedef struct Judge Judge;

enum { REPORTED_NAME_LIMIT = 32, HOST_NAME_SIZE = 256 };

/* What the namings of one gate share. It belongs to the loop. */
typedef struct Names {
    Judge *judge;
    Directory directory;
    Arena arena;
    StrList of_policy;
    bool has_read_policy;

    uv_mutex_t mutex; /* guards the rest */
    char reported[REPORTED_NAME_LIMIT][HOST_NAME_SIZE];
    size_t reported_count;
} Names;

/* A connection under one name, and what the local policy says of that. */
typedef struct Guess {
    ActionRequest request;
    Str name; /* empty for the bare address */
    bool is_allowed;
    bool asks;
    bool is_final;
    Str rule_name;
    int rule_line;
} Guess;

typedef struct Naming {
    /* The caller sets these and zeroes the rest. */
    Names *names;
    Arena *arena;
    Waker waker;
    ActionRequest connection; /* with the address as its host */
    Str web_scheme;           /* "http" or "https", if it is known to carry that */
    bool wants_name;          /* whatever our rules say: for other judges, or a log to learn from */

    Guess best; /* once it is done */

    LIST(Guess) candidates; /* the strictest come first */
    int age_ms;
    Ring link;
} Naming;

void names_init(Names *names, Judge *judge);

/* After the directory has been closed, on the loop. */
void names_close(Names *names);

/* Notes the host of an action that was allowed. Any thread may call it. */
void names_report(Names *names, Str host);

/* A connection that carries HTTP or TLS is also an http_request, as if the proxy had been asked to
 * CONNECT. It is denied if it is denied as both, or if naming_objects says so of either. */
Guess naming_guess(const Naming *naming, Str name, Str ip);

/* Whether a denial of `one` stands, though `other` is the same connection and is allowed. */
bool naming_objects(const Judge *judge, Arena *scratch, const Decision *one, const Decision *other);

/* Call it at first and at each wake, until it gives true. It must not move meanwhile. */
bool naming_advance(Naming *naming);

/* The names that the program is known to have used, and not just words of that form. Any thread may
 * call it. */
StrList naming_used_names(const Naming *naming);

/* In the place of naming_advance: done if one of these leads to the address, and failed if none. */
Progress naming_check(Naming *naming, StrList names);

/* Harmless when it is not under way. */
void naming_cancel(Naming *naming);
