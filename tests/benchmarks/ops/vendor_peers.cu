// vendor-peers CASE LENGTH: CUB and cuBLAS as a peer for bench-primitives, on the same kinds of data
// and by the same clock. It prints the seconds of one run, or nothing if a call failed.
//
//     nvcc -O2 -arch=native vendor_peers.cu -lcublas -o vendor-peers

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <string>

struct Scramble {
    __device__ unsigned operator()(unsigned long long x) const
    {
        for (int round = 0; round < 3; ++round)
            x = (x ^ x >> 29) * 0x9e3779b97f4a7c15ULL + 1;
        return x >> 32;
    }
};

struct Fraction {
    __device__ float operator()(unsigned long long x) const { return Scramble()(x) * 0x1p-32F; }
};

struct IsOdd {
    __device__ bool operator()(unsigned x) const { return x & 1; }
};

int main(int argc, char** argv)
{
    if (argc != 3)
        return 2;
    const std::string name = argv[1];
    const int n = std::stoi(argv[2]);
    const bool isHistogram = name.find("histogram") != std::string::npos;
    const int words = name == "matmul" ? 2 * n * n : isHistogram ? n / 4 : n;

    thrust::device_vector<unsigned> input(words, 0x07070707), output(words), counts(256);
    thrust::device_vector<char> scratch(std::size_t{8} * words);
    unsigned *src = input.data().get(), *dest = output.data().get(), *count = counts.data().get();
    auto* floats = reinterpret_cast<float*>(src);
    if (name == "matmul")
        thrust::tabulate(thrust::device, floats, floats + words, Fraction());
    else if (name != "constant-histogram")
        thrust::tabulate(input.begin(), input.end(), Scramble());

    void* room = scratch.data().get();
    std::size_t size = scratch.size();
    cublasHandle_t blas = nullptr;
    cublasCreate(&blas);
    const float one = 1, zero = 0;
    const std::map<std::string, std::function<int()>> cases{
        {"scan", [&] { return cub::DeviceScan::InclusiveSum(room, size, src, dest, n); }},
        {"select", [&] { return cub::DeviceSelect::If(room, size, src, dest, count, n, IsOdd()); }},
        {"histogram",
         [&] {
             return cub::DeviceHistogram::HistogramEven(
                 room, size, reinterpret_cast<unsigned char*>(src), count, 257, 0, 256, n);
         }},
        {"sort", [&] { return cub::DeviceRadixSort::SortKeys(room, size, src, dest, n); }},
        {"matmul", [&] {
             return cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, floats, n,
                                floats + n * n, n, &zero, reinterpret_cast<float*>(dest), n);
         }}};

    constexpr int runs = 10;
    std::vector<double> times;
    while (times.size() < 9) {
        const auto start = std::chrono::steady_clock::now();
        for (int run = 0; run < runs; ++run)
            if (cases.at(isHistogram ? "histogram" : name)() != 0)
                return 1;
        if (cudaDeviceSynchronize() != cudaSuccess)
            return 1;
        times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    std::printf("%g\n", times[times.size() / 2] / runs);
}
