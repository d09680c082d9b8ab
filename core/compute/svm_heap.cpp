#include <kernelpad/compute/status.h>
#include <kernelpad/compute/svm_heap.h>
#include <kernelpad/model/basics/units.h>

#include <fmt/core.h>

namespace kernelpad::detail {

/// Shared by the heap and the buffer's destructor callback. NVIDIA's driver calls that on a thread
/// of its own, and fails an allocation that meets a free. So the heap keeps its share until the
/// callback has gone, and frees under its lock; only a block that outlives the context is freed by
/// the callback.
struct SvmHeap::Block {
    Block(cl_context owner, std::size_t size)
        : context(owner), address(clSVMAlloc(owner, CL_MEM_READ_WRITE, size, 0))
    {
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    ~Block()
    {
        if (address)
            clSVMFree(context, address);
    }

    static void CL_CALLBACK letGo(cl_mem /*buffer*/, void* share)
    {
        delete static_cast<std::shared_ptr<Block>*>(share);
    }

    cl_context context;
    void* address;
};

SvmHeap::Allocation SvmHeap::allocate(cl_context context, std::size_t size)
{
    collect();
    const std::scoped_lock lock(mutex_);
    const std::string action =
        fmt::format("Allocating {} of shared virtual memory", formatBytes(size));
    const auto block = std::make_shared<Block>(context, size);
    if (!block->address)
        throw statusError(CL_MEM_OBJECT_ALLOCATION_FAILURE, action);
    auto buffer = createHandle(action, clCreateBuffer, context,
                               CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, block->address);

    auto* share = new std::shared_ptr<Block>(block);
    const cl_int status = clSetMemObjectDestructorCallback(buffer.get(), Block::letGo, share);
    if (status != CL_SUCCESS)
        delete share;
    checkStatus(status, action);

    blocks_.push_back(block);
    return {std::move(buffer), block->address};
}

void SvmHeap::collect()
{
    const std::scoped_lock lock(mutex_);
    std::erase_if(blocks_,
                  [](const std::shared_ptr<Block>& block) { return block.use_count() == 1; });
}

} // namespace kernelpad::detail
