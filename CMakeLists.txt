cmake_minimum_required(VERSION 3.20)
project(sentinel-env VERSION 0.1.0 LANGUAGES C)

option(SENTINEL_ENV_SHARED_DEPENDENCIES "Link dependencies as shared libraries" OFF)
option(SENTINEL_ENV_WERROR "Treat compiler warnings as errors" OFF)
option(SENTINEL_ENV_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SENTINEL_ENV_TESTS "Build the unit and property tests" OFF)
option(SENTINEL_ENV_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# The folders of src/platform/ that hold this system's side of each twin file.
if(WIN32)
  set(systems windows unconfined)
elseif(APPLE)
  set(systems posix macos unconfined)
else()
  set(systems posix linux)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/(platform/[a-z]+/.+|library/[^/]+|cli/main\\.c)$")
foreach(system IN LISTS systems)
  file(GLOB_RECURSE system_sources CONFIGURE_DEPENDS src/platform/${system}/*.c)
  list(APPEND sources ${system_sources})
endforeach()

add_library(core STATIC ${sources})
target_include_directories(core PUBLIC src include)
target_compile_definitions(core PRIVATE SENTINEL_ENV_VERSION="${PROJECT_VERSION}")
target_link_libraries(core PUBLIC dependencies)
embed_policies(core)
include(cmake/Hooks.cmake)

add_executable(sentinel-env src/cli/main.c)
target_link_libraries(sentinel-env PRIVATE core)
if(SENTINEL_ENV_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # The tests start it many thousand times, and half of each start would go on relocations.
  set_target_properties(sentinel-env PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_link_options(sentinel-env PRIVATE -static-libasan -static-libubsan)
endif()

include(cmake/Adapters.cmake)
include(cmake/Library.cmake)
include(cmake/Install.cmake)
include(cmake/Package.cmake)

add_subdirectory(bench EXCLUDE_FROM_ALL)
if(SENTINEL_ENV_TESTS OR SENTINEL_ENV_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()
