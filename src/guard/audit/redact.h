/* Removing secrets and file contents from what is logged or sent to a server.
 * Results are bounded in size and say where something was left out. `secrets` may be NULL. */
#pragma once

#include "formats/value.h"
#include "guard/audit/secret_expansions.h"

#define CUT_PREFIX "[cut from "
#define NOT_STORED_SUFFIX " bytes not stored]"

enum {
    REDACTED_TEXT_LIMIT = 4 * 1024,
    REDACTED_ARGUMENTS_LIMIT = 16 * 1024, /* may be passed by one last string */
};

/* A URL, path, name or message. It loses known secrets, credentials, well-known tokens, the values
 * of secrets' names, and file contents. */
Str redact_name(Arena *arena, const Secrets *secrets, Str text);

/* A shell line or a statement, which also loses the words that secret_words.h describes. */
Str redact_text(Arena *arena, const Secrets *secrets, Str text);

/* The same for the text of a call's argument, which `key` may show to be a command. */
Str redact_argument(Arena *arena, const Secrets *secrets, Str key, Str text, bool handles_secret);

/* What is redacted in a line, or in `argv` if that has words. */
LineSecrets redact_learn(Arena *arena, Str line, StrList argv);

/* Bounds text that was put together from redacted parts. */
Str redact_cut(Arena *arena, Str redacted);

/* A URL's path, which on some hosts is itself a secret. */
Str redact_url_path(Arena *arena, const Secrets *secrets, Str host, Str path);

/* A program's arguments, each on its own, so that `--token VALUE` loses the value. */
StrList redact_words(Arena *arena, const Secrets *secrets, StrList words);

/* The same as one quoted line. */
Str redact_command(Arena *arena, const Secrets *secrets, StrList words);

/* The arguments of the tool or function `name` as a compact JSON object. NULL gives "{}". `argv` is
 * the command that they describe, when it is known word by word. */
Str redact_arguments(Arena *arena, const Secrets *secrets, Str name, const Value *arguments,
                     StrList argv);
