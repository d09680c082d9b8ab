add_executable(benchmark-hello main.cpp)
target_link_libraries(benchmark-hello PRIVATE Kernelpad::ui fmt::fmt kernelpad_warnings)
add_dependencies(benchmark-hello kernelpad-cli)
