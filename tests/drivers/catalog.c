/* Prints the tables of libraries, tools and dependencies as JSON, for tests that hold them
 * together and against Debian's index. */
#include "catalog/dependencies/composer.h"
#include "catalog/dependencies/crates.h"
#include "catalog/dependencies/gems.h"
#include "catalog/dependencies/go_modules.h"
#include "catalog/dependencies/hex.h"
#include "catalog/dependencies/npm.h"
#include "catalog/dependencies/pypi.h"
#include "catalog/libraries.h"
#include "catalog/managers.h"
#include "catalog/prerequisites.h"
#include "catalog/releases.h"
#include "catalog/tools.h"
#include "formats/json_writer.h"

#include <stdio.h>

static void write_words(JsonWriter *json, const char *key, const char *words)
{
    json_strings(json, key, str_words(json->out->arena, str_from(words)));
}

static void write_library(JsonWriter *json, const Library *row)
{
    json_begin_object(json, NULL);
    json_string(json, "name", str_from(row->name));
    json_boolean(json, "has_module", !row->has_no_module);
    json_boolean(json, "is_linux_only", row->is_linux_only);
    json_boolean(json, "is_in_sdk", row->is_in_sdk);
    write_words(json, "modules", row->modules);
    write_words(json, "headers", row->headers);
    write_words(json, "links", row->links);
    write_words(json, "cmake", row->cmake);
    write_words(json, "loaded", row->loaded);
    for (Installer installer = INSTALLER_APT; installer <= INSTALLER_BREW; installer++)
        json_strings(json, installer_commands[installer].program,
                     library_packages(json->out->arena, row, installer));
    json_end_object(json);
}

static void write_tool(JsonWriter *json, const Tool *row)
{
    Str name = str_from(row->name);
    json_begin_object(json, NULL);
    json_string(json, "name", name);
    write_words(json, "other_names", row->other_names);
    json_string(json, "plugin", plugin_of(name));
    json_boolean(json, "is_managed", row->is_managed);
    json_boolean(json, "takes_ranges",
                 row->version_arguments &&
                     (catalog_belongs_to_language(row) || catalog_serves_development(name)));
    json_string(json, "in_debian_12", releases_in_apt(STR("debian 12"), name));
    write_words(json, "apt-get",
                releases_expand(json->out->arena, name, row->packages[INSTALLER_APT]).data);
    json_end_object(json);
}

static void write_dependencies(JsonWriter *json, const char *table, const KnownDependency *rows)
{
    json_begin_array(json, table);
    for (const KnownDependency *row = rows; row->names; row++) {
        json_begin_object(json, NULL);
        write_words(json, "names", row->names);
        write_words(json, "libraries", row->libraries);
        write_words(json, "loads", row->loads);
        write_words(json, "tools", row->tools);
        write_words(json, "programs", row->programs);
        write_words(json, "systems", row->systems);
        json_end_object(json);
    }
    json_end_array(json);
}

#define WRITE_DEPENDENCIES(json, table) write_dependencies(json, #table, table)

int main(void)
{
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    JsonWriter json = {.out = &out};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "libraries");
    for (size_t i = 0; library_at(i); i++)
        write_library(&json, library_at(i));
    json_end_array(&json);
    json_begin_array(&json, "tools");
    for (size_t i = 0; catalog_at(i); i++)
        write_tool(&json, catalog_at(i));
    json_end_array(&json);
    json_begin_object(&json, "prerequisites");
    for (size_t i = 0; prerequisites_at(i); i++)
        write_words(&json, prerequisites_at(i)->program,
                    prerequisites_at(i)->packages[INSTALLER_APT]);
    json_end_object(&json);
    json_begin_object(&json, "dependencies");
    WRITE_DEPENDENCIES(&json, composer_dependencies);
    WRITE_DEPENDENCIES(&json, crate_dependencies);
    WRITE_DEPENDENCIES(&json, gem_dependencies);
    WRITE_DEPENDENCIES(&json, go_module_dependencies);
    WRITE_DEPENDENCIES(&json, hex_dependencies);
    WRITE_DEPENDENCIES(&json, npm_dependencies);
    WRITE_DEPENDENCIES(&json, pypi_dependencies);
    json_end_object(&json);
    json_end_object(&json);
    puts(buffer_text(&out).data);
    arena_free(&arena);
    return 0;
}
