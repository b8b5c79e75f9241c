! Makes the mistake that the second argument names. CMakeLists.txt has the message for each.
program misuse
  use checks
  use qfunctions
  implicit none
  character(16) :: mistake
  integer :: ceed, vec, copy, qf, basis, first, err

  call get_command_argument(2, mistake)
  ceed = new_ceed()
  vec = new_vector(ceed, [1d0])
  select case (mistake)
  case ('zero')
    call ceedvectorsetvalue(0, 1d0, err)
  case ('unissued')
    call ceedvectorsetvalue(vec + 100, 1d0, err)
  case ('null')
    call ceedvectordestroy(vec, err)
    call ceedvectorsetvalue(vec, 1d0, err)
  case ('stale')
    copy = vec
    call ceedvectordestroy(vec, err)
    vec = new_vector(ceed, [1d0])
    call ceedvectorsetvalue(copy, 1d0, err)
  case ('kind')
    call ceedvectorsetvalue(ceed, 1d0, err)
  case ('stand-in')
    call ceedvectorsetvalue(ceed_vector_active, 1d0, err)
  case ('qfunction')
    call ceedqfunctioncreateinterior(ceed, 1, refuse, 'qfunctions.h:refuse', qf, err)
    call ceedqfunctionaddoutput(qf, 'v', 1, ceed_eval_none, err)
    call apply(qf, 1, spread(ceed_null, 1, 16), [vec, spread(ceed_null, 1, 15)])
  case ('returned')
    basis = ceed_null
    call ceedbasiscreatetensorh1lagrange(ceed, 0, 1, 2, 2, ceed_gauss, basis, first)
    call ceedbasisdestroy(basis, err)
    print '(a, i0, a, i0)', 'code ', first, ', then ', err
  end select
end program
