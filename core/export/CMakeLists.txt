kernelpad_add_layer(export)
kernelpad_optimise_lightly(kernelpad_export)
target_link_libraries(kernelpad_export PUBLIC Kernelpad::runner)

file(GLOB templates LIST_DIRECTORIES false CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/export/*)
qt_add_resources(kernelpad_export export PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${templates})
