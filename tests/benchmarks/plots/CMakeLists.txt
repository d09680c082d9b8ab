add_executable(benchmark-plots plots_benchmark.cpp)
target_link_libraries(benchmark-plots PRIVATE Kernelpad::ui fmt::fmt kernelpad_warnings)
