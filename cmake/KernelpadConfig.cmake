# find_package(Kernelpad) gives Kernelpad::compute and Kernelpad::ops.

include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
find_dependency(fmt)
find_dependency(SQLiteCpp)

include(${CMAKE_CURRENT_LIST_DIR}/KernelpadTargets.cmake)
