# Turns each .cl file given into a C string, with its #include "..." lines expanded once each.

function embed(path,    line, name, status) {
  if (path in seen)
    return
  seen[path] = 1
  while ((status = (getline line < path)) > 0) {
    if (line ~ /^#include "/) {
      split(line, name, "\"")
      embed(name[2])
    } else {
      gsub(/\\/, "&&", line)
      gsub(/["?]/, "\\\\&", line)
      print "  \"" line "\\n\""
    }
  }
  if (status < 0) {
    print "cannot read " path > "/dev/stderr"
    exit 1
  }
  close(path)
}

BEGIN {
  print "#include \"plugin/opencl/build.h\""
  print "const ClfxProgramSource clfx_program_sources[] = {"
  for (i = 1; i < ARGC; i++) {
    program = ARGV[i]
    sub(/^.*\//, "", program)
    sub(/\.cl$/, "", program)
    print "{\"" program "\","
    split("", seen)
    embed(ARGV[i])
    print "},"
  }
  print "{0}};"
}
