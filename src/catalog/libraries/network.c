#include "catalog/libraries/tables.h"

/* clang-format off */
static const Library rows[] = {
    {"openssl", "openssl/ssl.h", "ssl crypto", "libssl-dev", "openssl", "openssl@3", "OpenSSL", .modules = "libssl libcrypto", .prefixes = "$OPENSSL_DIR"},
    {"libcurl", "curl/curl.h", "curl", "libcurl4-openssl-dev", "curl", "curl", "CURL", .config = "curl-config", IN_SDK},
    {"libpcap", "pcap.h pcap/pcap.h", "pcap", "libpcap-dev", "libpcap", "libpcap", "PCAP", IN_SDK},
};
/* clang-format on */

const LibraryTable network_libraries = {rows, COUNT_OF(rows)};
