/* Gradle's scripts, in Groovy or Kotlin, as far as they can be understood without running them. */
#pragma once

#include "check/project/part.h"

/* A line, or the head of a block, without comments. */
typedef struct Statement {
    Str text;
    Source source;
    Str block;        /* the name of the innermost block, without its receiver */
    bool is_doubtful; /* it is in a condition, a function or one task's own settings */
} Statement;

typedef LIST(Statement) StatementList;

/* What the scripts of one build can refer to. */
typedef struct GradleNames {
    const Reader *reader;
    Map values;           /* to a Str: of properties, and of the variables that scripts set */
    const Value *catalog; /* gradle/libs.versions.toml */
} GradleNames;

GradleNames gradle_names_read(const ProjectPart *part);

/* Adds the script's statements, and the variables that it sets to `names`, which may be NULL. */
void gradle_script_read(const Reader *reader, Str file, GradleNames *names,
                        StatementList *statements);

/* Whether `word` stands whole in `text`; then `after`, which may be NULL, is what follows it. */
bool gradle_find_word(Str text, const char *word, Str *after);

/* Removes all up to the end of the next quoted string. */
bool gradle_next_string(Str *rest, Str *contents);

/* The version that an expression gives: 17, '1.8', JavaVersion.VERSION_1_8, a variable or an entry
 * of the catalog. Empty where it is computed. */
Str gradle_evaluate(const GradleNames *names, Str expression);

/* The entry of the catalog's `table` that an accessor such as "android.application" stands for. */
const Value *gradle_catalog_entry(const GradleNames *names, const char *table, Str accessor);
