# kverdict_compile(<target>): the project's warnings and definitions.
function(kverdict_compile target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${KVERDICT_WERROR}>:-Werror>)
  # A designated initializer leaves fields at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
endfunction()
