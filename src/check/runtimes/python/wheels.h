/* For which systems and Pythons a release has wheels, as their file names tell. */
#pragma once

#include "platform/host.h"

typedef enum WheelPlatform {
    WHEEL_LINUX_X86,
    WHEEL_LINUX_ARM,
    WHEEL_MACOS_X86,
    WHEEL_MACOS_ARM,
    WHEEL_WINDOWS_X86,
    WHEEL_PLATFORM_COUNT,
} WheelPlatform;

/* Bit N stands for Python 3.N. */
typedef uint32_t PythonLines;

#define EVERY_PYTHON UINT32_MAX

typedef struct Wheels {
    PythonLines lines[WHEEL_PLATFORM_COUNT];
    bool has_any; /* even for a platform or an interpreter that is not told apart here */
    bool has_source;
} Wheels;

/* Notes a wheel or a source archive, by its name or address. Any other text is passed over. */
void wheels_add_file(Wheels *wheels, Str file);

/* WHEEL_PLATFORM_COUNT for any other processor. All Linux is taken to have glibc. */
WheelPlatform wheel_platform(const Host *host);

/* The bit of a version; none for what is no Python 3. */
PythonLines python_line(Str version);

/* The range from the first to the last of some lines: ">=3.8,<3.12". */
Str python_lines_range(Arena *arena, PythonLines lines);
