/* A module's packages, and those that they import from its checkout. */
#pragma once

#include "check/project/part.h"
#include "check/runtimes/go/constraints.h"
#include "check/runtimes/go/directives.h"
#include "check/runtimes/go/source.h"

enum { GO_FILE_LIMIT = 20000, GO_TEXT_LIMIT = 512 * 1024 };

typedef enum CgoMode { CGO_OFF, CGO_ON, CGO_MODE_COUNT } CgoMode;

typedef struct GoFile {
    Str path;
    LIST(GoImport) imports; /* less the standard library's */
    bool is_built[CGO_MODE_COUNT];
    bool has_c;
} GoFile;

typedef struct GoPackage {
    Str folder;
    Str name;
    LIST(GoFile) files;
    Str cxx_file;  /* one that cgo would compile as C++ */
    bool is_aside; /* an example or a tool, which the project works without */
} GoPackage;

typedef GoPackage *GoPackagePointer;
typedef LIST(GoPackagePointer) GoPackageList;

typedef struct GoModule {
    const ProjectPart *part;
    GoTarget target;
    DirectiveList directives;
    GoPackageList own; /* what `./...` stands for */
    Map folders;       /* from the path of a module in the checkout to its folder, a Str */
    Map packages;      /* by folder */
    bool is_vendored;
    size_t file_count;
} GoModule;

/* Past GO_FILE_LIMIT files and folders, the rest are left out and that is a Problem. */
GoModule *go_module_read(const ProjectPart *part);

/* NULL where the checkout does not hold it. */
GoPackage *go_module_package(GoModule *module, Str import_path);

/* Less its last part; empty where it has only one. */
Str go_parent_path(Str import_path);
