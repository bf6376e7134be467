/* Where package managers are told of registries, proxies and certificate authorities. */
#pragma once

#include <stdbool.h>

/* One place that some package managers read. Lists are separated by spaces, and may be NULL. */
typedef struct RegistrySettings {
    const char *tools; /* that read it */
    /* In the order in which they override each other, of `key = value` or `key: value` lines. A
     * name is in the project's folder, and anything else a place as in programs/places.h. Without
     * files, the keys are variables. */
    const char *files;
    const char *addresses;    /* keys, after any "scope:", whose value is a URL */
    const char *certificates; /* keys whose value is a file */
    const char *scripts;      /* keys whose value is a file that runs in the tool's place */
    bool needs_certificate;   /* so it stops without the file, rather than ignoring the setting */
    bool expands;             /* ${NAME} anywhere in a line */
    bool is_mavens;           /* the files are its settings.xml, and the keys are not used */
    const char *strict_tools; /* those that then stop at an unset variable */
} RegistrySettings;

/* Ends with a zeroed row. */
extern const RegistrySettings registry_settings[];
