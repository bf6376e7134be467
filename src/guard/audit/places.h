/* From the files that a run changed outside its project to the few places worth listing. */
#pragma once

#include "platform/host.h"

typedef struct Surroundings {
    const Host *host;
    Str project; /* may be empty */
} Surroundings;

/* Why changing the place, or something in it, reaches beyond the run. NULL if nothing is known. */
const char *place_caution(Arena *arena, const Surroundings *surroundings, Str place);

/* The file's folder; or the file itself where many programs share that, as they do ~/.config.
 * Empty for such a folder, which may be made on the way to any entry. */
Str place_for_file(Arena *arena, const Surroundings *surroundings, Str path);

/* Sorted, with none inside another, and a folder in the place of many that are in it. */
StrList places_merge(Arena *arena, const Surroundings *surroundings, StrList places);
