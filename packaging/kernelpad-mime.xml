<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kernelpad">
    <comment>Kernelpad notebook</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kernelpad"/>
    <glob pattern="*.kpad"/>
  </mime-type>
  <mime-type type="application/x-kernelpad-lesson">
    <comment>Kernelpad lesson</comment>
    <sub-class-of type="text/plain"/>
    <icon name="kernelpad"/>
    <glob pattern="*.lesson"/>
  </mime-type>
</mime-info>
