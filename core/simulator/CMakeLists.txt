# The simulated GPU. It is an OpenCL driver, which the worker loads like any other.

set(KERNELPAD_LLVM_VERSION 19 CACHE STRING "The version of LLVM, Clang and libclc")
set(KERNELPAD_LLVM_FOLDER /usr/lib/llvm-${KERNELPAD_LLVM_VERSION} CACHE PATH "Where LLVM is")
set(llvm PATHS ${KERNELPAD_LLVM_FOLDER} NO_DEFAULT_PATH REQUIRED)
find_path(KERNELPAD_LLVM_HEADERS clang/Frontend/CompilerInstance.h PATH_SUFFIXES include ${llvm})
find_library(KERNELPAD_LIBLLVM LLVM PATH_SUFFIXES lib ${llvm})
find_library(KERNELPAD_LIBCLANG clang-cpp PATH_SUFFIXES lib ${llvm})
find_path(KERNELPAD_CLANG_HEADERS opencl-c-base.h
          PATH_SUFFIXES lib/clang/${KERNELPAD_LLVM_VERSION}/include ${llvm})
find_file(KERNELPAD_LIBCLC nvptx64--.bc PATHS /usr/lib/clc /usr/lib64/clc /usr/share/clc REQUIRED)
find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(OpenCL REQUIRED)

kernelpad_add_layer(simulator)
target_include_directories(kernelpad_simulator SYSTEM
    PRIVATE ${KERNELPAD_LLVM_HEADERS} ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(kernelpad_simulator PRIVATE
    CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS
    KERNELPAD_CLANG_HEADERS="${KERNELPAD_CLANG_HEADERS}" KERNELPAD_LIBCLC="${KERNELPAD_LIBCLC}"
    KERNELPAD_VERSION="${PROJECT_VERSION}")
target_link_libraries(kernelpad_simulator
    PRIVATE Kernelpad::trace Boost::context ${KERNELPAD_LIBCLANG} ${KERNELPAD_LIBLLVM})
kernelpad_optimise_fully(kernelpad_simulator)
