/* Findings gathered into one entry a cause, for the reports that people read. */
#pragma once

#include "check/finding.h"

typedef LIST(const Finding *) FindingSelection;

/* Findings of one kind and status that one headline stands for. */
typedef struct Group {
    FindingSelection members; /* never empty; the essential ones first */
    FindingSelection carried; /* those that follow from its only member */
    const char *plural;       /* what follows their count in a headline; may be NULL */
} Group;

typedef struct Advice {
    RemedyList fix;
    Str alternative;
} Advice;

/* Groups of one status that share a fix. */
typedef struct Entry {
    Status status;
    bool is_optional; /* then it has one group, of tools that the project can do without */
    LIST(Group) groups;
    LIST(Advice) advice;
    StrList hints;
    size_t unadvised; /* members with a fix of their own, for which there was no room */
} Entry;

typedef LIST(Entry) EntryList;

/* Each finding is in exactly one entry, whose status is no better than its own. Entries are in the
 * order of their first findings. The time is linear in the size of `findings`. */
EntryList grouping_by_cause(Arena *arena, FindingList findings);

/* An entry for each finding. */
EntryList grouping_by_finding(Arena *arena, FindingList findings);

/* Whether it says that the search for a program found nothing. */
bool grouping_is_absence(const Finding *finding);
