# Most of a compilation goes into templates of the standard library, Abseil and protobuf that every
# source uses. Sources that are compiled as one pay for them once.

# kverdict_join(<variable> <name>): replaces the sources in the variable by one that includes them
# all. So no two of them may define the same private name.
# CMake's own unity builds write absolute paths, with which no other checkout hits ccache.
function(kverdict_join variable name)
  set(sources ${${variable}})
  list(FILTER sources INCLUDE REGEX "\\.cc$")
  list(LENGTH sources count)
  if(count LESS 2)
    return()
  endif()
  set(folder ${PROJECT_BINARY_DIR}/joined)
  # GCC takes a private type in an included source for one in a header.
  set(text "#ifndef __clang__\n#pragma GCC diagnostic ignored \"-Wsubobject-linkage\"\n#endif\n")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${folder})
    string(APPEND text "#include \"${source}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/${name}.cc CONTENT "${text}" @ONLY)
  set(${variable} ${folder}/${name}.cc PARENT_SCOPE)
endfunction()
