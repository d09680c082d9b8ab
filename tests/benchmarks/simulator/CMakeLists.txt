add_executable(bench-simulator main.cpp)
target_link_libraries(bench-simulator PRIVATE Kernelpad::runner fmt::fmt kernelpad_warnings)
add_dependencies(bench-simulator kernelpad-worker)
