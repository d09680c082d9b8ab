kernelpad_add_layer(ops)
target_link_libraries(kernelpad_ops PUBLIC Kernelpad::compute Kernelpad::measure)

find_path(KERNELPAD_VKFFT_FOLDER vkFFT.h REQUIRED)
target_include_directories(kernelpad_ops SYSTEM PRIVATE ${KERNELPAD_VKFFT_FOLDER})
# VkFFT only writes kernels, so optimising it would gain nothing and take a minute.
set_source_files_properties(vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0)
