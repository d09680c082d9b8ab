kernelpad_add_tests(Kernelpad::compute)

add_library(kernelpad_fake_driver MODULE fake_driver.c)
add_dependencies(test-compute kernelpad_fake_driver)
set_source_files_properties(drivers_test.cpp PROPERTIES
    COMPILE_DEFINITIONS FAKE_DRIVER="$<TARGET_FILE:kernelpad_fake_driver>")
