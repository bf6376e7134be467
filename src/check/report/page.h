/* Lines for a terminal: a label in the margin, then text that is made printable. */
#pragma once

#include "base/buffer.h"

enum {
    PAGE_WIDTH = 100,
    PAGE_MARGIN = 9,
    PAGE_TEXT_WIDTH = PAGE_WIDTH - PAGE_MARGIN,
};

/* Select Graphic Rendition parameters. */
#define STYLE_PLAIN "0"
#define STYLE_BOLD "1"
#define STYLE_FAINT "2"
#define STYLE_COMMAND "36"

typedef struct Page {
    Buffer out;
    bool uses_colour;
    bool keeps_all; /* prose is not cut short, however long */
    size_t column;
    size_t lines; /* that have been ended */
} Page;

/* Adds to the line, whole. */
void page_add(Page *page, const char *style, Str text);

/* Adds to the line, and goes on past the margin of the next where the page's width is reached. */
void page_add_prose(Page *page, const char *style, Str text);

/* Starts a line with a label that ends at the margin. */
void page_add_label(Page *page, const char *style, const char *label);

void page_end_line(Page *page);

/* An empty page with the same settings, to measure something on. */
Page page_like(const Page *page);

/* Adds the lines of another. */
void page_add_page(Page *page, const Page *other);
