find_package(OpenCL REQUIRED)

kernelpad_add_layer(compute)
target_link_libraries(kernelpad_compute PUBLIC Kernelpad::model OpenCL::OpenCL)
