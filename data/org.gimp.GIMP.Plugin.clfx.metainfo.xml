<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.clfx</id>
  <extends>org.gimp.GIMP</extends>
  <name>clfx</name>
  <summary>Fast image filters on OpenCL or the CPU</summary>
  <description>
    <p>
      Blurs, sharpening, edge detection, convolution, colour replacement and depth map refinement,
      at every bit depth. They run from the Filters menu with a live preview, from Script-Fu, and
      over whole folders. A GPU is used where there is one, and none is needed.
    </p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <provides>
    <binary>clfx</binary>
  </provides>
  <translation type="gettext">clfx</translation>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
