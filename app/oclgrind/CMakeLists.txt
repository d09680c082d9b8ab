# The plug-in behind Check and the work-item view. Without it, those two say what to install.

find_path(KERNELPAD_OCLGRIND_INCLUDE oclgrind/Plugin.h)
find_library(KERNELPAD_OCLGRIND_LIBRARY oclgrind)
# It must be the LLVM that Oclgrind was built with.
set(KERNELPAD_OCLGRIND_LLVM /usr/lib/llvm-14 CACHE PATH "The folder of Oclgrind's LLVM")
find_library(KERNELPAD_LLVM_LIBRARY LLVM PATHS ${KERNELPAD_OCLGRIND_LLVM}/lib NO_DEFAULT_PATH)
if(NOT KERNELPAD_OCLGRIND_INCLUDE OR NOT KERNELPAD_OCLGRIND_LIBRARY OR NOT KERNELPAD_LLVM_LIBRARY
   OR NOT EXISTS ${KERNELPAD_OCLGRIND_LLVM}/include/llvm/IR/Value.h)
    message(STATUS "Check and the work-item view are left out: install liboclgrind-dev and llvm-14-dev")
    return()
endif()

# Shared, and so with a name of its own by which Oclgrind finds it once the worker has loaded it:
# OCLGRIND_PLUGINS can't hold a path with a colon.
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(kernelpad-oclgrind SHARED ${sources})
set_target_properties(kernelpad-oclgrind PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" CXX_VISIBILITY_PRESET hidden
    UNITY_BUILD OFF) # Oclgrind's headers have no include guards
target_include_directories(kernelpad-oclgrind SYSTEM
    PRIVATE ${KERNELPAD_OCLGRIND_INCLUDE} ${KERNELPAD_OCLGRIND_LLVM}/include)
# It is called for every simulated instruction: unoptimised, checks run into their time limits.
target_compile_options(kernelpad-oclgrind PRIVATE -fno-rtti $<$<CONFIG:Debug>:-O2>)
set_source_files_properties(plugin.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)
target_link_libraries(kernelpad-oclgrind
    PRIVATE Kernelpad::trace ${KERNELPAD_OCLGRIND_LIBRARY} ${KERNELPAD_LLVM_LIBRARY} kernelpad_warnings)
add_dependencies(kernelpad-worker kernelpad-oclgrind)
