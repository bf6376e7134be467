/* The first step of redaction, for the steps that follow it. */
#pragma once

#include "guard/audit/secrets.h"

/* What redact_name gives, before it is bounded. */
Str redact_known(Arena *arena, const Secrets *secrets, Str text);

/* The same until about `limit` bytes are kept, and adds what went to `dropped`. A here-document
 * that a shell runs is read like the rest. */
Str redact_known_and_list(Arena *arena, Str text, size_t limit, DroppedList *dropped);

/* Cuts what is left of `original_length` bytes to the limit, and says so. */
Str redact_bound(Arena *arena, Str redacted, size_t original_length);
