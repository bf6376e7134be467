/* What the parts of reading a policy share.
 *
 * Each file or preset is a layer, and lies over those that it extends. Its sections become drafts
 * of rules, which order.c then puts into one list.
 */
#pragma once

#include "guard/policy/file/trial.h"

/* Where a rule goes. */
typedef enum Standing {
    STANDS_FIRST,      /* a denial of the short form */
    STANDS_AS_WRITTEN, /* under `policies` */
    STANDS_LAST,       /* but before a rule that allows its example, as a catch-all would */
    STANDS_BY_EXAMPLE, /* an entry that allows or asks */
} Standing;

typedef struct Draft {
    Rule rule;
    Standing standing;
    size_t layer;
    Examples examples;
    Str text;           /* of its entry; empty for a rule that only comes with one */
    StrList exceptions; /* the conditions of the entries that lift it */
} Draft;

typedef LIST(Draft) DraftList;

/* An item of a list of texts. */
typedef struct Item {
    Str text; /* never empty */
    const Value *value;
} Item;

typedef LIST(Item) ItemList;

/* An entry that allows a link, which is of no use unless what it leads to is allowed too. */
typedef struct ListedLink {
    Item item;
    Str file;
    Action target; /* an example */
} ListedLink;

typedef struct Reader {
    Arena *arena;
    const PolicyUse *use;
    CelEnvironment environment;
    RuleSet *set;
    Error *error;
    DraftList drafts;
    LIST(ListedLink) links;
    Map once; /* what only the first entry that needs it is to add */

    /* Of the layer that is being read. */
    size_t layer;
    Str file;
    Str text;
} Reader;

/* reader.c */

PRINTF_LIKE(3) bool reader_fail(const Reader *reader, const Value *at, const char *format, ...);
PRINTF_LIKE(4)
void reader_warn(const Reader *reader, int line, int column, const char *format, ...);

bool expect_type(const Reader *reader, const Value *value, ValueType type, const char *what);

/* `choices` and `keys` are separated by spaces. */
bool expect_word(const Reader *reader, int line, int column, const char *what, Str word,
                 const char *choices);
bool expect_mapping(const Reader *reader, const Value *value, const char *what, const char *keys);

/* "; did you mean...?" or "; expected one of:...", to end a message with. */
Str choices_phrase(Arena *arena, Str word, const char *choices);

/* Leaves `*text` alone when an optional key is absent. */
bool read_text(const Reader *reader, const Value *mapping, const char *key, bool is_required,
               Str *text);

bool read_ruling(const Reader *reader, const Value *mapping, const char *key, const char *choices,
                 Ruling *ruling);

/* A list, nothing, or one text by itself. */
bool read_items(const Reader *reader, const Value *list, Str what, ItemList *items);

/* Without the limits that a written condition has. NULL if it nests too deeply. */
const CelProgram *compile_own_condition(const Reader *reader, Str condition);

/* Of a line and column, which count from 1. */
size_t offset_of(Str text, int line, int column);

/* approved.c */

bool read_approved(const Reader *reader, const Value *list);

/* long_form.c */

bool read_policies(Reader *reader, const Value *policies);

/* order.c */

/* Gives the set its rules. */
void order_rules(Reader *reader);
