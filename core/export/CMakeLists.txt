kernelpad_add_layer(export)
target_link_libraries(kernelpad_export PUBLIC Kernelpad::runner)
