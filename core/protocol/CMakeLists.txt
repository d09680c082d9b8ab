kernelpad_add_layer(protocol)
kernelpad_optimise_lightly(kernelpad_protocol)
target_link_libraries(kernelpad_protocol
    PUBLIC Kernelpad::notebook Kernelpad::measure Kernelpad::benchmark Kernelpad::trace Qt6::Core)
