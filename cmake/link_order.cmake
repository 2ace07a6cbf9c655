# gRPC's code nearly fills the processor's table of recent pages. So the functions that a typed call
# runs are put side by side, on under half as many pages. That takes lld; with another linker, and in
# a build that is not optimised, nothing changes.
include(CheckLinkerFlag)

set(link_order ${PROJECT_SOURCE_DIR}/service/link-order.txt)
set(link_order_flag LINKER:--no-warn-symbol-ordering,--symbol-ordering-file=${link_order})
if(KVERDICT_BUILD_SERVICE AND CMAKE_BUILD_TYPE STREQUAL Release)
  check_linker_flag(CXX ${link_order_flag} KVERDICT_LINKER_ORDERS)
endif()
if(KVERDICT_LINKER_ORDERS)
  add_compile_options(-ffunction-sections)
endif()

function(kverdict_order_functions program)
  if(KVERDICT_LINKER_ORDERS)
    target_link_options(${program} PRIVATE ${link_order_flag})
    set_property(TARGET ${program} APPEND PROPERTY LINK_DEPENDS ${link_order})
  endif()
endfunction()
