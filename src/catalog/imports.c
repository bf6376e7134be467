#include "catalog/imports.h"

const ModuleFiles module_files[] = {
    {"python", "py pyc pyd so", "__pycache__"},
    {"node", "js cjs mjs ts cts mts node"},
    {0},
};
