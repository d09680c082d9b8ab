// print-advice RELEASE FOLDER: the advice for a Debian machine that has each maker's GPU and no
// driver, for check-advice. Each line is a title, a text and a command, with tabs between them.

#include "support/example_devices.h"

#include <kernelpad/model/devices/device_advice.h>

#include <iostream>

int main(int argc, char** argv)
{
    if (argc != 3) {
        std::cerr << "print-advice takes a release of Debian, and an empty folder to work in.\n";
        return 2;
    }
    for (const char* vendor : {"0x10de", "0x1002", "0x8086"})
        kernelpad::test::addPciDevice(argv[2], vendor, "0x030000");
    for (const auto& advice : kernelpad::driverAdvice({}, argv[2], std::stoi(argv[1])))
        std::cout << advice.title << '\t' << advice.text << '\t' << advice.command << '\n';
}
