! The mass operator of the interval [0, 1], whose entries have closed forms.
module interval
  use checks
  use qfunctions
  implicit none
  integer, parameter :: num_elem = 3, num_points = 4
  ! The integral of each quadratic shape function, which is Simpson's rule.
  real(8), parameter :: simpson(7) = [1, 4, 2, 4, 2, 4, 1] / 18d0

contains

  subroutine create_space(ceed, p, rstr, basis)
    integer, intent(in) :: ceed, p
    integer, intent(out) :: rstr, basis
    integer :: e, i, err

    call ceedelemrestrictioncreate(ceed, num_elem, p, 1, 1, num_elem * (p - 1) + 1, ceed_mem_host, ceed_copy_values, &
                                   [((e * (p - 1) + i, i = 0, p - 1), e = 0, num_elem - 1)], rstr, err)
    call ceedbasiscreatetensorh1lagrange(ceed, 1, 1, p, num_points, ceed_gauss, basis, err)
  end subroutine

  ! The elements are quadratic. The operator is left with the only references to all but its context.
  subroutine create_mass(ceed, density, op, ctx)
    integer, intent(in) :: ceed
    real(8), intent(in) :: density
    integer, intent(out) :: op, ctx
    integer :: rstr, basis, qf, err

    call ceedqfunctioncreateinterior(ceed, 1, mass, 'qfunctions.h:mass', qf, err)
    call ceedqfunctionaddinput(qf, 'weight', 1, ceed_eval_weight, err)
    call ceedqfunctionaddinput(qf, 'u   ', 1, ceed_eval_interp, err)
    call ceedqfunctionaddoutput(qf, 'v' // char(0) // 'ignored', 1, ceed_eval_interp, err)
    call ceedqfunctioncontextcreate(ceed, ctx, err)
    call ceedqfunctioncontextsetdata(ctx, ceed_mem_host, ceed_copy_values, 2, [0d0, density, 0.5d0 / num_elem], 1_8, err)
    call ceedqfunctionsetcontext(qf, ctx, err)

    call create_space(ceed, 3, rstr, basis)
    call ceedoperatorcreate(ceed, qf, ceed_qfunction_none, ceed_qfunction_none, op, err)
    call ceedoperatorsetfield(op, 'weight', ceed_elemrestriction_none, basis, ceed_vector_none, err)
    call ceedoperatorsetfield(op, 'u', rstr, basis, ceed_vector_active, err)
    call ceedoperatorsetfield(op, 'v', rstr, basis, ceed_vector_active, err)
    call ceedqfunctiondestroy(qf, err)
    call ceedelemrestrictiondestroy(rstr, err)
    call ceedbasisdestroy(basis, err)
  end subroutine
end module
