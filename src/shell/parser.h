/* What the parts of the parser share: syntax.c reads commands, word.c words and redirects.c what
 * stands between them, and each can hold the others. */
#pragma once

#include "shell/syntax.h"

/* A here-document whose text starts after the next line break. */
typedef struct PendingDocument {
    ShellNode *node;
    size_t redirect; /* its index in the node */
    bool strips_tabs;
} PendingDocument;

typedef struct ShellParser {
    Arena *arena;
    Error *error;
    Str rest;
    int depth;
    LIST(PendingDocument) documents;
    int substitution_depth;
} ShellParser;

/* Counts one more level of nesting, which the caller takes off `depth` again. */
bool shell_descend(ShellParser *parser);

/* Reads commands up to and including the ")" that closes them. */
bool shell_read_parenthesized(ShellParser *parser, ShellScript *script);

/* Also skips continued lines, and a comment up to its line break. */
void shell_skip_blanks(ShellParser *parser);

/* Skips line breaks too, reading the here-documents that follow them. */
bool shell_skip_space(ShellParser *parser);

/* The rest add the substitutions they meet to `node`. */

bool shell_read_redirects(ShellParser *parser, ShellNode *node);

/* Reads one word; it is empty when none starts here. */
bool shell_read_word(ShellParser *parser, ShellNode *node, ShellWord *word);

/* Reads all that is left as the text of a here-document. */
bool shell_read_document(ShellParser *parser, ShellNode *node, ShellWord *word);

/* Skips from a "(" to just after its partner. */
bool shell_skip_bracketed(ShellParser *parser, ShellNode *node);

/* Whether `text` starts with "((" and the two are closed together. */
bool shell_starts_arithmetic(Str text);

/* Whether the byte ends an unquoted word. */
bool shell_is_delimiter(char byte);
