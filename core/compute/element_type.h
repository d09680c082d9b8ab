#pragma once

#include <kernelpad/model/arrays/dtype.h>

#include <iterator>
#include <span>
#include <string>

namespace kernelpad {

/// The type of an array's elements: a DType, an OpenCL vector, or a type of your own.
class ElementType {
public:
    ElementType(DType dtype); // NOLINT(google-explicit-constructor): a DType is an element type
    /// `openClName` is the type's name in a kernel, such as "Particle" or "float4". The name of a
    /// built-in scalar gives its DType. Throws an Argument error if the size can't be right.
    ElementType(std::string_view openClName, std::size_t size);

    /// For people: "float32", "Particle".
    std::string_view name() const { return dtype_ ? dtypeName(*dtype_) : name_; }
    /// For kernels: "float", "Particle".
    const std::string& openClName() const { return name_; }
    std::size_t size() const { return size_; }
    /// Nothing for a vector or a type of your own.
    std::optional<DType> dtype() const { return dtype_; }
    /// What a kernel sees in each lane: float32 for float4 and complex64, and uint8 for bool.
    /// Nothing for a type of your own.
    std::optional<DType> scalar() const { return scalar_; }

    bool operator==(const ElementType&) const = default;

private:
    std::string name_;
    std::size_t size_;
    std::optional<DType> dtype_;
    std::optional<DType> scalar_;
};

/// Specialise this to keep a struct of your own in arrays:
///
///     template <> inline constexpr const char* kernelpad::openClNameOf<Particle> = "Particle";
template <typename T>
inline constexpr const char* openClNameOf = nullptr;

namespace detail {

/// The DType of any arithmetic type: `long long` and `char` are distinct from every intN_t.
template <typename T>
constexpr std::optional<DType> numericType()
{
    if constexpr (std::is_same_v<T, bool>) {
        return DType::Bool;
    } else if constexpr (std::is_integral_v<T>) {
        for (const DType dtype : {DType::Int8, DType::Int16, DType::Int32, DType::Int64})
            if (itemSize(dtype) == sizeof(T))
                return static_cast<DType>(static_cast<int>(dtype) + (std::is_signed_v<T> ? 0 : 1));
        return std::nullopt;
    } else {
        return findDType<T>();
    }
}

/// cl_float4 and its kin.
template <typename T>
concept ClVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)>;

ElementType vectorType(DType scalar, std::size_t lanes);

} // namespace detail

/// A C++ type that arrays can hold.
template <typename T>
concept ArrayElement = std::is_trivially_copyable_v<T> &&
    (detail::numericType<T>().has_value() || detail::ClVector<T> || openClNameOf<T> != nullptr);

/// Elements that lie side by side: a vector, a span, an array.
template <typename R>
concept ElementRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
    ArrayElement<std::ranges::range_value_t<R>>;

template <typename R>
concept WritableElementRange =
    ElementRange<R> && std::ranges::output_range<R, std::ranges::range_value_t<R>>;

template <ArrayElement T>
const ElementType& elementTypeOf()
{
    static const ElementType type = [] {
        if constexpr (openClNameOf<T> != nullptr)
            return ElementType(openClNameOf<T>, sizeof(T));
        else if constexpr (detail::ClVector<T>)
            return detail::vectorType(*detail::numericType<std::remove_extent_t<decltype(T::s)>>(),
                                      std::extent_v<decltype(T::s)>);
        else
            return ElementType(*detail::numericType<T>());
    }();
    return type;
}

} // namespace kernelpad
