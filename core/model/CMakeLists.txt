kernelpad_add_layer(model)
target_link_libraries(kernelpad_model PUBLIC Threads::Threads)
