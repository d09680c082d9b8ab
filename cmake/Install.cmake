# The library for other programs, as the install component "library": its layers, their headers, and
# the package that find_package(Kernelpad) reads.

option(KERNELPAD_INSTALL_LIBRARY "Install the library and its CMake package" ${PROJECT_IS_TOP_LEVEL})
if(NOT KERNELPAD_INSTALL_LIBRARY)
    return()
endif()

include(CMakePackageConfigHelpers)

block()
    foreach(layer model measure compute ops)
        if(TARGET kernelpad_${layer})
            install(TARGETS kernelpad_${layer} EXPORT KernelpadTargets
                    ARCHIVE COMPONENT library
                    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
            install(DIRECTORY ${PROJECT_SOURCE_DIR}/core/${layer}
                    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/kernelpad COMPONENT library
                    FILES_MATCHING PATTERN *.h)
        endif()
    endforeach()

    set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/Kernelpad)
    set(version ${PROJECT_BINARY_DIR}/KernelpadConfigVersion.cmake)
    write_basic_package_version_file(${version} COMPATIBILITY SameMajorVersion)
    install(EXPORT KernelpadTargets NAMESPACE Kernelpad:: DESTINATION ${folder} COMPONENT library)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/KernelpadConfig.cmake ${version}
            DESTINATION ${folder} COMPONENT library)
endblock()
