/* What a word looks like by itself. A word that is missing from these lists is dropped, so they
 * cost only readability when they trail. */
#pragma once

#include "base/str.h"

/* A common subcommand, keyword or setting, or a small number. */
bool word_is_common(Str word);

/* Several of those, as in `put-parameter`. */
bool word_is_compound(Str word);

/* `$NAME` and its like, or a path from the root, the home or the current folder. */
bool word_is_reference(Str word);

/* A file, host, address or image, going by its ending or its slashes. */
bool word_is_place(Str word);

/* Letters with `_`, `-`, `.` or `:` between them. */
bool word_is_name(Str word);

/* The same in capitals, with at least one `_`. */
bool word_is_constant(Str word);

/* What things are called: it may have digits, slashes and an `@`, but nothing random. */
bool word_is_label(Str word);

/* A flag and no more, rather than a secret that starts with a dash or is glued to a flag. */
bool word_is_flag(Str word);

/* A format of printf that holds no text of its own. */
bool word_is_format(Str word);

/* Such as "Accept: text/html". */
bool word_is_harmless_header(Str word);

/* Whether a flag, key or variable of this name takes the name of something: --user, KEY_FILE. */
bool word_takes_name(Str name);

/* Whether it takes the thing itself: --value, -d, params. */
bool word_takes_value(Str name);

/* Whether it takes a command or a program: -c, --eval, script. */
bool word_takes_program(Str name);

/* Whether it takes words for people: --message, description. */
bool word_takes_message(Str name);

/* Letters mixed with digits or symbols as in no word, or a long number. */
bool word_is_odd(Str word);

/* For letters and digits that change between cases and kinds as generated keys do. */
bool word_is_random(Str run);
