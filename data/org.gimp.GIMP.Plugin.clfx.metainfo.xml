<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.clfx</id>
  <extends>org.gimp.GIMP</extends>
  <name>clfx</name>
  <summary>Fast image filters on OpenCL or the CPU</summary>
  <description>
    <p>
      Denoising, healing, object selection, blurs, sharpening, colour tools, masks and edges for
      GIMP 2.10 and GIMP 3, at every bit depth. They run from the Filters menu with a live preview,
      from scripts, and over whole folders. In GIMP 3 they stay editable. A GPU is used where there
      is one, and none is needed.
    </p>
  </description>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <provides>
    <binary>clfx</binary>
  </provides>
  <translation type="gettext">clfx</translation>
  <releases>
    <release version="0.3.0" date="2027-01-01"/>
    <release version="0.2.0" date="2026-12-29"/>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
