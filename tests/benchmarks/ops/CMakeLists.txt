add_executable(bench-ops main.cpp)
target_link_libraries(bench-ops PRIVATE Kernelpad::ops fmt::fmt kernelpad_warnings)
