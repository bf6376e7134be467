/* The packages that one folder's manifests depend on directly: evidence of a framework. */
#pragma once

#include "check/project/reader.h"

#define SPRING_SETTINGS                                                             \
    "src/main/resources/application.properties src/main/resources/application.yml " \
    "src/main/resources/application.yaml"

typedef enum Registry {
    REGISTRY_NPM,
    REGISTRY_PYPI,
    REGISTRY_GEMS,
    REGISTRY_PACKAGIST,
    REGISTRY_GO,
    REGISTRY_CRATES,
    REGISTRY_MAVEN,
    REGISTRY_HEX,
} Registry;

typedef struct Package {
    Registry registry;
    Str name; /* lower case; a crate is listed again for each feature, as "sqlx/postgres" */
    Source source;
    bool is_for_development; /* or for some other part of its users */
} Package;

typedef LIST(Package) PackageList;

PackageList packages_read(const Reader *reader, Str folder);

/* Whether the folder's manifest for that registry is of a program to start, and not a library. */
bool packages_serve_application(const Reader *reader, Str folder, Registry registry);

/* Likewise for any of its manifests. */
bool packages_show_application(const Reader *reader, Str folder);

/* The first of the space-separated `names` that is there, or NULL. */
const Package *packages_find(PackageList packages, Registry registry, const char *names);
