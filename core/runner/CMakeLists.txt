kernelpad_add_layer(runner)
kernelpad_optimise_lightly(kernelpad_runner)
target_link_libraries(kernelpad_runner PUBLIC Kernelpad::protocol)

file(GLOB_RECURSE examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/examples/*.kpad)
qt_add_resources(kernelpad_runner examples PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${examples})
