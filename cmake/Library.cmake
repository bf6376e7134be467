# libsentinel-env: the public functions of src/library/ over the same objects as the program.
#
# Its dependencies are always shared. The program that loads it may use OpenSSL or SQLite itself,
# and two copies of SQLite in one process would undo each other's locks.

file(GLOB library_sources CONFIGURE_DEPENDS src/library/*.c)
add_library(library SHARED ${library_sources})
add_dependencies(library core)
set_target_properties(library PROPERTIES
  OUTPUT_NAME sentinel-env EXPORT_NAME sentinel-env VERSION ${PROJECT_VERSION} SOVERSION 0)
target_include_directories(library
  PRIVATE src
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(library
  PRIVATE SENTINEL_ENV_BUILDING SENTINEL_ENV_VERSION="${PROJECT_VERSION}")

# By file, because linking the `core` target would bring its static archives along.
target_link_libraries(library PRIVATE $<TARGET_FILE:core>)
foreach(module libuv yaml_0_1 libpcre2_8 sqlite3 libssl libcrypto zlib)
  target_link_libraries(library PRIVATE PkgConfig::${module})
endforeach()
target_link_libraries(library PRIVATE ${system_libraries})
