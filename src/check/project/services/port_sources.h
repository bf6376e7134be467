/* Where a project names the ports that it binds or connects to; one file each. */
#pragma once

#include "check/project/port_use.h"
#include "check/project/services/packages.h"
#include "check/project/services/port_reader.h"
#include "check/project/services/scripts.h"

/* The servers that database drivers connect to when no variable says where they are. */
void drivers_read_ports(PortReader *ports, PackageList packages);

/* The ports that variables name: PORT for the project to bind, DATABASE_URL or DB_HOST and DB_PORT
 * for a service on this machine. Only the number leaves the value. Looks at each variable that the
 * folder's .env files or examples list. */
void env_ports_read(PortReader *ports);

/* The ports that frameworks' development servers bind when nothing says otherwise. */
void frameworks_read_ports(PortReader *ports, PackageList packages, ScriptList scripts);
