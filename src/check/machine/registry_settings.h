/* What the project's package managers are told of registries, proxies and certificates. */
#pragma once

#include "catalog/registry_settings.h"
#include "check/context.h"

enum { REGISTRY_SETTING_LIMIT = 200 };

typedef enum SettingKind {
    SETTING_ADDRESS,
    SETTING_CERTIFICATE,
    SETTING_SCRIPT,
    SETTING_UNSET_VARIABLE,
} SettingKind;

typedef struct RegistrySetting {
    SettingKind kind;
    const RegistrySettings *row;
    const Need *tool; /* that reads it */
    Str key;          /* for an unset variable, its name */
    Str value;        /* may hold a secret; a file's path is absolute */
    Source source;    /* whose file is absolute outside the project, and empty for a variable */
    bool is_needed;   /* an unset variable: the project's packages come from that registry */
} RegistrySetting;

typedef LIST(RegistrySetting) RegistrySettingList;

/* Those in effect, up to the limit. */
RegistrySettingList registry_settings_read(const CheckContext *check);
