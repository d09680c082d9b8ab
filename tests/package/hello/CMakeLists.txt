# A user's project, which build_hello.cmake copies out of the checkout.
cmake_minimum_required(VERSION 3.25)
project(Hello LANGUAGES CXX)

if(KERNELPAD_URL)
    include(FetchContent)
    FetchContent_Declare(Kernelpad GIT_REPOSITORY ${KERNELPAD_URL} GIT_TAG main)
    FetchContent_MakeAvailable(Kernelpad)
else()
    find_package(Kernelpad 0.1 REQUIRED)
    # Every installed header compiles, in a program that has chosen OpenCL 1.2 for itself.
    add_library(headers OBJECT headers.cpp)
    target_compile_definitions(headers PRIVATE CL_TARGET_OPENCL_VERSION=120
        CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
    target_compile_options(headers PRIVATE -Wall -Wextra -Werror)
    target_link_libraries(headers PRIVATE Kernelpad::ops)
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE Kernelpad::compute)
