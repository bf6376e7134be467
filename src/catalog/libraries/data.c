#include "catalog/libraries/tables.h"

/* clang-format off */
static const Library rows[] = {
    {"zlib", "zlib.h", "z", "zlib1g-dev", "zlib", "zlib", "ZLIB", IN_SDK},
    {"libpq", "postgresql:libpq-fe.h", "pq", "libpq-dev", "postgresql-libs", "libpq", "PostgreSQL", .config = "pg_config", .loaded = "libpq5"},
    {"mysqlclient", "mysql:mysql.h mariadb:mysql.h", "mysqlclient mariadb", "default-libmysqlclient-dev", "mariadb-libs", "mysql-client", "MySQL"},
    {"sqlite3", "sqlite3.h", "sqlite3", "libsqlite3-dev", "sqlite", "sqlite", "SQLite3", IN_SDK},
    {"libxml-2.0", "libxml2:libxml/parser.h", "xml2", "libxml2-dev", "libxml2", "libxml2", "LibXml2", IN_SDK},
    {"yaml-0.1", "yaml.h", "yaml", "libyaml-dev", "libyaml", "libyaml"},
};
/* clang-format on */

const LibraryTable data_libraries = {rows, COUNT_OF(rows)};
