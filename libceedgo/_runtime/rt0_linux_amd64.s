#include "go_asm.h"
#include "go_tls.h"
#include "textflag.h"

// A command or a test starts as any Go program does.
TEXT _rt0_amd64_linux(SB), NOSPLIT, $-8
	JMP _rt0_amd64(SB)

// The library first clears the flags that say what Go does with each signal. So Go installs no handler, changes none of
// the host's, and unblocks nothing on any thread. It still looks after 32 and 33, which are the C library's own.
TEXT _rt0_amd64_linux_lib(SB), NOSPLIT|NOFRAME, $0
	LEAQ runtime·sigtable(SB), AX
	XORL CX, CX

next:
	LEAL -32(CX), DX
	CMPL DX, $2
	JCS  kept
	MOVL $0, sigTabT_flags(AX)

kept:
	ADDQ $sigTabT__size, AX
	INCL CX
	CMPL CX, $const__NSIG
	JNE  next
	JMP  _rt0_amd64_lib(SB)

// void *ceedgo_swap_goroutine(void *g)
TEXT ceedgo_swap_goroutine(SB), NOSPLIT|NOFRAME, $0
	get_tls(CX)
	MOVQ g(CX), AX
	MOVQ DI, g(CX)
	RET

// bool ceedgo_goroutine_is_in_c(void)
TEXT ceedgo_goroutine_is_in_c(SB), NOSPLIT|NOFRAME, $0
	get_tls(CX)
	MOVQ    g(CX), AX
	MOVQ    g_m(AX), AX
	MOVBLZX m_incgo(AX), AX
	RET
