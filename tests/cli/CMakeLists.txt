kernelpad_add_tests(Kernelpad::io)
add_dependencies(test-cli kernelpad-cli kernelpad)

add_library(stopped-clock MODULE stopped_clock.c)
set_target_properties(stopped-clock PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test-cli stopped-clock)
