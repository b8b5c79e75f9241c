// int ceedgo_call_from(int (*work)(void *), void *argument, const ceedgo_frame_record *caller)
//
// No unwinder can pass Go's frames, which are on another stack. So during work this function's frame is the record
// that the wrapper left, and a backtrace goes from here straight to the wrapper.
  .text
  .globl ceedgo_call_from
  .hidden ceedgo_call_from
  .type ceedgo_call_from, @function
ceedgo_call_from:
  .cfi_startproc
  .cfi_personality 0x1b, ceedgo_stop_exceptions  // a 32-bit offset
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rdx, %rbp
  .cfi_def_cfa_register %rbp
  mov %rdi, %rax
  mov %rsi, %rdi
  call *%rax
  pop %rbp
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
  .cfi_endproc
  .size ceedgo_call_from, . - ceedgo_call_from

  .section .note.GNU-stack, "", @progbits
