kernelpad_add_tests(Kernelpad::compute)
# It chooses a version of OpenCL for itself.
set_source_files_properties(clhpp_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(driver-faulty MODULE fake_driver.c)
set_target_properties(driver-faulty PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test-compute driver-faulty)
