/* The certificate authorities that the user's programs trust, as PEM text. No OpenSSL is used. */
#pragma once

#include "platform/child_command.h"

/* Adds the variables by which a child's programs are made to trust `bundle`. */
void roots_add_variables(Arena *arena, ChildVariableList *list, Str bundle);

/* The system's roots (or SSL_CERT_FILE's in their place), those in the files that the other
 * variables name, and those in `files`. Only certificates are copied, each once. One of `files`
 * that cannot be read or holds none is an error. */
bool roots_collect(Arena *arena, const Host *host, StrList files, Str *roots, Error *error);

/* Only those in that file. */
bool roots_read(Arena *arena, const Host *host, Str file, Str *roots, Error *error);

/* As roots_collect, with the files named in the user's own settings, which the variables override.
 * A project's settings, and relative paths, do not count: a clone must not add to what is trusted.
 */
bool roots_collect_for_child(Arena *arena, const Host *host, StrList files, Str *roots,
                             Error *error);
