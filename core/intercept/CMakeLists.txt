# What runs inside a program that is being captured. It poses as that program's OpenCL driver.

find_package(OpenCL REQUIRED)

kernelpad_add_layer(intercept)
target_include_directories(kernelpad_intercept SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(kernelpad_intercept PUBLIC
    CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(kernelpad_intercept PUBLIC Kernelpad::model)
