kernelpad_add_tests(Kernelpad::runner)
add_dependencies(test-runner kernelpad-worker)

# Drivers with one kind of fault each, beside the test program.
add_library(driver-aborts MODULE bad_driver.c)
add_library(driver-hangs MODULE bad_driver.c)
target_compile_definitions(driver-hangs PRIVATE HANGS)
# It needs a library that the loader won't find.
add_library(driver-needy MODULE bad_driver.c)
target_link_options(driver-needy PRIVATE
    -Wl,--no-as-needed -L${CMAKE_RUNTIME_OUTPUT_DIRECTORY} -l:driver-aborts.so)
add_dependencies(driver-needy driver-aborts)
set_target_properties(driver-aborts driver-hangs driver-needy PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(test-runner driver-aborts driver-hangs driver-needy driver-faulty)
