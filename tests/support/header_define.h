#pragma once

#include <string>

namespace kernelpad::test {

/// A notebook whose kernel stores the macro V of the header c.h, and is right if that is 2.
inline std::string headerDefineNotebook(const std::string& rest)
{
    return "format = 1\n"
           "arrays.a = { shape = 1 }\n"
           "program.source = '''\n"
           "#include \"c.h\"\n"
           "kernel void k(global float *a) { int w = V; *a = w; }'''\n"
           "steps = [{ kernel = 'k', global = 1 }]\n"
           "checks = [{ array = 'a', equals = 2 }]\n" +
           rest;
}

} // namespace kernelpad::test
