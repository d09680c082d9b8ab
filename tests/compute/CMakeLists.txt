kernelpad_add_tests(Kernelpad::compute)

add_library(driver-faulty MODULE fake_driver.c)
set_target_properties(driver-faulty PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test-compute driver-faulty)
