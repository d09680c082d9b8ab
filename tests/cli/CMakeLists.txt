kernelpad_add_tests(Kernelpad::io)
add_dependencies(test-cli kernelpad-cli kernelpad)

add_library(faulty-driver MODULE faulty_driver.c)
set_target_properties(faulty-driver PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(faulty-driver PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test-cli faulty-driver)
