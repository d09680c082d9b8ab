kernelpad_add_layer(engine)
target_link_libraries(kernelpad_engine PUBLIC Kernelpad::protocol Kernelpad::ops)
