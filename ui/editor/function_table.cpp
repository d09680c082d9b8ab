#include <kernelpad/ui/editor/vocabulary.h>

namespace kernelpad::ui {

std::string_view functionTable()
{
    return R"table(
uint get_work_dim() : How many dimensions the launch has: 1, 2 or 3.
size_t get_global_id(uint dim) : This work-item's index among all work-items.
size_t get_global_size(uint dim) : How many work-items the launch has in this dimension.
size_t get_global_offset(uint dim) : The global id at which the launch starts.
size_t get_local_id(uint dim) : This work-item's index within its work-group.
size_t get_local_size(uint dim) : How many work-items a work-group has in this dimension.
size_t get_group_id(uint dim) : The index of this work-item's work-group.
size_t get_num_groups(uint dim) : How many work-groups the launch has in this dimension.

void barrier(cl_mem_fence_flags flags) : Waits for the whole work-group. All of it must get here.
void mem_fence(cl_mem_fence_flags flags) : Orders this work-item's loads and stores; doesn't wait.
void read_mem_fence(cl_mem_fence_flags flags) : Orders this work-item's loads; doesn't wait.
void write_mem_fence(cl_mem_fence_flags flags) : Orders this work-item's stores; doesn't wait.
event_t async_work_group_copy(T *to, const T *from, size_t count, event_t event) :
    The whole work-group starts one copy between global and local memory.
event_t async_work_group_strided_copy(T *to, const T *from, size_t count, size_t stride,
    event_t event) : As async_work_group_copy, with a stride on the global side.
void wait_group_events(int count, event_t *events) : The whole work-group waits for its copies.
void prefetch(const global T *p, size_t count) : Hints that these elements will soon be read.

T acos(T x) : Arc cosine, in radians.
T acosh(T x) : Inverse hyperbolic cosine.
T acospi(T x) : Arc cosine in half turns: acos(x) / π.
T asin(T x) : Arc sine, in radians.
T asinh(T x) : Inverse hyperbolic sine.
T asinpi(T x) : Arc sine in half turns: asin(x) / π.
T atan(T x) : Arc tangent, in radians.
T atan2(T y, T x) : The angle of the point (x, y), from −π to π.
T atanh(T x) : Inverse hyperbolic tangent.
T atanpi(T x) : Arc tangent in half turns: atan(x) / π.
T atan2pi(T y, T x) : The angle of the point (x, y) in half turns, from −1 to 1.
T cbrt(T x) : Cube root.
T ceil(T x) : Rounds up to a whole number.
T copysign(T x, T y) : The magnitude of x with the sign of y.
T cos(T x) : Cosine of an angle in radians.
T cosh(T x) : Hyperbolic cosine.
T cospi(T x) : cos(π·x), without the rounding error of the product.
T erf(T x) : The error function.
T erfc(T x) : 1 − erf(x), accurate for large x too.
T exp(T x) : e to the power x.
T exp2(T x) : 2 to the power x.
T exp10(T x) : 10 to the power x.
T expm1(T x) : exp(x) − 1, accurate near zero too.
T fabs(T x) : Absolute value of a floating-point number.
T fdim(T x, T y) : x − y if that is positive, otherwise 0.
T floor(T x) : Rounds down to a whole number.
T fma(T a, T b, T c) : a·b + c, rounded only once.
T fmax(T x, T y) : The larger value; a NaN loses to a number.
T fmin(T x, T y) : The smaller value; a NaN loses to a number.
T fmod(T x, T y) : What is left of x / y, with the sign of x.
T fract(T x, T *whole) : x − floor(x), always below 1; also stores floor(x).
T frexp(T x, intn *exponent) : Splits x into a fraction from ½ to 1 and a power of 2.
T hypot(T x, T y) : √(x² + y²), without overflow on the way.
intn ilogb(T x) : The binary exponent of x, as an integer.
T ldexp(T x, intn k) : x times 2 to the power k.
T lgamma(T x) : Natural logarithm of the gamma function's magnitude.
T lgamma_r(T x, intn *sign) : As lgamma; also stores the gamma function's sign.
T log(T x) : Natural logarithm.
T log2(T x) : Logarithm to base 2.
T log10(T x) : Logarithm to base 10.
T log1p(T x) : log(1 + x), accurate near zero too.
T logb(T x) : The binary exponent of x, as a floating-point number.
T mad(T a, T b, T c) : a·b + c by the fastest means, however inexact.
T maxmag(T x, T y) : Whichever is farther from zero.
T minmag(T x, T y) : Whichever is nearer to zero.
T modf(T x, T *whole) : The fractional part, with the sign of x; also stores the whole part.
floatn nan(uintn code) : A quiet NaN, which may carry the code.
T nextafter(T x, T y) : The neighbour of x in the direction of y.
T pow(T x, T y) : x to the power y.
T pown(T x, intn y) : x to a whole power.
T powr(T x, T y) : x to the power y, for x ≥ 0 only.
T remainder(T x, T y) : x less the nearest whole multiple of y.
T remquo(T x, T y, intn *quotient) : As remainder; also stores the quotient's sign and low bits.
T rint(T x) : Rounds to the nearest whole number, halves to even.
T rootn(T x, intn y) : The y-th root of x.
T round(T x) : Rounds to the nearest whole number, halves away from zero.
T rsqrt(T x) : 1 / √x.
T sin(T x) : Sine of an angle in radians.
T sincos(T x, T *cosine) : The sine; also stores the cosine.
T sinh(T x) : Hyperbolic sine.
T sinpi(T x) : sin(π·x), without the rounding error of the product.
T sqrt(T x) : Square root.
T tan(T x) : Tangent of an angle in radians.
T tanh(T x) : Hyperbolic tangent.
T tanpi(T x) : tan(π·x), without the rounding error of the product.
T tgamma(T x) : The gamma function: (x − 1)! for whole x.
T trunc(T x) : Rounds towards zero.

T half_cos(T x) : Cosine, of floats, good to about 10 bits.
T half_divide(T x, T y) : x / y, of floats, good to about 10 bits.
T half_exp(T x) : e to the power x, of floats, good to about 10 bits.
T half_exp2(T x) : 2 to the power x, of floats, good to about 10 bits.
T half_exp10(T x) : 10 to the power x, of floats, good to about 10 bits.
T half_log(T x) : Natural logarithm, of floats, good to about 10 bits.
T half_log2(T x) : Logarithm to base 2, of floats, good to about 10 bits.
T half_log10(T x) : Logarithm to base 10, of floats, good to about 10 bits.
T half_powr(T x, T y) : x ≥ 0 to the power y, of floats, good to about 10 bits.
T half_recip(T x) : 1 / x, of floats, good to about 10 bits.
T half_rsqrt(T x) : 1 / √x, of floats, good to about 10 bits.
T half_sin(T x) : Sine, of floats, good to about 10 bits.
T half_sqrt(T x) : Square root, of floats, good to about 10 bits.
T half_tan(T x) : Tangent, of floats, good to about 10 bits.

T native_cos(T x) : Cosine, of floats: fast, and as exact as the device likes.
T native_divide(T x, T y) : x / y, of floats: fast, and as exact as the device likes.
T native_exp(T x) : e to the power x, of floats: fast, and as exact as the device likes.
T native_exp2(T x) : 2 to the power x, of floats: fast, and as exact as the device likes.
T native_exp10(T x) : 10 to the power x, of floats: fast, and as exact as the device likes.
T native_log(T x) : Natural logarithm, of floats: fast, and as exact as the device likes.
T native_log2(T x) : Logarithm to base 2, of floats: fast, and as exact as the device likes.
T native_log10(T x) : Logarithm to base 10, of floats: fast, and as exact as the device likes.
T native_powr(T x, T y) : x ≥ 0 to the power y, of floats: fast, and as exact as the device likes.
T native_recip(T x) : 1 / x, of floats: fast, and as exact as the device likes.
T native_rsqrt(T x) : 1 / √x, of floats: fast, and as exact as the device likes.
T native_sin(T x) : Sine, of floats: fast, and as exact as the device likes.
T native_sqrt(T x) : Square root, of floats: fast, and as exact as the device likes.
T native_tan(T x) : Tangent, of floats: fast, and as exact as the device likes.

unsigned T abs(T x) : Absolute value of an integer. For floating point use fabs.
unsigned T abs_diff(T x, T y) : |x − y| of integers, without overflow.
T add_sat(T x, T y) : x + y, held at the type's limits instead of wrapping.
T sub_sat(T x, T y) : x − y, held at the type's limits instead of wrapping.
T hadd(T x, T y) : The mean of two integers, rounded down, without overflow.
T rhadd(T x, T y) : The mean of two integers, rounded up, without overflow.
T clz(T x) : How many zero bits stand before the highest one.
T popcount(T x) : How many bits are set.
T mul_hi(T x, T y) : The upper half of the full product.
T mad_hi(T a, T b, T c) : mul_hi(a, b) + c.
T mad_sat(T a, T b, T c) : a·b + c, held at the type's limits instead of wrapping.
T mul24(T x, T y) : A fast product of integers that fit in 24 bits.
T mad24(T a, T b, T c) : A fast a·b + c, where a and b fit in 24 bits.
T rotate(T x, T count) : Shifts left; the bits that leave come back on the right.
wider T upsample(T high, unsigned T low) : Joins two integers into one of twice the width.

T clamp(T x, T low, T high) : x, held between low and high.
T max(T x, T y) : The larger value. Where a NaN may occur, use fmax.
T min(T x, T y) : The smaller value. Where a NaN may occur, use fmin.
T mix(T x, T y, T t) : Blends from x at t = 0 to y at t = 1.
T degrees(T radians) : The angle in degrees.
T radians(T degrees) : The angle in radians.
T step(T edge, T x) : 0 below the edge, otherwise 1.
T smoothstep(T low, T high, T x) : Rises smoothly from 0 at low to 1 at high.
T sign(T x) : −1, 0 or 1; a NaN gives 0.

float dot(floatn a, floatn b) : Dot product, of up to four components.
float3 cross(float3 a, float3 b) : Cross product; of float4 too, whose w becomes 0.
float length(floatn v) : Euclidean length of a vector.
float distance(floatn a, floatn b) : The length of a − b.
floatn normalize(floatn v) : The vector scaled to length 1.
float fast_length(floatn v) : As length, good to about 10 bits.
float fast_distance(floatn a, floatn b) : As distance, good to about 10 bits.
floatn fast_normalize(floatn v) : As normalize, good to about 10 bits.

intn isequal(T x, T y) : x == y. True is 1 for a scalar and −1 in a vector.
intn isnotequal(T x, T y) : x != y. True is 1 for a scalar and −1 in a vector.
intn isgreater(T x, T y) : x > y. True is 1 for a scalar and −1 in a vector.
intn isgreaterequal(T x, T y) : x >= y. True is 1 for a scalar and −1 in a vector.
intn isless(T x, T y) : x < y. True is 1 for a scalar and −1 in a vector.
intn islessequal(T x, T y) : x <= y. True is 1 for a scalar and −1 in a vector.
intn islessgreater(T x, T y) : True if the two differ and neither is NaN.
intn isfinite(T x) : True unless x is infinite or NaN.
intn isinf(T x) : True for an infinity of either sign.
intn isnan(T x) : True for a NaN.
intn isnormal(T x) : True unless x is zero, subnormal, infinite or NaN.
intn isordered(T x, T y) : True if neither is NaN.
intn isunordered(T x, T y) : True if either is NaN.
intn signbit(T x) : True if the sign bit is set, as it is in −0.
int any(intn x) : 1 if the highest bit of some component is set.
int all(intn x) : 1 if the highest bit of every component is set.
T select(T a, T b, intn c) : c ? b : a. In a vector, each component's highest bit decides.
T bitselect(T a, T b, T mask) : Bits of b where the mask has a 1, and of a elsewhere.

$T convert_$T$S$R(T x) : Converts the value. _sat holds it in range; _rt… sets the rounding.
$T as_$T(T x) : The same bits, read as another type of the same size.
Tn shuffle(Tm x, uintn mask) : Picks components of x by the indices in the mask.
Tn shuffle2(Tm x, Tm y, uintn mask) : Picks components of x and then y by the mask's indices.
int vec_step(T type) : How many components a type has room for: 4 for a 3-vector.

T$N vload$N(size_t i, const T *p) : Reads $N values from p + $N·i, aligned only like one.
void vstore$N(T$N values, size_t i, T *p) : Writes $N values to p + $N·i, aligned only like one.
float vload_half(size_t i, const half *p) : Reads p[i] as a float; needs no extension.
float$N vload_half$N(size_t i, const half *p) : Reads $N halves from p + $N·i as floats.
float$N vloada_half$N(size_t i, const half *p) : Reads the i-th aligned half$N as floats.
void vstore_half$R(float value, size_t i, half *p) : Writes p[i]; needs no extension.
void vstore_half$N$R(float$N values, size_t i, half *p) : Writes $N halves to p + $N·i.
void vstorea_half$N$R(float$N values, size_t i, half *p) : Writes the i-th aligned half$N.

T atomic_add(volatile T *p, T value) : Adds in one indivisible step; gives the old value.
T atomic_sub(volatile T *p, T value) : Subtracts in one indivisible step; gives the old value.
T atomic_inc(volatile T *p) : Adds 1 in one indivisible step; gives the old value.
T atomic_dec(volatile T *p) : Subtracts 1 in one indivisible step; gives the old value.
T atomic_xchg(volatile T *p, T value) : Stores in one indivisible step; gives the old value.
T atomic_cmpxchg(volatile T *p, T expected, T value) :
    Stores only if *p is as expected, in one indivisible step; gives the old value.
T atomic_min(volatile T *p, T value) : Keeps the smaller, indivisibly; gives the old value.
T atomic_max(volatile T *p, T value) : Keeps the larger, indivisibly; gives the old value.
T atomic_and(volatile T *p, T value) : *p &= value in one indivisible step; gives the old value.
T atomic_or(volatile T *p, T value) : *p |= value in one indivisible step; gives the old value.
T atomic_xor(volatile T *p, T value) : *p ^= value in one indivisible step; gives the old value.

float4 read_imagef(image, sampler, coordinates) : A pixel of a float or normalised image.
int4 read_imagei(image, sampler, coordinates) : A pixel of a signed integer image.
uint4 read_imageui(image, sampler, coordinates) : A pixel of an unsigned integer image.
void write_imagef(image, coordinates, float4 pixel) : Writes to a float or normalised image.
void write_imagei(image, coordinates, int4 pixel) : Writes to a signed integer image.
void write_imageui(image, coordinates, uint4 pixel) : Writes to an unsigned integer image.
int get_image_width(image) : The width in pixels.
int get_image_height(image) : The height in pixels.
int get_image_depth(image) : The depth of a 3-D image in pixels.
intn get_image_dim(image) : Width and height as an int2; with the depth, as an int4.
size_t get_image_array_size(image) : How many images an image array holds.
int get_image_channel_data_type(image) : How a channel is stored, such as CLK_UNORM_INT8.
int get_image_channel_order(image) : Which channels a pixel has, such as CLK_RGBA.

int printf(constant char *format, ...) : Prints to the Output tab; %v4hlf prints a float4.
)table";
}

} // namespace kernelpad::ui
