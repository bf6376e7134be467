# Each folder of src/guard/adapters/ with an adapter.c guards the agent of that name. This writes
# the list that src/guard/adapters/adapter.c includes: ADAPTER("claude", claude_adapter)...

file(GLOB adapter_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/guard/adapters
     src/guard/adapters/*/adapter.c)
set(adapter_rows "")
foreach(file IN LISTS adapter_files)
  get_filename_component(agent ${file} DIRECTORY)
  string(MAKE_C_IDENTIFIER ${agent}_adapter symbol)
  string(APPEND adapter_rows "ADAPTER(\"${agent}\", ${symbol})\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/adapters/adapters.inc CONTENT "${adapter_rows}")
target_include_directories(core PUBLIC ${PROJECT_BINARY_DIR}/adapters)

# The scripts that adapters hand to their agents.
file(GLOB adapter_scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
     src/guard/adapters/*/*.mjs src/guard/adapters/*/*.sh)
foreach(file IN LISTS adapter_scripts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${file})
  embed_file(core ${PROJECT_SOURCE_DIR}/src ${file})
endforeach()
