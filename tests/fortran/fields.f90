! Each of a QFunction's 32 arrays reaches the right argument.
program fields
  use checks
  use qfunctions
  implicit none
  integer, parameter :: q = 3
  integer :: ceed, qf, u(16), v(16), k, err

  ceed = new_ceed()
  call ceedqfunctioncreateinterior(ceed, 1, reverse, 'qfunctions.h:reverse', qf, err)
  do k = 1, 16
    call ceedqfunctionaddinput(qf, repeat('u', k), 1, ceed_eval_none, err)
    call ceedqfunctionaddoutput(qf, repeat('v', k), 1, ceed_eval_none, err)
    u(k) = new_vector(ceed, k + [0.1d0, 0.2d0, 0.3d0])
    call ceedvectorcreate(ceed, q, v(k), err)
  end do
  call apply(qf, q, u, v)
  do k = 1, 16
    call expect_close('an output', values_of(v(k), q), 17 - k + [0.1d0, 0.2d0, 0.3d0])
    call ceedvectordestroy(u(k), err)
    call ceedvectordestroy(v(k), err)
  end do
  call ceedqfunctiondestroy(qf, err)
  call ceeddestroy(ceed, err)
end program
