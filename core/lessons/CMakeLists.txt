kernelpad_add_layer(lessons)
target_link_libraries(kernelpad_lessons PUBLIC Kernelpad::runner)
