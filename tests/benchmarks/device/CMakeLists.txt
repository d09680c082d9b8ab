add_executable(bench-device main.cpp)
target_link_libraries(bench-device PRIVATE Kernelpad::measure Qt6::Core fmt::fmt kernelpad_warnings)
add_dependencies(bench-device kernelpad-cli)
