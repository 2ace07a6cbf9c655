# kverdict_compile(<target>): the project's warnings and definitions.
function(kverdict_compile target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${KVERDICT_WERROR}>:-Werror>)
  # A designated initializer leaves fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
endfunction()

# kverdict_library(<name> [RECURSE] DIRECTORY <dir> [PUBLIC <libs>...] [PRIVATE <libs>...])
# A static library kverdict_<name> of every source file in a directory.
function(kverdict_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg RECURSE DIRECTORY "PUBLIC;PRIVATE")
  if(arg_RECURSE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${arg_DIRECTORY}/*.cc)
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${arg_DIRECTORY}/*.cc)
  endif()
  if(NOT sources)
    set(sources ${PROJECT_SOURCE_DIR}/cmake/empty.cc)
  endif()
  add_library(kverdict_${name} STATIC ${sources})
  target_link_libraries(kverdict_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_include_directories(kverdict_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  kverdict_compile(kverdict_${name})
endfunction()
