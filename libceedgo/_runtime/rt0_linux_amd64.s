#include "go_asm.h"
#include "textflag.h"

// A command or a test starts as any Go program does.
TEXT _rt0_amd64_linux(SB), NOSPLIT, $-8
	JMP _rt0_amd64(SB)

// The library first empties the table that says what Go does with each signal. So Go installs no handler, changes none
// of the host's, and unblocks nothing on any thread.
TEXT _rt0_amd64_linux_lib(SB), NOSPLIT|NOFRAME, $0
	LEAQ runtime·sigtable(SB), AX
	MOVQ $const_sigtableBytes, CX

next:
	MOVB $0, -1(AX)(CX*1)
	DECQ CX
	JNZ  next
	JMP  _rt0_amd64_lib(SB)
