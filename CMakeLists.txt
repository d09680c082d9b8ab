cmake_minimum_required(VERSION 3.25)
project(Kernelpad VERSION 0.2.0 DESCRIPTION "A desktop notebook for OpenCL" LANGUAGES C CXX)

option(KERNELPAD_BUILD_APPS "Build the window, the command line and the worker (needs Qt)"
       ${PROJECT_IS_TOP_LEVEL})
option(KERNELPAD_BUILD_TESTS "Build the tests and benchmarks" ${KERNELPAD_BUILD_APPS})
option(KERNELPAD_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

include(GNUInstallDirs)
include(cmake/Toolchain.cmake)
include(cmake/Layers.cmake)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
if(KERNELPAD_BUILD_APPS)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg PrintSupport)
endif()

add_subdirectory(core)
include(cmake/Install.cmake)
if(KERNELPAD_BUILD_APPS)
    add_subdirectory(ui)
    add_subdirectory(app)
    add_subdirectory(packaging)
endif()
if(KERNELPAD_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
