find_package(tomlplusplus REQUIRED)

kernelpad_add_layer(lessons)
kernelpad_optimise_lightly(kernelpad_lessons)
target_link_libraries(kernelpad_lessons PUBLIC Kernelpad::runner
                      PRIVATE Kernelpad::capture tomlplusplus::tomlplusplus)

file(GLOB lessons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/lessons/*.lesson)
qt_add_resources(kernelpad_lessons lessons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${lessons})
