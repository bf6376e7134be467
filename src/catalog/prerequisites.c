#include "catalog/prerequisites.h"

/* Packages are in the order apt, dnf, pacman, apk, brew. */
/* clang-format off */
static const Prerequisites rows[] = {
    /* https://github.com/pyenv/pyenv/wiki#suggested-build-environment */
    {"python",
     {"build-essential curl xz-utils libssl-dev zlib1g-dev libbz2-dev libreadline-dev "
      "libsqlite3-dev libncurses-dev libffi-dev liblzma-dev",
      "gcc make patch openssl-devel zlib-devel bzip2-devel readline-devel sqlite-devel "
      "libffi-devel xz-devel",
      "base-devel openssl zlib xz",
      "build-base openssl-dev zlib-dev bzip2-dev readline-dev sqlite-dev libffi-dev xz-dev",
      "openssl@3 readline sqlite xz"},
     .managers = "pyenv asdf"},

    /* https://github.com/rbenv/ruby-build/wiki#suggested-build-environment */
    {"ruby",
     {"build-essential autoconf patch libssl-dev libyaml-dev libreadline-dev zlib1g-dev libffi-dev",
      ("gcc gcc-c++ make autoconf patch openssl-devel libyaml-devel readline-devel zlib-devel "
       "libffi-devel"),
      "base-devel openssl libyaml zlib libffi",
      "build-base linux-headers openssl-dev yaml-dev readline-dev zlib-dev libffi-dev",
      "openssl@3 readline libyaml"}},

    /* mise and asdf share https://github.com/asdf-community/asdf-php. Its own choice of options
     * runs `locate`, and leaves out extensions that Composer's packages often require. */
    {"php",
     {"build-essential autoconf bison re2c pkg-config git libxml2-dev libxslt1-dev libssl-dev "
      "libcurl4-openssl-dev libsqlite3-dev libpq-dev libgd-dev libicu-dev libonig-dev libzip-dev "
      "zlib1g-dev libbz2-dev libreadline-dev libsodium-dev libgmp-dev",
      "gcc gcc-c++ make autoconf bison re2c git libxml2-devel libxslt-devel openssl-devel "
      "libcurl-devel sqlite-devel libpq-devel gd-devel libicu-devel oniguruma-devel libzip-devel "
      "zlib-devel bzip2-devel readline-devel libsodium-devel gmp-devel",
      "base-devel re2c git libxslt sqlite postgresql-libs gd icu oniguruma libzip libsodium",
      [INSTALLER_BREW] = "autoconf bison re2c pkgconf gd gettext icu4c krb5 libedit libiconv libpq "
                         "libsodium libxml2 libzip oniguruma openssl@3"},
     .variable = "PHP_CONFIGURE_OPTIONS",
     .value = "--with-openssl --with-readline --with-gettext --with-sodium --with-gmp --with-xsl "
              "--with-bz2 --with-pgsql"},

    {"erl",
     {"build-essential autoconf libssl-dev libncurses-dev",
      "gcc gcc-c++ make autoconf perl openssl-devel ncurses-devel", "base-devel",
      "build-base autoconf perl openssl-dev ncurses-dev"}},
    {"elixir", .tool = "erl"},

    /* It stops at once without ICU, whose own package has the release in its name on Debian. */
    {"dotnet", {"libicu-dev", "libicu", "icu", "icu-libs"}},

    /* https://docs.flutter.dev/install/manual */
    {"flutter", {"git unzip xz-utils zip", "git unzip xz zip", "git unzip xz zip"}},

    /* https://www.swift.org/install/linux/tarball/ */
    {"swift",
     {"build-essential git gnupg pkg-config libcurl4-openssl-dev libedit-dev libicu-dev "
      "libncurses-dev libpython3-dev libsqlite3-dev libxml2-dev tzdata uuid-dev"}},

    /* Its plugin unpacks a zip file. */
    {"sbt", {"git unzip", "git unzip", "git unzip", "git unzip"}},
};
/* clang-format on */

const Prerequisites *prerequisites_at(size_t index)
{
    return index < COUNT_OF(rows) ? &rows[index] : NULL;
}

const Prerequisites *prerequisites_of(Str program)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (str_is(program, rows[i].program))
            return &rows[i];
    return NULL;
}
