#include <kernelpad/compute/mapping.h>
#include <kernelpad/compute/status.h>

namespace kernelpad::detail {

Mapping::Mapping(cl_command_queue queue, cl_mem buffer, std::size_t size, void* svmPointer)
    : queue_(Handle<cl_command_queue>::share(queue)), buffer_(Handle<cl_mem>::share(buffer)),
      address_(svmPointer), svm_(svmPointer != nullptr)
{
    constexpr cl_map_flags access = CL_MAP_READ | CL_MAP_WRITE;
    cl_int status = CL_SUCCESS;
    if (svm_)
        status = clEnqueueSVMMap(queue, CL_TRUE, access, address_, size, 0, nullptr, nullptr);
    else
        address_ = clEnqueueMapBuffer(queue, buffer, CL_TRUE, access, 0, size, 0, nullptr, nullptr,
                                      &status);
    checkStatus(status, "Mapping memory for the host");
}

Mapping::~Mapping()
{
    if (svm_)
        clEnqueueSVMUnmap(queue_.get(), address_, 0, nullptr, nullptr);
    else
        clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), address_, 0, nullptr, nullptr);
    // Other queues may use the buffer as soon as the mapping has gone.
    clFinish(queue_.get());
}

} // namespace kernelpad::detail
