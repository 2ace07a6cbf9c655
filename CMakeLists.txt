cmake_minimum_required(VERSION 3.25)

file(STRINGS VERSION KVERDICT_VERSION LIMIT_COUNT 1)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
project(kverdict VERSION ${KVERDICT_VERSION} LANGUAGES C CXX)

option(KVERDICT_BUILD_SERVICE "Build the kverdict binary, which needs gRPC" ${PROJECT_IS_TOP_LEVEL})
option(KVERDICT_BUILD_TESTS "Build the tests" OFF)
option(KVERDICT_JOIN_SOURCES "Compile each layer as one source: quicker from scratch" OFF)
option(KVERDICT_PRECOMPILE "Precompile the headers of dependencies" OFF)
option(KVERDICT_SANITIZE "Build with ASan and UBSan, and the fuzzers; needs Clang" OFF)
option(KVERDICT_SANITIZE_THREADS "Build threads_test with ThreadSanitizer" OFF)
option(KVERDICT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Prebuilt Abseil and protobuf lay out their types as NDEBUG has them, in every configuration.
add_compile_definitions(NDEBUG)

if(KVERDICT_SANITIZE)
  # The exceptions are what Abseil and protobuf need, as they were built without sanitizers.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
                 -fno-sanitize=null,nonnull-attribute,returns-nonnull-attribute)
  add_compile_options(${sanitizers})
  add_compile_definitions(NDEBUG_SANITIZER)
  # At a fixed address, the checks' tables need no relocation at each of the tests' many starts.
  add_link_options(${sanitizers} -no-pie)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/precompiled.cmake)
include(cmake/joined.cmake)
include(cmake/targets.cmake)
include(cmake/layers.cmake)
include(cmake/protos.cmake)

add_subdirectory(src)
if(KVERDICT_BUILD_SERVICE)
  add_subdirectory(service)
endif()
if(KVERDICT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(KVERDICT_SANITIZE)
    include(cmake/fuzzing.cmake)
  elseif(KVERDICT_BUILD_SERVICE)
    add_subdirectory(bench)
  endif()
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
