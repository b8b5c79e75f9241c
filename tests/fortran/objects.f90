! Each kind of argument that the Fortran interface converts: handles, offsets, strides, logicals and requests.
program objects
  use checks
  implicit none
  integer :: ceed, err

  ceed = new_ceed()
  if (command_argument_count() > 1) then
    call view()
  else
    call test_results()
    call test_arrays()
    call test_restrictions()
    call test_bases()
  end if
  call ceeddestroy(ceed, err)
  call expect('a destroyed handle is null', ceed == ceed_null)
  err = 1
  call ceeddestroy(ceed, err)
  call expect('destroying null succeeds', err == 0)
  call ceedvectordestroy(ceed_vector_none, err)
  call expect('destroying a stand-in succeeds', err == 0)

contains

  subroutine view()
    integer :: vec

    vec = new_vector(ceed, [1.5d0, -2d0])
    call ceedvectorsetnumviewtabs(vec, 1, err)
    call ceedvectorview(vec, err)
  end subroutine

  subroutine test_results()
    integer :: deterministic, mem_type

    deterministic = -1
    call ceedgetpreferredmemtype(ceed, mem_type, err)
    call ceedisdeterministic(ceed, deterministic, err)
    call expect('a bool fills the whole integer', deterministic == merge(1, 0, mem_type == ceed_mem_host))
  end subroutine

  subroutine test_arrays()
    real(8), target :: lent(5), base(1)
    real(8), pointer :: values(:)
    real(8) :: norms(3)
    integer(8) :: offset
    integer :: vec

    lent = [9, 9, 3, -4, 12]
    call ceedvectorcreate(ceed, 3, vec, err)
    call ceedvectorsetarray(vec, ceed_mem_host, ceed_use_pointer, lent, 2_8, err)
    call ceedvectornorm(vec, ceed_norm_1, norms(1), err)
    call ceedvectornorm(vec, ceed_norm_2, norms(2), err)
    call ceedvectornorm(vec, ceed_norm_max, norms(3), err)
    call expect_close('norms', norms, [19d0, 13d0, 12d0])

    call ceedvectorgetarray(vec, ceed_mem_host, base, offset, err)
    values => at_offset(base, offset, 3)
    values(1) = 2
    call ceedvectorrestorearray(vec, base, offset, err)
    call expect('a restore clears the offset', offset == 0)

    call ceedvectorreciprocal(vec, err)
    call ceedvectortakearray(vec, ceed_mem_host, lent(5:), offset, err)
    call expect('an offset may be negative', offset == -2)
    call expect_close('the array taken back', lent, [9d0, 9d0, 1 / 2d0, -1 / 4d0, 1 / 12d0])
    call ceedvectordestroy(vec, err)
  end subroutine

  ! What a restriction of one element gives for [1, 2, 3].
  function restricted(rstr) result(values)
    integer, intent(inout) :: rstr
    real(8) :: values(3)
    integer :: u, v, request

    u = new_vector(ceed, [1d0, 2d0, 3d0])
    call ceedvectorcreate(ceed, 3, v, err)
    request = 0
    call ceedelemrestrictionapply(rstr, ceed_notranspose, u, v, request, err)
    call ceedrequestwait(request, err)
    values = values_of(v, 3)
    call ceedvectordestroy(u, err)
    call ceedvectordestroy(v, err)
    call ceedelemrestrictiondestroy(rstr, err)
  end function

  subroutine test_restrictions()
    integer :: rstr

    call ceedelemrestrictioncreateoriented(ceed, 1, 3, 1, 1, 3, ceed_mem_host, ceed_copy_values, [2, 0, 1], &
                                           [logical(1) :: .false., .true., .false.], rstr, err)
    call expect_close('oriented', restricted(rstr), [3d0, -1d0, 2d0])
    call ceedelemrestrictioncreatestrided(ceed, 1, 3, 1, 3, [ceed_strides_backend], rstr, err)
    call expect_close('the backend''s strides', restricted(rstr), [1d0, 2d0, 3d0])
  end subroutine

  subroutine test_bases()
    real(8), parameter :: third(3) = 1 / 3d0
    real(8), target :: base(1)
    integer(8) :: offset
    integer :: basis, u, v

    call ceedbasiscreatetensorh1lagrange(ceed, 1, 1, 2, 3, ceed_gauss_lobatto, basis, err)
    call ceedbasisgetinterp1d(basis, base, offset, err)
    call expect_close('a lent matrix', at_offset(base, offset, 6), [2, 0, 1, 1, 0, 2] / 2d0)
    call ceedvectorcreate(ceed, 3, v, err)
    call ceedbasisapply(basis, 1, ceed_notranspose, ceed_eval_weight, ceed_vector_none, v, err)
    call expect_close('weights', values_of(v, 3), [1, 4, 1] / 3d0)
    call ceedbasisdestroy(basis, err)

    call ceedbasiscreateh1(ceed, ceed_triangle, 1, 3, 1, third, [-1d0, 1d0, 0d0, -1d0, 0d0, 1d0], third, [0.5d0], basis, err)
    u = new_vector(ceed, [1d0, 3d0, 8d0])
    call ceedbasisapply(basis, 1, ceed_notranspose, ceed_eval_grad, u, v, err)
    call expect_close('a triangle''s gradient', values_of(v, 2), [2d0, 7d0])
    call ceedbasisdestroy(basis, err)
    call ceedvectordestroy(u, err)
    call ceedvectordestroy(v, err)
  end subroutine
end program
