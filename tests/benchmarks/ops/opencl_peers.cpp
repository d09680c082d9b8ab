#include "opencl_peers.h"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/lambda.hpp>
#include <clblast.h>

namespace kernelpad::benchmark {
namespace {

namespace compute = boost::compute;

/// Has the slots and the arrays of one of our operations.
class Peer : public Operation {
public:
    explicit Peer(const Operation& ours)
        : Operation(ours.name(), ours.queue()), boostQueue_(ours.queue().handle())
    {
        for (const auto& [name, theirs] : ours.visibleSlots()) {
            addSlot(name, Slot(theirs.type(), theirs.shape()));
            slot(name).adopt(theirs.array());
        }
    }

private:
    cl_mem memory(const char* name) const { return array(name).buffer().handle(); }

    void enqueue() override
    {
        if (name() == "matmul")
            return multiply();
        const compute::buffer src(memory("src"));
        const compute::buffer dest(memory("dest"));
        const auto size = static_cast<std::ptrdiff_t>(array("src").size());
        const auto from = compute::make_buffer_iterator<cl_uint>(src);
        const auto to = compute::make_buffer_iterator<cl_uint>(dest);
        if (name() == "scan") {
            compute::inclusive_scan(from, from + size, to, boostQueue_);
        } else if (name() == "select") {
            const auto end =
                compute::copy_if(from, from + size, to, (compute::_1 & 1U) != 0U, boostQueue_);
            array("count").set(queue(), std::array{static_cast<std::uint64_t>(end - to)});
        } else {
            // It sorts in place. The copy takes under a fiftieth of the time.
            compute::copy(from, from + size, to, boostQueue_);
            compute::sort(to, to + size, boostQueue_);
        }
    }

    void multiply() const
    {
        using clblast::Transpose;
        const std::size_t side = array("a").shape()[0];
        const std::size_t stride = array("a").paddedShape()[1];
        cl_command_queue handle = queue().handle();
        clblast::Gemm(clblast::Layout::kRowMajor, Transpose::kNo, Transpose::kNo, side, side, side,
                      1.0F, memory("a"), 0, stride, memory("b"), 0, stride, 0.0F, memory("dest"), 0,
                      stride, &handle);
    }

    compute::command_queue boostQueue_;
};

} // namespace

std::optional<Trial> peerOf(const Trial& ours)
{
    if (ours.operation->name() == "histogram")
        return std::nullopt;
    Trial peer = ours;
    peer.operation = std::make_shared<Peer>(*ours.operation);
    return peer;
}

} // namespace kernelpad::benchmark
