# The library for other programs, as the install component "library": its layers, their headers, and
# the package that find_package(Kernelpad) reads.

option(KERNELPAD_INSTALL_LIBRARY "Install the library and its CMake package" ${PROJECT_IS_TOP_LEVEL})
if(NOT KERNELPAD_INSTALL_LIBRARY)
    return()
endif()

include(CMakePackageConfigHelpers)

block()
    foreach(layer model measure compute ops)
        install(TARGETS kernelpad_${layer} EXPORT KernelpadTargets
                ARCHIVE COMPONENT library
                INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endforeach()

    # The headers that the manual names, and all that they include.
    set(core ${PROJECT_SOURCE_DIR}/core)
    file(GLOB waiting RELATIVE ${core} ${core}/measure/*.h)
    list(APPEND waiting compute/compute.h compute/clhpp.h ops/ops.h)
    set(installed "")
    while(waiting)
        list(POP_FRONT waiting header)
        if(header IN_LIST installed)
            continue()
        endif()
        list(APPEND installed ${header})
        cmake_path(GET header PARENT_PATH room)
        install(FILES ${core}/${header}
                DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kernelpad/${room} COMPONENT library)
        file(STRINGS ${core}/${header} includes REGEX "^#include <kernelpad/")
        list(TRANSFORM includes REPLACE "^#include <kernelpad/(.*)>.*" "\\1")
        list(APPEND waiting ${includes})
    endwhile()

    set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kernelpad)
    set(version ${PROJECT_BINARY_DIR}/KernelpadConfigVersion.cmake)
    write_basic_package_version_file(${version} COMPATIBILITY SameMajorVersion)
    install(EXPORT KernelpadTargets NAMESPACE Kernelpad:: DESTINATION ${folder} COMPONENT library)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/KernelpadConfig.cmake ${version}
            DESTINATION ${folder} COMPONENT library)
endblock()
