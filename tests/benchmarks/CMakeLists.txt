# Benchmarks are built with the tests and run by hand. Each subfolder adds its own programs.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
