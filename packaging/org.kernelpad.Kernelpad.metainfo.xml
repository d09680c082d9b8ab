<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.kernelpad.Kernelpad</id>
  <name>Kernelpad</name>
  <summary>Notebook for learning and trying out OpenCL</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Pick a device, load arrays, write a kernel and run it. You see at once whether it is right,
      how fast it is and why, with no host code.
    </p>
    <ul>
      <li>Finds data races and bad accesses, and shows what each work-item read and wrote</li>
      <li>Times, compares and tunes kernels, and benchmarks a device in seconds</li>
      <li>Teaches OpenCL in a course with graded lessons</li>
      <li>Exports a notebook as a C++ or Python program</li>
    </ul>
  </description>
  <launchable type="desktop-id">kernelpad.desktop</launchable>
  <provides>
    <binary>kernelpad</binary>
    <binary>kernelpad-cli</binary>
    <mediatype>application/x-kernelpad</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
