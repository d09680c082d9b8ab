add_executable(bench-capture main.cpp)
target_link_libraries(bench-capture PRIVATE Kernelpad::compute Qt6::Core fmt::fmt kernelpad_warnings)
add_dependencies(bench-capture kernelpad-cli)
