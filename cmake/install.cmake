include(CMakePackageConfigHelpers)

# The component `library`: kverdict::kverdict, which is the rule core and the object reader.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kverdict)
set_target_properties(kverdict_kube PROPERTIES EXPORT_NAME kverdict)
get_property(layers GLOBAL PROPERTY KVERDICT_LIBRARY_LAYERS)
install(
  TARGETS ${layers} kverdict_rules kverdict_messages
  EXPORT kverdict-targets ARCHIVE COMPONENT library)
install(EXPORT kverdict-targets NAMESPACE kverdict:: DESTINATION ${package_dir} COMPONENT library)
install(DIRECTORY include/ ${KVERDICT_GENERATED_DIR}/ TYPE INCLUDE COMPONENT library
  FILES_MATCHING PATTERN *.h PATTERN *.grpc.pb.h EXCLUDE PATTERN grpc EXCLUDE)
# Every release keeps the interface of those before it.
write_basic_package_version_file(kverdict-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(
  FILES cmake/kverdict-config.cmake cmake/dependencies.cmake
        ${PROJECT_BINARY_DIR}/kverdict-config-version.cmake
  DESTINATION ${package_dir} COMPONENT library)

if(NOT TARGET kverdict)
  return()
endif()

# The component `program`, which is what `make package` packs.
set_target_properties(kverdict PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kverdict RUNTIME COMPONENT program)
install(FILES ${PROJECT_BINARY_DIR}/kubectl-kverdict TYPE BIN COMPONENT program)
install(DIRECTORY proto examples DESTINATION ${CMAKE_INSTALL_DATADIR}/kverdict COMPONENT program)
install(FILES README.md TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};kverdict;program;/")
set(CPACK_PACKAGE_CONTACT "kverdict maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Decides and explains Kubernetes machine and sizing questions")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A stateless gRPC service, a command line and a kubectl plugin.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_STRIP_FILES ON)
include(CPack)
