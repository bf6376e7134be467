#include "check/project/package_floor.h"

#include "version/release.h"

Str package_floor(const PackageFloor *row, Str version)
{
    Release release;
    if (!release_parse(version, &release))
        return STR_EMPTY;
    for (Str rest = str_from(row->floors), word, since, runtime; str_next_word(&rest, &word);) {
        Release first;
        if (str_cut(word, "=", &since, &runtime) && release_parse(since, &first) &&
            release_compare(&release, &first) >= 0)
            return runtime;
    }
    return STR_EMPTY;
}
