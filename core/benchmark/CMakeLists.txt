kernelpad_add_layer(benchmark)
target_link_libraries(kernelpad_benchmark PUBLIC Kernelpad::model Kernelpad::measure Qt6::Core)
