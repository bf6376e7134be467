#include "check/project/readers.h"

#include "check/project/compose/compose.h"
#include "check/project/services/env_example.h"
#include "check/project/services/port_sources.h"
#include "check/project/services/scripts.h"

void project_read_services(Arena *arena, const Host *host, Project *project)
{
    Reader reader = {arena, project};
    const EnvFiles *files = project->env_files = env_files_read(&reader);
    FOR_EACH (const EnvFolder, folder, files->folders) {
        PortReader ports = {.reader = &reader, .scope = {&host->environment, folder}};
        env_example_add_needs(&reader, folder);
        compose_read(&ports);
        ScriptList scripts = scripts_read(&ports);
        env_ports_read(&ports);
        PackageList packages = packages_read(&reader, folder->path);
        frameworks_read_ports(&ports, packages, scripts);
        drivers_read_ports(&ports, packages);
    }
}
