add_executable(bench-verdicts main.cpp)
target_link_libraries(bench-verdicts PRIVATE Kernelpad::runner fmt::fmt kernelpad_warnings)
add_dependencies(bench-verdicts kernelpad-worker)
