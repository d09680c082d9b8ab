kernelpad_add_layer(ops)
target_link_libraries(kernelpad_ops PUBLIC Kernelpad::compute Kernelpad::measure)
# Each operation has helpers of the same names, such as its TestData.
file(GLOB operations CONFIGURE_DEPENDS built_in/*.cpp)
set_source_files_properties(${operations} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_path(KERNELPAD_VKFFT_FOLDER vkFFT.h REQUIRED)
target_include_directories(kernelpad_ops SYSTEM PRIVATE ${KERNELPAD_VKFFT_FOLDER})
# VkFFT only writes kernels, so optimising it would gain nothing and take a minute.
set_source_files_properties(built_in/vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0)
