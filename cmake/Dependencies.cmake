# The `dependencies` target. Static archives are preferred: a tool that diagnoses broken machines
# has to start on them, and it starts sooner with fewer libraries to load.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
add_library(dependencies INTERFACE)

# add_dependency(<pkg-config module> <archive name>...)
function(add_dependency module)
  string(MAKE_C_IDENTIFIER ${module} id)
  pkg_check_modules(${id} REQUIRED IMPORTED_TARGET GLOBAL ${module})
  if(NOT SENTINEL_ENV_SHARED_DEPENDENCIES AND NOT SENTINEL_ENV_SANITIZE)
    find_library(${id}_ARCHIVE NAMES ${ARGN} HINTS ${${id}_LIBDIR} ${${id}_LIBRARY_DIRS})
  endif()
  if(${id}_ARCHIVE)
    target_include_directories(dependencies SYSTEM INTERFACE ${${id}_INCLUDE_DIRS})
    target_link_libraries(dependencies INTERFACE ${${id}_ARCHIVE})
  else()
    target_link_libraries(dependencies INTERFACE PkgConfig::${id})
  endif()
endfunction()

add_dependency(libuv libuv_a.a libuv.a)
add_dependency(yaml-0.1 libyaml.a)
add_dependency(libpcre2-8 libpcre2-8.a)
add_dependency(sqlite3 libsqlite3.a)
add_dependency(libssl libssl.a)
add_dependency(libcrypto libcrypto.a)
add_dependency(zlib libz.a)

# Some systems build libcrypto with compression, which its archive then needs.
foreach(library IN LISTS libcrypto_STATIC_LIBRARIES)
  if(libcrypto_ARCHIVE AND library STREQUAL zstd)
    find_library(${library}_ARCHIVE NAMES lib${library}.a ${library} REQUIRED)
    target_link_libraries(dependencies INTERFACE ${${library}_ARCHIVE})
  endif()
endforeach()

target_compile_definitions(dependencies INTERFACE PCRE2_CODE_UNIT_WIDTH=8)
if(WIN32 AND NOT SENTINEL_ENV_SHARED_DEPENDENCIES)
  target_compile_definitions(dependencies INTERFACE PCRE2_STATIC YAML_DECLARE_STATIC)
  target_link_options(dependencies INTERFACE -static)
endif()

# What comes with the operating system. On Windows, newer releases of libuv need the last two.
if(WIN32)
  # Here they come last on every link line, after any archive that uses them.
  string(APPEND CMAKE_C_STANDARD_LIBRARIES
         " -lws2_32 -liphlpapi -luserenv -lpsapi -lcrypt32 -lntdll -ldbghelp -lole32")
else()
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
endif()
target_link_libraries(dependencies INTERFACE ${system_libraries})
