/* Entries as lines of the text report. */
#pragma once

#include "check/project/project.h"
#include "check/remedies/writer.h"
#include "check/report/grouping.h"
#include "check/report/page.h"

const char *text_status_style(Status status);

/* A line for each of its groups. */
void text_add_headlines(Page *page, const Project *project, const Entry *entry);

/* Its fix and hints. A command has the rest of its line to itself, to be copied. */
void text_add_advice(Page *page, const Writer *writer, const Entry *entry);

/* A line under a headline. */
void text_add_detail(Page *page, const char *label, const char *style, Str text);

/* One line for all of `entries`, which have one status: their names between `lead` and `aside`. */
void text_add_folded(Page *page, EntryList entries, Str lead, const char *aside);
