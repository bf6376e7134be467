/* The short form: lists of paths, hosts, commands and names, of which each entry becomes a rule. */
#pragma once

#include "base/buffer.h"
#include "guard/policy/file/reader.h"

#define SHORT_SECTIONS "files network commands variables secrets"

typedef struct ListKind ListKind;

/* Reads all of one list. */
typedef bool ListReader(Reader *reader, const ListKind *kind, const Member *list, ItemList items);

struct ListKind {
    const char *name; /* "files.hide", which is also that of its rules */
    ListReader *read;
    Ruling ruling;
    const char *verdict;  /* what is said of an entry: "is hidden" */
    const char *accesses; /* of a list of files, separated by spaces */
};

/* short_form.c */

bool read_short_section(Reader *reader, const Value *root, const Member *section);

/* The first section that has a list of this name, or NULL. */
const char *short_section_with_key(Str key);

/* What an entry means. */
typedef struct Meaning {
    Str condition;
    StrList clues; /* as in Rule */
    Examples examples;
} Meaning;

/* Adds the entry's rule, and returns it until the next is added. */
Draft *add_entry(Reader *reader, const ListKind *kind, Item item, Meaning meaning);

/* A CEL string. */
const char *quoted(Arena *arena, Str text);

/* A name that the glob matches. */
Str glob_example(Arena *arena, Str glob);

/* Adds the parts of the glob that stand for themselves. */
void glob_add_clues(Arena *arena, Str glob, StrList *clues);

/* paths.c, hosts.c, commands.c and names.c */

ListReader read_paths, read_sockets, read_hosts, read_commands, read_hidden_variables;
bool read_secrets(Reader *reader, const Value *section);

/* "HOST", "HOST:PORT" or "SCHEME://HOST:PORT", where the host may have wildcards. What is not
 * written is left empty or 0. The error does not quote the text, which may be a misplaced secret.
 */
bool read_place(const Reader *reader, Item item, Url *place);
