add_executable(bench-lessons main.cpp)
target_link_libraries(bench-lessons PRIVATE Kernelpad::lessons fmt::fmt kernelpad_warnings)
add_dependencies(bench-lessons kernelpad-cli)
