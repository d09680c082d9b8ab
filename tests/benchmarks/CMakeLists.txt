# Benchmarks are run by hand, so only the target `benchmarks` builds them. Each subfolder adds its
# own programs.
add_custom_target(benchmarks)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder} EXCLUDE_FROM_ALL)
    get_directory_property(programs DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    add_dependencies(benchmarks ${programs})
endforeach()
