# cmake -DFOLDER=service/report/html -DOUTPUT=assets.cc -P embed.cmake
#
# Defines what report/html/assets.h declares.
set(source "#include \"report/html/assets.h\"\n\nnamespace kverdict::report::html {\n")
set(names kTemplate kStyle kScript)
set(files page.xsl page.css page.js)
foreach(name file IN ZIP_LISTS names files)
  file(READ ${FOLDER}/${file} text)
  # A browser hashes a script or a style with its line ends as LF, whatever the checkout has.
  string(REPLACE "\r" "" text "${text}")
  string(SHA256 hash "${text}")
  string(REGEX REPLACE "(..)" "\\\\x\\1" hash ${hash})
  string(APPEND source "const Asset ${name} = {R\"asset(${text})asset\", {\"${hash}\", 32}};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}}\n")
