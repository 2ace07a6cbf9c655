# kverdict_compile(<target>): the project's warnings and definitions.
function(kverdict_compile target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${KVERDICT_WERROR}>:-Werror>)
  # A designated initializer leaves fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
endfunction()

# kverdict_optimise_for_tests(<target>): for the few in which the sanitizers' tests spend more time
# than optimising them takes.
function(kverdict_optimise_for_tests target)
  if(KVERDICT_SANITIZE AND CMAKE_CXX_FLAGS_DEBUG MATCHES -O0)
    target_compile_options(${target} PRIVATE -O1)
    set_property(TARGET ${target} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM) # They no longer fit.
  endif()
endfunction()
