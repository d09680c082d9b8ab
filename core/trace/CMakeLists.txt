kernelpad_add_layer(trace)
target_link_libraries(kernelpad_trace PUBLIC Kernelpad::model)
