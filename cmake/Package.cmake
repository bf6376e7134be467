# The component `documentation`, and the packages that `./dev package` makes.

# install_printed(<file> <folder> <argument>...) installs what the program prints.
function(install_printed file folder)
  add_custom_command(OUTPUT printed/${file}
    COMMAND ${CMAKE_COMMAND} -E make_directory printed
    COMMAND env -i $<TARGET_FILE:sentinel-env> ${ARGN} > printed/${file}
    DEPENDS sentinel-env)
  add_custom_target(print-${file} ALL DEPENDS printed/${file})
  install(FILES ${PROJECT_BINARY_DIR}/printed/${file} DESTINATION ${folder} COMPONENT documentation)
endfunction()

set(data ${CMAKE_INSTALL_DATADIR})
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  install_printed(sentinel-env.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
  install_printed(sentinel-env.bash ${data}/bash-completion/completions completions bash)
  install_printed(sentinel-env.fish ${data}/fish/vendor_completions.d completions fish)
  if(EXISTS /etc/debian_version)
    install_printed(_sentinel-env ${data}/zsh/vendor-completions completions zsh)
  else()
    install_printed(_sentinel-env ${data}/zsh/site-functions completions zsh)
  endif()
endif()

install(FILES README.md LICENSE TYPE DOC COMPONENT documentation)
# With what the manual links to.
install(DIRECTORY docs examples include schemas skills TYPE DOC COMPONENT documentation)
install(DIRECTORY schemas skills DESTINATION ${data}/sentinel-env COMPONENT documentation)

# The libraries that are linked in ask that their notices travel with the program.
foreach(package libuv1-dev libyaml-dev libpcre2-dev libsqlite3-dev libssl-dev zlib1g-dev)
  if(NOT SENTINEL_ENV_SHARED_DEPENDENCIES AND EXISTS /usr/share/doc/${package}/copyright)
    install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.txt
            DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices COMPONENT documentation)
  endif()
endforeach()

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Check that a machine can run a project, and run AI agents under a policy")
set(CPACK_PACKAGE_DESCRIPTION
    "Finds the wrong runtimes, missing tools, busy ports and unset variables that
stop a project from running, and guards and logs what AI coding agents do.")
set(CPACK_PACKAGE_CONTACT "The sentinel-env authors")
string(TOLOWER sentinel-env-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The library needs shared dependencies that the program does not, so it is a .deb of its own.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_PROGRAM_GROUP tool)
set(CPACK_COMPONENT_DOCUMENTATION_GROUP tool)
set(CPACK_DEBIAN_TOOL_PACKAGE_NAME sentinel-env)
set(CPACK_DEBIAN_TOOL_PACKAGE_RECOMMENDS "git, ca-certificates")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libsentinel-env-dev)
include(CPack)
