add_executable(bench-python main.cpp)
target_link_libraries(bench-python PRIVATE Kernelpad::runner fmt::fmt kernelpad_warnings)
add_dependencies(bench-python kernelpad-worker)
