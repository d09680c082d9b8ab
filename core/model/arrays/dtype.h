#pragma once

#include <kernelpad/model/arrays/half.h>

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace kernelpad {

/// The numeric element types, as NumPy has them.
enum class DType : std::uint8_t {
    Bool,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float16,
    Float32,
    Float64,
    Complex64,
    Complex128,
};

inline constexpr std::array allDTypes{
    DType::Bool,    DType::Int8,    DType::UInt8,     DType::Int16,     DType::UInt16,
    DType::Int32,   DType::UInt32,  DType::Int64,     DType::UInt64,    DType::Float16,
    DType::Float32, DType::Float64, DType::Complex64, DType::Complex128};

/// An element of a bool array. A kernel may store any byte there, which C++'s bool can't hold.
struct Bool8 {
    std::uint8_t byte;

    explicit operator bool() const { return byte != 0; }
    explicit operator double() const { return byte != 0 ? 1 : 0; }
    bool operator==(const Bool8&) const = default;
};

/// Calls `function(T{})` with the C++ type of the dtype's elements.
template <typename Function>
constexpr decltype(auto) visitDType(DType dtype, Function&& function)
{
    // clang-format off
    switch (dtype) {
    case DType::Bool: return function(Bool8{});
    case DType::Int8: return function(std::int8_t{});
    case DType::UInt8: return function(std::uint8_t{});
    case DType::Int16: return function(std::int16_t{});
    case DType::UInt16: return function(std::uint16_t{});
    case DType::Int32: return function(std::int32_t{});
    case DType::UInt32: return function(std::uint32_t{});
    case DType::Int64: return function(std::int64_t{});
    case DType::UInt64: return function(std::uint64_t{});
    case DType::Float16: return function(Half{});
    case DType::Float32: return function(float{});
    case DType::Float64: return function(double{});
    case DType::Complex64: return function(std::complex<float>{});
    case DType::Complex128: break;
    }
    // clang-format on
    return function(std::complex<double>{});
}

/// The dtype whose elements are T, if there is one.
template <typename T>
constexpr std::optional<DType> findDType()
{
    for (const DType dtype : allDTypes)
        if (visitDType(dtype, [](auto element) { return std::is_same_v<decltype(element), T>; }))
            return dtype;
    return std::nullopt;
}

template <typename T>
inline constexpr DType dtypeOf = findDType<std::remove_cv_t<T>>().value();

template <typename T>
inline constexpr bool isComplexType =
    std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>;

constexpr std::size_t itemSize(DType dtype)
{
    return visitDType(dtype, [](auto element) { return sizeof(element); });
}

/// True for bool too.
constexpr bool isInteger(DType dtype)
{
    return dtype <= DType::UInt64;
}

constexpr bool isComplex(DType dtype)
{
    return dtype >= DType::Complex64;
}

constexpr bool isSignedInteger(DType dtype)
{
    return isInteger(dtype) &&
           visitDType(dtype, [](auto element) { return std::is_signed_v<decltype(element)>; });
}

/// A kernel sees a complex number as a vector of two floats. Other types are their own lane type.
constexpr DType laneTypeOf(DType dtype)
{
    return !isComplex(dtype) ? dtype : dtype == DType::Complex64 ? DType::Float32 : DType::Float64;
}

/// The complex type whose parts are float32 or float64.
constexpr DType complexOfLanes(DType lane)
{
    return lane == DType::Float32 ? DType::Complex64 : DType::Complex128;
}

/// NumPy's name: "float32".
std::string_view dtypeName(DType dtype);
/// The OpenCL C type of an element: "float", "uchar" for bool, "float2" for complex64.
std::string_view openClName(DType dtype);
/// Reads NumPy's name or OpenCL's ("uint"), in any letter case. Throws an Input error otherwise.
DType parseDType(std::string_view name);

} // namespace kernelpad
