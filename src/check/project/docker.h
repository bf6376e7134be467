/* What a project's Docker files ask for. Whether that is checked is way.h's concern. */
#pragma once

#include "check/project/part.h"

#define DOCKER_NAME "docker"
#define COMPOSE_NAME "docker-compose"
#define COMPOSE_FILES "compose.yaml compose.yml docker-compose.yml docker-compose.yaml"
#define DOCKER_FILES COMPOSE_FILES " Dockerfile"

typedef struct Compose Compose;

/* Declares Docker, as optional in a project that `has_language` and so could do without. */
void docker_read(const ProjectPart *root, bool has_language);

/* Declares Compose, in a version that reads its files. */
void docker_declare_compose(const Reader *reader, const Compose *compose);

/* Whether a program is Docker or Compose. */
bool docker_is_program(Str name);

/* Whether one of those two functions declared it. */
bool docker_declared(const Need *need);

/* The files that it asks for Compose to read, for one need of each folder; otherwise NULL. */
const Compose *docker_compose_of(const Need *need);
