add_executable(bench-plots plots_benchmark.cpp)
target_link_libraries(bench-plots PRIVATE Kernelpad::ui fmt::fmt kernelpad_warnings)
