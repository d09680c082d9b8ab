add_executable(benchmark-expr main.cpp)
target_link_libraries(benchmark-expr PRIVATE Kernelpad::expr Qt6::Core fmt::fmt kernelpad_warnings)
