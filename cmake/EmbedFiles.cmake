# cmake -DFOLDER=... -DNAMES=a;b -DOUTPUT=... -P EmbedFiles.cmake
# Writes each file's name and bytes as a C++ initialiser: {"name", {"bytes", size}},

set(entries "")
foreach(name ${NAMES})
    file(READ ${FOLDER}/${name} hex HEX)
    file(SIZE ${FOLDER}/${name} size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "{\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
