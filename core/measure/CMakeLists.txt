find_package(SQLiteCpp REQUIRED)

kernelpad_add_layer(measure)
target_link_libraries(kernelpad_measure PUBLIC Kernelpad::model PRIVATE SQLiteCpp)
