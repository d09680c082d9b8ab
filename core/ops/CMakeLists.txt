kernelpad_add_layer(ops)
target_link_libraries(kernelpad_ops PUBLIC Kernelpad::compute Kernelpad::measure)
