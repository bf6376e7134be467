/* The files that a runtime with a hook reads and writes to load its modules. */
#pragma once

typedef struct ModuleFiles {
    const char *source;       /* as its hook calls itself */
    const char *extensions;   /* separated by spaces */
    const char *cache_folder; /* that it keeps beside them; may be NULL */
} ModuleFiles;

/* Ends with a zeroed row. */
extern const ModuleFiles module_files[];
