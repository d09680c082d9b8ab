// Small helpers for main.cpp.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_CL_1_2_DEFAULT_BUILD // or CLHPP asks for OpenCL C 2.0, which many drivers refuse
#include <CL/opencl.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

using Int = std::int64_t;
using Complex = std::complex<double>;
//: Int128 UInt128
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;
//: pi

constexpr double pi = 3.141592653589793;
//:

// The best device that `wanted` names: "1:0", "gpu", "cpu" or part of a name.
inline cl::Device choose_device(const std::vector<cl::Platform>& platforms, std::string wanted)
{
    const auto lower = [](std::string text) {
        for (char& c : text)
            c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
        return text;
    };
    wanted = lower(wanted);
    const std::vector<std::string> kinds{"cpu", "accelerator", "gpu"}; // the best comes last
    const bool by_kind = std::count(kinds.begin(), kinds.end(), wanted) > 0;
    cl::Device best;
    std::pair<int, cl_ulong> best_rank(-1, 0);
    std::string listing;
    for (std::size_t p = 0; p < platforms.size(); ++p) {
        std::vector<cl::Device> devices;
        try {
            platforms[p].getDevices(CL_DEVICE_TYPE_ALL, &devices);
        } catch (const cl::Error&) { // a driver without hardware
            continue;
        }
        for (std::size_t d = 0; d < devices.size(); ++d) {
            const std::string id = std::to_string(p) + ':' + std::to_string(d);
            const std::string name = devices[d].getInfo<CL_DEVICE_NAME>() + " (" +
                                     platforms[p].getInfo<CL_PLATFORM_NAME>() + ')';
            listing.append("\n  ").append(id).append("  ").append(name);
            const cl_device_type type = devices[d].getInfo<CL_DEVICE_TYPE>();
            const int kind = type & CL_DEVICE_TYPE_GPU ? 2 : type & CL_DEVICE_TYPE_CPU ? 0 : 1;
            // A graphics card comes before a GPU that shares the memory, and one in software last.
            cl_bool shared = CL_FALSE;
            devices[d].getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shared);
            const bool software = name.find("llvmpipe") < name.size();
            const std::pair rank(software ? 0 : 2 * kind + (shared ? 1 : 2),
                                 devices[d].getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>());
            const bool fits = by_kind ? wanted == kinds[kind]
                                      : wanted == id || lower(name).find(wanted) < name.size();
            if (fits && rank > best_rank) {
                best = devices[d];
                best_rank = rank;
            }
        }
    }
    if (best_rank.first < 0)
        throw std::runtime_error("No OpenCL device matches '" + wanted +
                                 "'. Name one of these:" + listing);
    return best;
}

inline std::string read_file(const std::string& name)
{
    std::ifstream file(name, std::ios::binary);
    if (!file)
        throw std::runtime_error("Can't read " + name + ". Run the program in its own folder.");
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

// Prints the exception that is being handled, and returns the exit code for it.
inline int report_error()
{
    try {
        throw;
    } catch (const cl::BuildError& error) {
        std::cerr << "The program doesn't build.\n";
        for (const auto& entry : error.getBuildLog())
            std::cerr << entry.second << '\n';
    } catch (const cl::Error& error) {
        std::cerr << error.what() << " failed with the OpenCL error " << error.err() << ".\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return 1;
}
//: Array wide

// An element with 64 bits, so that sums and products neither wrap nor lose digits.
template <typename T>
auto wide(T x)
{
    if constexpr (std::is_same_v<T, std::uint64_t>)
        return x;
    else if constexpr (std::is_integral_v<T>)
        return Int(x);
    else if constexpr (std::is_convertible_v<T, double>)
        return double(x);
    else
        return Complex(x);
}

// An array in the host's memory, row after row. It starts as zeros.
template <typename T>
struct Array {
    std::vector<Int> shape;
    std::vector<T> values;

    Array(std::initializer_list<Int> lengths) : shape(lengths), values(stride(-1)) {}

    Int size() const { return Int(values.size()); }
    std::size_t bytes() const { return values.size() * sizeof(T); }
    T* data() { return values.data(); }
    T& operator[](Int i) { return values[i]; }

    // The number of elements between neighbours on an axis.
    Int stride(int axis) const
    {
        Int count = 1;
        for (std::size_t later = axis + 1; later < shape.size(); ++later)
            count *= shape[later];
        return count;
    }

    // Where element i is on an axis.
    Int index(Int i, int axis) const { return i / stride(axis) % shape[axis]; }

    // An element's value, by one flat index or by one for each axis.
    template <typename... Indices>
    auto operator()(Indices... indices) const
    {
        Int flat = 0;
        std::size_t axis = 0;
        for (const Int i : {Int(indices)...}) {
            const Int length = sizeof...(indices) == 1 ? size() : shape[axis++];
            if (i < 0 || i >= length)
                throw std::out_of_range("The index " + std::to_string(i) +
                                        " is outside its array.");
            flat = flat * length + i;
        }
        return wide(values[flat]);
    }
};
//: Bool

// A kernel may store any byte in an array of truth values, which C++'s bool can't hold.
struct Bool {
    std::uint8_t byte;

    Bool(double value = 0) : byte(value != 0) {}
};

inline Int wide(Bool x)
{
    return x.byte != 0;
}
//: Half

// A 16-bit float: a sign, five bits of exponent and ten of fraction.
struct Half {
    std::uint16_t bits;

    Half(double value = 0) : bits(std::signbit(value) ? 0x8000 : 0)
    {
        const double size = std::abs(value);
        if (!(size < 65520)) {
            bits |= std::isnan(value) ? 0x7e00 : 0x7c00;
            return;
        }
        const int exponent = std::max(std::ilogb(size), -14);
        bits |= (exponent + 14) * 1024 + int(std::nearbyint(std::ldexp(size, 10 - exponent)));
    }

    operator double() const
    {
        const int exponent = bits >> 10 & 31;
        const int fraction = bits & 1023;
        const double size = exponent == 31  ? (fraction ? NAN : INFINITY)
                            : exponent == 0 ? std::ldexp(fraction, -24)
                                            : std::ldexp(fraction + 1024, exponent - 25);
        return bits & 0x8000 ? -size : size;
    }
};
//: splitmix

// Output number n of the random generator SplitMix64.
inline std::uint64_t splitmix(std::uint64_t seed, std::uint64_t n)
{
    std::uint64_t z = seed + (n + 1) * 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
}
//: unit

// The top bits as a fraction from 0 up to 1.
inline double unit(std::uint64_t bits, int digits = 53)
{
    return std::ldexp(double(bits >> (64 - digits)), -digits);
}
//: fill_random

// Floats from 0 up to 1, or integers from 0 to 99.
template <typename T>
void fill_random(Array<T>& array, std::uint64_t seed)
{
    for (Int i = 0; i < array.size(); ++i) {
        const std::uint64_t bits = splitmix(seed, i);
        if constexpr (std::is_integral_v<T>)
            array[i] = T((bits >> 32) * 100 >> 32);
        else if constexpr (std::is_floating_point_v<T>)
            array[i] = T(unit(bits, std::numeric_limits<T>::digits));
        else if constexpr (sizeof(T) <= 2) // a truth value, or a 16-bit float
            array[i] = sizeof(T) == 1 ? double(bits >> 63) : unit(bits, 11);
        else // complex
            array[i] = Complex(unit(splitmix(seed, 2 * i), sizeof(T) == 8 ? 24 : 53),
                               unit(splitmix(seed, 2 * i + 1), sizeof(T) == 8 ? 24 : 53));
    }
}
//: fill_normal

// Normally distributed values, by the Box-Muller transform.
template <typename T>
void fill_normal(Array<T>& array, std::uint64_t seed)
{
    for (Int i = 0; i < array.size(); ++i) {
        const double radius = std::sqrt(-2 * std::log(1 - unit(splitmix(seed, 2 * i))));
        const Complex z = std::polar(radius, 2 * pi * unit(splitmix(seed, 2 * i + 1)));
        if constexpr (std::is_convertible_v<T, double>)
            array[i] = T(z.real());
        else
            array[i] = z;
    }
}
//: rand

// A random fraction that depends only on the seed and the keys.
inline double rand(std::uint64_t seed, std::initializer_list<Int> keys)
{
    for (const Int key : keys)
        seed = splitmix(seed, key);
    return unit(seed);
}
//: load

// Fills the array from a file of its raw bytes.
template <typename T>
void load(Array<T>& array, const std::string& name)
{
    const std::string bytes = read_file(name);
    if (bytes.size() != array.bytes())
        throw std::runtime_error(name + " has " + std::to_string(bytes.size()) +
                                 " bytes, and its array has " + std::to_string(array.bytes()) +
                                 '.');
    bytes.copy(reinterpret_cast<char*>(array.data()), bytes.size());
}
//: copy_rows

// Copies each row to the start of a longer one.
template <typename T>
void copy_rows(Array<T>& from, Array<T>& to)
{
    const Int length = from.shape.back();
    for (Int i = 0; i < from.size(); ++i)
        to[i / length * to.shape.back() + i % length] = from[i];
}
//: mod

// Python's x % y, which has the sign of y.
template <typename X, typename Y>
auto mod(X x, Y y)
{
    decltype(x + y) rest = 0;
    if constexpr (std::is_floating_point_v<decltype(rest)>)
        rest = std::fmod(x, y);
    else if (y == 0)
        throw std::domain_error("An integer is divided by zero.");
    else
        rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}
//: floor_div

// Python's x // y, which rounds down.
template <typename X, typename Y>
auto floor_div(X x, Y y)
{
    const auto rest = mod(x, y);
    if constexpr (std::is_floating_point_v<decltype(rest)>)
        return y == 0 ? x / y : std::round((x - std::fmod(x, y)) / y) - (rest != std::fmod(x, y));
    else
        return x / y - (rest != x % y);
}
//: divup

// x / y, rounded up.
template <typename X, typename Y>
auto divup(X x, Y y)
{
    return -floor_div(-x, y);
}
//: roundup

// The first multiple of y from x on.
template <typename X, typename Y>
auto roundup(X x, Y y)
{
    return divup(x, y) * y;
}
//: power

// An integer to a power that isn't negative, modulo 2**128.
inline Int128 power(UInt128 base, Int128 exponent)
{
    UInt128 result = 1;
    for (; exponent > 0; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return Int128(result);
}
//: shift_left

inline Int128 shift_left(Int128 x, Int128 count)
{
    return count < 0 || count > 127 ? 0 : Int128(UInt128(x) << count);
}
//: shift_right

inline Int128 shift_right(Int128 x, Int128 count)
{
    return x >> std::clamp<Int128>(count, 0, 127);
}
//: minimum

// A NaN wins.
template <typename X, typename Y>
auto minimum(X x, Y y)
{
    return y < x || y != y ? y : x;
}
//: maximum

// A NaN wins.
template <typename X, typename Y>
auto maximum(X x, Y y)
{
    return y > x || y != y ? y : x;
}
//: magnitude

inline Int128 magnitude(Int128 x)
{
    return x < 0 ? -x : x;
}
//: sign

template <typename T>
T sign(T x)
{
    return x != x ? x : T((x > 0) - (x < 0));
}
//: either

// Python's `x or y()`.
template <typename X, typename Y>
auto either(X x, Y y)
{
    return x != X(0) ? x : y();
}
//: is_nan

inline bool is_nan(Complex z)
{
    return std::isnan(z.real()) || std::isnan(z.imag());
}
//: is_inf

inline bool is_inf(Complex z)
{
    return std::isinf(z.real()) || std::isinf(z.imag());
}
//: is_finite

inline bool is_finite(Complex z)
{
    return std::isfinite(z.real()) && std::isfinite(z.imag());
}
//: define

// The compiler option that makes `name` a macro for this number.
template <typename T>
std::string define(const std::string& name, T value)
{
    std::ostringstream option;
    option.precision(17);
    option << " -D" << name << '=';
    if (std::isfinite(double(value)))
        option << std::showpoint << value;
    else
        option << (value != value ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY");
    return option.str();
}
//: part_of

// A sub-buffer. `start` must be a multiple of the device's CL_DEVICE_MEM_BASE_ADDR_ALIGN, in bytes.
inline cl::Buffer part_of(cl::Buffer whole, std::size_t start, std::size_t bytes)
{
    const cl_buffer_region region{start, bytes};
    return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}
//: Struct

// The bytes of a struct argument, laid out as the device's compiler does it.
template <std::size_t Size>
struct Struct {
    char bytes[Size] = {};

    template <typename T>
    void put(std::size_t offset, const T& field)
    {
        std::memcpy(bytes + offset, &field, sizeof(T));
    }
};
//: Picture

// An OpenCL image for an array's pixels. It always has four channels if the array has three.
template <typename T, int Dimensions>
struct Picture {
    std::tuple_element_t<Dimensions - 1, std::tuple<cl::Image1D, cl::Image2D, cl::Image3D>> image;
    cl::array<cl::size_type, 3> size{1, 1, 1}; // OpenCL names the width first
    Int channels;
    Int stored;
    T opaque = 1;

    Picture(const cl::Context& context, const Array<T>& array, cl_channel_type type)
        : channels(array.stride(Dimensions - 1)), stored(channels)
    {
        std::reverse_copy(array.shape.begin(), array.shape.begin() + Dimensions, size.begin());
        if (type >= CL_SNORM_INT8 && type <= CL_UNORM_INT16)
            opaque = std::numeric_limits<T>::max();
        cl::ImageFormat format(channels == 1 ? CL_R : CL_RG, type);
        const cl_mem_object_type kinds[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                            CL_MEM_OBJECT_IMAGE3D};
        std::vector<cl::ImageFormat> known;
        context.getSupportedImageFormats(CL_MEM_READ_WRITE, kinds[Dimensions - 1], &known);
        const auto same = [&](const cl::ImageFormat& other) {
            return other.image_channel_order == format.image_channel_order &&
                   other.image_channel_data_type == format.image_channel_data_type;
        };
        if (channels > 2 || std::none_of(known.begin(), known.end(), same)) {
            format.image_channel_order = CL_RGBA;
            stored = 4;
        }
        if constexpr (Dimensions == 1)
            image = cl::Image1D(context, CL_MEM_READ_WRITE, format, size[0]);
        else if constexpr (Dimensions == 2)
            image = cl::Image2D(context, CL_MEM_READ_WRITE, format, size[0], size[1]);
        else
            image = cl::Image3D(context, CL_MEM_READ_WRITE, format, size[0], size[1], size[2]);
    }

    void write(const cl::CommandQueue& queue, Array<T>& array) const
    {
        std::vector<T> pixels(array.size() / channels * stored);
        for (std::size_t i = 3; stored == 4 && i < pixels.size(); i += 4)
            pixels[i] = opaque;
        for (Int i = 0; i < array.size(); ++i)
            pixels[i / channels * stored + i % channels] = array[i];
        queue.enqueueWriteImage(image, CL_TRUE, {0, 0, 0}, size, 0, 0, pixels.data());
    }

    void read(const cl::CommandQueue& queue, Array<T>& array) const
    {
        std::vector<T> pixels(array.size() / channels * stored);
        queue.enqueueReadImage(image, CL_TRUE, {0, 0, 0}, size, 0, 0, pixels.data());
        for (Int i = 0; i < array.size(); ++i)
            array[i] = pixels[i / channels * stored + i % channels];
    }
};
//: show

template <typename T>
void show(const std::string& name, const Array<T>& array)
{
    std::cout << name << " =";
    for (Int i = 0; i < std::min<Int>(array.size(), 6); ++i)
        std::cout << ' ' << array(i);
    std::cout << (array.size() > 6 ? " ...\n" : "\n");
}
//: Check

// Holds where |got - want| <= atol + rtol * |want|. By default atol is rtol * the typical size.
class Check {
public:
    Check(std::string name, double rtol, double atol = NAN, bool nan_matches = true)
        : name_(std::move(name)), rtol_(rtol), atol_(atol), nan_matches_(nan_matches)
    {
    }

    template <typename Got, typename Want>
    void compare(Int i, Got got, Want want)
    {
        // A correctly rounded float has no error.
        if constexpr (!std::is_integral_v<Got> && std::is_constructible_v<Got, Want>)
            add(i, Exact(got), Exact(Got(want)));
        else
            add(i, Exact(got), Exact(want));
    }

    bool holds() const
    {
        const long double atol = std::isnan(atol_) ? rtol_ * typical_size() : atol_;
        const auto fails = [&](const Suspect& suspect) { return !(suspect.excess <= atol); };
        const auto first = std::find_if(suspects_.begin(), suspects_.end(), fails);
        std::cout << name_ << ": ";
        if (compared_ == 0)
            std::cout << "FAILED: no element is selected.\n";
        else if (first == suspects_.end())
            std::cout << "passed, " << compared_ << " compared.\n";
        else
            std::cout << "FAILED in " << std::count_if(first, suspects_.end(), fails) << " of "
                      << compared_ << ". Element " << first->i << " is " << text(first->got)
                      << ", expected " << text(first->want) << ".\n";
        return compared_ > 0 && first == suspects_.end();
    }

private:
    using Exact = std::complex<long double>; // wide enough for 64-bit integers too

    // An element that rtol alone doesn't pass. The rest of its tolerance is known only at the end.
    struct Suspect {
        Int i;
        Exact got;
        Exact want;
        long double excess;
    };

    void add(Int i, Exact got, Exact want)
    {
        ++compared_;
        const long double size = std::abs(want);
        long double excess = std::abs(got - want) - rtol_ * size;
        if (!std::isfinite(size))
            excess = got == want || (got != got && want != want && nan_matches_) ? 0 : INFINITY;
        else if (size > 0 && rtol_ > 0)
            sizes_.push_back(double(size));
        if (!(excess <= 0))
            suspects_.push_back({i, got, want, excess});
    }

    // The upper quartile of the distinct magnitudes, unless they are few or span a wide range.
    double typical_size() const
    {
        std::vector<double> sizes = sizes_;
        std::sort(sizes.begin(), sizes.end());
        const auto count = std::size_t(std::unique(sizes.begin(), sizes.end()) - sizes.begin());
        if (count == 0)
            return 0;
        const double size = std::min(sizes[(count - 1) * 3 / 4], 500 * sizes[count / 50]);
        return count >= 8 || compared_ == 1 ? size : std::min(size, 1.0);
    }

    static std::string text(Exact z)
    {
        std::ostringstream out;
        out.precision(z.real() == std::floor(z.real()) ? 20 : 9);
        out << z.real();
        if (z.imag() != 0)
            out << std::showpos << z.imag() << 'j';
        return out.str();
    }

    std::string name_;
    double rtol_;
    double atol_;
    bool nan_matches_;
    Int compared_ = 0;
    std::vector<double> sizes_;
    std::vector<Suspect> suspects_;
};
