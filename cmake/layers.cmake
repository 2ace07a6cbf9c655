# kverdict_layer(<name> [JOINED] PATHS <paths>... [PUBLIC <libs>...] [PRIVATE <libs>...]
#                [HEADERS <holder>])
#
# The static library kverdict_<name>, of the sources among PATHS: files and whole folders, relative
# to src/ or service/. Its include path is a tree of links to those paths alone, and it passes that
# on. So a file can include only its own layer and those that it links, and a dependency that
# points the wrong way does not compile. HEADERS names other precompiled headers than the common.
# JOINED compiles it as one source, as KVERDICT_JOIN_SOURCES does every layer.
function(kverdict_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg JOINED HEADERS "PATHS;PUBLIC;PRIVATE")
  file(RELATIVE_PATH here ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "/.*" "" top ${here})
  set(root ${PROJECT_SOURCE_DIR}/${top})
  set(visible ${PROJECT_BINARY_DIR}/layers/${name}/${top})

  file(REMOVE_RECURSE ${visible})
  set(sources)
  foreach(path IN LISTS arg_PATHS)
    get_filename_component(folder ${visible}/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${root}/${path} ${visible}/${path} SYMBOLIC)
    if(IS_DIRECTORY ${root}/${path})
      file(GLOB_RECURSE found CONFIGURE_DEPENDS ${root}/${path}/*.cc)
      list(APPEND sources ${found})
    else()
      list(APPEND sources ${root}/${path})
    endif()
  endforeach()

  if(arg_JOINED OR KVERDICT_JOIN_SOURCES)
    kverdict_join(sources ${name})
  endif()
  add_library(kverdict_${name} STATIC ${sources})
  target_link_libraries(kverdict_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_include_directories(kverdict_${name} PUBLIC $<BUILD_INTERFACE:${visible}>)
  kverdict_compile(kverdict_${name})
  if(NOT arg_HEADERS)
    set(arg_HEADERS kverdict_common_headers)
  endif()
  kverdict_reuse_headers(kverdict_${name} ${arg_HEADERS})
  if(top STREQUAL src)
    set_property(GLOBAL APPEND PROPERTY KVERDICT_LIBRARY_LAYERS kverdict_${name})
  endif()
endfunction()

# kverdict_files(<variable> <folder>): the files that lie directly in a folder of src/, for PATHS.
function(kverdict_files variable folder)
  file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
    ${PROJECT_SOURCE_DIR}/src/${folder}/*)
  set(${variable} ${files} PARENT_SCOPE)
endfunction()
