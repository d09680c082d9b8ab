add_executable(bench-expr main.cpp)
target_link_libraries(bench-expr PRIVATE Kernelpad::expr Qt6::Core fmt::fmt kernelpad_warnings)
