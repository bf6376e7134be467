/* Recognising secrets: by the name they go under, by their shape, or because we know them. */
#pragma once

#include "base/map.h"
#include "platform/environment.h"

#define REDACTED "[redacted]"

enum { RECENT_SECRETS = 32, LONGEST_RECENT_SECRET = 256 };

/* See secrets_with_recent. */
typedef struct RecentSecrets {
    size_t count; /* ever noted; the oldest is overwritten */
    size_t lengths[RECENT_SECRETS];
    char values[RECENT_SECRETS][LONGEST_RECENT_SECRET];
} RecentSecrets;

typedef struct Secrets {
    StrList values; /* removed wherever they appear */
    Map pieces;     /* runs of letters and digits in lower case, removed where they stand alone */
    RecentSecrets *recent; /* may be NULL */
} Secrets;

typedef enum DropCause {
    DROP_GUESSED,  /* an operand of a command that handles a secret */
    DROP_NAMED,    /* its place says that it is one */
    DROP_ASSIGNED, /* and that place is NAME=VALUE */
} DropCause;

/* Something that redaction took out of a line. */
typedef struct Dropped {
    Str value;
    DropCause cause;
} Dropped;

typedef LIST(Dropped) DroppedList;

/* The values of the variables whose names say that they are secret. Add the run's key to these. */
Secrets secrets_from_environment(Arena *arena, const Environment *environment);

/* The same from a .env file, into whose text they then point. */
void secrets_add_dotenv(Arena *arena, Secrets *secrets, Str text);

/* `text` with each known secret replaced, also where it is percent-encoded. */
Str secrets_replace(Arena *arena, const Secrets *secrets, Str text, Str replacement);

/* For a variable, flag, header or key: GITHUB_TOKEN, --password, apiKey; not max_tokens. */
bool secret_has_name(Str name);

/* Whether any word of the text has to do with secrets: login, --password-stdin, SecureString. */
bool secret_is_mentioned(Str text);

/* The same as secret_has_name for a URL's query, where `key`, `sig` and `code` are secret too. */
bool secret_has_query_name(Str name);

/* Headers go by any name, so this holds for all but a few that are known to be harmless. */
bool secret_has_header_name(Str name);

/* Whether a word is a credential in a well-known format, such as "ghp_..." or a JWT. */
bool secret_has_shape(Str word);

/* How much of such a word only names its format; 0 for any other. */
size_t secret_prefix_length(Str word);
