add_executable(bench-live main.cpp)
target_link_libraries(bench-live PRIVATE Kernelpad::ui fmt::fmt kernelpad_warnings)
add_dependencies(bench-live kernelpad-cli)
