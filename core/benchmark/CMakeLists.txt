find_package(SQLiteCpp REQUIRED)

kernelpad_add_layer(benchmark)
kernelpad_optimise_lightly(kernelpad_benchmark)
target_link_libraries(kernelpad_benchmark
    PUBLIC Kernelpad::model Kernelpad::measure Qt6::Core
    PRIVATE Kernelpad::io SQLiteCpp)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/benchmark/*)
qt_add_resources(kernelpad_benchmark benchmark PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${resources})
