find_package(CLI11 REQUIRED)

add_executable(kernelpad-worker worker.cpp)
target_link_libraries(kernelpad-worker PRIVATE Kernelpad::engine kernelpad_warnings)

# A driver exports nothing else, so that no program mistakes its code for another library's.
foreach(driver simulator intercept)
    add_library(kernelpad-${driver} MODULE ${driver}.cpp)
    set_target_properties(kernelpad-${driver} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    target_link_libraries(kernelpad-${driver} PRIVATE Kernelpad::${driver} kernelpad_warnings)
    target_link_options(kernelpad-${driver} PRIVATE LINKER:--exclude-libs,ALL)
endforeach()
# The drivers' tables point into it, so it must stay even if a loader closes it.
target_link_options(kernelpad-intercept PRIVATE LINKER:-z,nodelete)
add_dependencies(kernelpad-worker kernelpad-simulator)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp cli/*.h)
add_executable(kernelpad-cli ${cli_sources})
kernelpad_compile_by_folder(kernelpad-cli)
kernelpad_optimise_lightly(kernelpad-cli)
target_link_libraries(kernelpad-cli
    PRIVATE Kernelpad::export Kernelpad::lessons Kernelpad::capture
            CLI11::CLI11 fmt::fmt kernelpad_warnings)
add_dependencies(kernelpad-cli kernelpad-worker kernelpad-intercept)

add_executable(kernelpad window.cpp)
target_link_libraries(kernelpad PRIVATE Kernelpad::ui kernelpad_warnings)
add_dependencies(kernelpad kernelpad-cli)

set_source_files_properties(cli/verb.cpp window.cpp PROPERTIES
    COMPILE_DEFINITIONS KERNELPAD_VERSION="${PROJECT_VERSION}")
