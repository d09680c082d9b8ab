kernelpad_add_layer(protocol)
target_link_libraries(kernelpad_protocol PUBLIC Kernelpad::notebook Qt6::Core)
