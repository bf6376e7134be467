/* A review as it is laid out: titled lists of rows. They hold raw text, which each format escapes.
 */
#pragma once

#include "base/buffer.h"

/* In place of a number of lines: nothing is folded or cut short. */
#define ALL_LINES SIZE_MAX

/* What a row's subject and note may take together, for a line of 100 columns. */
enum { ROW_LABEL_WIDTH = 9, ROW_WIDTH = 85 };

typedef struct Row {
    const char *label; /* a word or two of ours; may be NULL */
    Str subject;
    Str note;
} Row;

typedef LIST(Row) RowList;

typedef struct Section {
    Str title; /* our own words */
    RowList rows;
} Section;

typedef LIST(Section) SectionList;

/* A title takes one, as does each row. */
size_t sections_count_lines(SectionList sections);

void sections_write_text(Buffer *out, SectionList sections);
void sections_write_markdown(Buffer *out, SectionList sections);

/* "1 file", "2 files". */
Str counted(Arena *arena, size_t count, const char *noun);
