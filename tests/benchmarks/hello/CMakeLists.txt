add_executable(bench-hello main.cpp)
target_link_libraries(bench-hello PRIVATE Kernelpad::ui fmt::fmt kernelpad_warnings)
add_dependencies(bench-hello kernelpad-cli)
