/* GLib's headers include this. gettext's own would send printf and setlocale to its DLL, which clfx
 * does not import: it calls gettext only through GLib and plugin/base/system/language.h. */
#pragma once
