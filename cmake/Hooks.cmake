# The Python and Node hooks each load fastest as one file. Their parts are joined in the order below, into
# hooks/ of the build folder, without the lines by which one part takes names from another. So a
# part may use only earlier parts, and no two may give a name different meanings.
set(python_parts
  __init__ bindings settings extensions transport codec fifo_channel pipe_channel http_transport
  asking running_tool decisions events paths files child_environment processes hosts imports
  http_requests http_clients tool_arguments tool_calls frameworks sockets tables windows start_up)
set(node_parts
  bindings helpers settings wrap authority transport channel http-transport running-tool decisions
  guard paths tool-calls frameworks module-loading files file-calls child-environment processes
  network http-clients fetch sockets bun start-up)

set(node_loader hooks/node/loader.js)

# A part's import of another, whose name is the first group.
set(python_import "\n *from \\.([a-z_]+) import (\\([^)]*\\)|[^\n]*)")
set(node_import "\nconst {[^}]*} = require\\('\\./([a-z-]+)'\\);")

# What else only serves a part as a file of its own.
set(python_extras "\n# (ruff|mypy): [^\n]*")
set(node_extras "\n/\\*\\* @import [^\n]*|\nmodule\\.exports = {[^}]*};")

# What the first part says for all.
set(python_preamble "\n(from __future__ import annotations|import os|import sys)")
set(node_preamble "\n'use strict';")

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/catalog/deadline.h)
file(READ ${PROJECT_SOURCE_DIR}/src/catalog/deadline.h limits)
if(NOT limits MATCHES "GATE_SILENCE_MS = ([0-9]+),")
  message(FATAL_ERROR "src/catalog/deadline.h must give GATE_SILENCE_MS as a plain number")
endif()
set(gate_silence_ms ${CMAKE_MATCH_1})

function(require_earlier file text pattern earlier)
  while(text MATCHES "${pattern}")
    if(NOT CMAKE_MATCH_1 IN_LIST earlier)
      message(FATAL_ERROR "${file} uses ${CMAKE_MATCH_1}, which cmake/Hooks.cmake does not list before it")
    endif()
    string(REPLACE "${CMAKE_MATCH_0}" "" text "${text}")
  endwhile()
endfunction()

# Writes hooks/<language>/<name> and embeds it. Editing a part runs the configure step again.
function(join_hook target language name)
  cmake_path(GET name EXTENSION extension)
  file(GLOB unlisted CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} hooks/${language}/*${extension})
  list(REMOVE_ITEM unlisted ${node_loader})
  set(joined "")
  set(earlier "")
  foreach(part IN LISTS ${language}_parts)
    set(file hooks/${language}/${part}${extension})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${PROJECT_SOURCE_DIR}/${file} text)
    require_earlier(${file} "${text}" "${${language}_import}" "${earlier}")
    string(REGEX REPLACE "${${language}_import}|${${language}_extras}" "" text "${text}")
    if(earlier)
      string(REGEX REPLACE "${${language}_preamble}" "" text "${text}")
    endif()
    string(APPEND joined "${text}\n")
    list(APPEND earlier ${part})
    list(REMOVE_ITEM unlisted ${file})
  endforeach()
  if(unlisted)
    message(FATAL_ERROR "cmake/Hooks.cmake does not list ${unlisted}")
  endif()
  string(REGEX REPLACE "\n\n\n+" "\n\n" joined "${joined}")
  string(REPLACE "@GATE_SILENCE_MS@" ${gate_silence_ms} joined "${joined}")
  file(WRITE ${PROJECT_BINARY_DIR}/hooks/${language}/${name} "${joined}")
  embed_file(${target} ${PROJECT_BINARY_DIR} hooks/${language}/${name})
  set(${language}_hook "${joined}" PARENT_SCOPE)
endfunction()

join_hook(core python sitecustomize.py)
join_hook(core node sentinelgate-parts.js)

configure_file(${node_loader} hooks/node/sentinelgate-hook.js COPYONLY)
embed_file(core ${PROJECT_BINARY_DIR} hooks/node/sentinelgate-hook.js)
file(READ ${PROJECT_SOURCE_DIR}/${node_loader} loader)

# The name of the hooks' cached copies.
string(SHA256 hooks_hash "${python_hook}${node_hook}${loader}")
string(SUBSTRING ${hooks_hash} 0 16 hooks_hash)
set_source_files_properties(src/guard/launch/hook_files.c PROPERTIES
  COMPILE_DEFINITIONS SENTINEL_ENV_HOOKS_HASH="${hooks_hash}")
