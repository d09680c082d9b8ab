#include <kernelpad/expr/internal/typical_size.h>

#include <cmath>

namespace kernelpad::expr {

double typicalSize(Reals magnitudes, std::size_t fewest, double most)
{
    std::erase_if(magnitudes, [](double size) { return size == 0 || !std::isfinite(size); });
    std::ranges::sort(magnitudes);
    magnitudes.erase(std::ranges::unique(magnitudes).begin(), magnitudes.end());
    const std::size_t count = magnitudes.size();
    if (count == 0)
        return 0;
    const double size = std::min(magnitudes[(count - 1) * 3 / 4], 500 * magnitudes[count / 50]);
    return count < fewest ? std::min(size, most) : size;
}

} // namespace kernelpad::expr
