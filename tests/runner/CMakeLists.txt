kernelpad_add_tests(Kernelpad::runner)
add_dependencies(test-runner kernelpad-worker)

# Drivers with one kind of fault each, beside the test program.
add_library(driver-aborts MODULE bad_driver.c)
add_library(driver-hangs MODULE bad_driver.c)
target_compile_definitions(driver-hangs PRIVATE HANGS)
set_target_properties(driver-aborts driver-hangs PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test-runner driver-aborts driver-hangs driver-faulty)
