/* What the rules make of host names, where the kernel sees only an address. Any thread may ask. */
#pragma once

#include "guard/policy/rules.h"

/* Whether the ruling on this connection could depend on the host's name, or on whether it then
 * carries HTTP. */
bool host_rules_apply(Arena *scratch, RuleSetList sets, const ActionRequest *connection);

/* A connection that carries HTTP is both a network_connect and an http_request. When one is allowed
 * and the other is not, this says whether a rule tells them apart. A default does not, nor does a
 * rule for everything else, which the allowed one escaped only by an earlier rule. */
bool host_rules_single_out(Arena *scratch, RuleSetList sets, const Action *denied,
                           const Action *allowed);

/* The words of the conditions that read a host's name, as far as they have the form of one. */
StrList host_rules_words(Arena *arena, RuleSetList sets);

/* Adds the words of any text that have that form, normalised and each once, up to `limit`. */
void host_words_add(Arena *arena, Str text, size_t limit, StrList *names);
