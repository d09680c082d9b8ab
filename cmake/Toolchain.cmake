# Language level, warnings, and what keeps a build short.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(kernelpad_warnings INTERFACE)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Designated initialisers leave fields at their defaults on purpose, and GCC 12 sees
    # overlaps that aren't there in optimised std::string code. It also takes a source that is
    # compiled along with others for a header, and warns of its file-local types.
    target_compile_options(kernelpad_warnings INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-subobject-linkage>
        $<$<BOOL:${KERNELPAD_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# By default GCC spends a sixth of its time freeing memory that it soon needs again.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=786432>)

find_program(KERNELPAD_CCACHE ccache)
if(KERNELPAD_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        ${KERNELPAD_CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold KERNELPAD_HAS_MOLD)
if(KERNELPAD_HAS_MOLD)
    add_link_options(-fuse-ld=mold -Wl,--as-needed)
endif()
