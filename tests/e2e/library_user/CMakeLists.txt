cmake_minimum_required(VERSION 3.25)
project(library_user CXX)

if(KVERDICT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(kverdict GIT_REPOSITORY ${KVERDICT_GIT_URL} GIT_TAG ${KVERDICT_GIT_TAG})
  FetchContent_MakeAvailable(kverdict)
else()
  find_package(kverdict REQUIRED)
endif()

add_executable(library_user main.cc)
target_link_libraries(library_user PRIVATE kverdict::kverdict)
