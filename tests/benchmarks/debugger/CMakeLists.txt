add_executable(bench-debugger main.cpp)
target_link_libraries(bench-debugger PRIVATE Kernelpad::ui fmt::fmt kernelpad_warnings)
add_dependencies(bench-debugger kernelpad-worker)
