// A terminal gets colour, unless NO_COLOR is set; nothing else does.
// DEFINE: %{terminal} = python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])'
// RUN: env TERM=xterm %{terminal} %vulcl %s -o %t.spv < /dev/null | tr '\033' E | FileCheck %s --check-prefix=COLOUR
// RUN: env TERM=xterm NO_COLOR=1 %{terminal} %vulcl %s -o %t.spv < /dev/null | FileCheck %s
// RUN: env TERM=xterm not %vulcl %s -o %t.spv 2>&1 | FileCheck %s
// COLOUR: E[1;31merror: E[0m
// CHECK: colour.cl:[[@LINE+1]]:19: error: use of undeclared
kernel void k() { absent; }
