! Operators whose QFunction is a Fortran subroutine with a context.
program operators
  use interval
  implicit none
  integer :: ceed, op, ctx, ones, v, err

  ceed = new_ceed()
  call create_mass(ceed, 1d0, op, ctx)
  ones = new_vector(ceed, spread(1d0, 1, 7))
  call ceedvectorcreate(ceed, 7, v, err)
  call ceedoperatorapply(op, ones, v, ceed_request_immediate, err)
  call expect_close('the mass', values_of(v, 7), simpson)

  call test_diagonal()
  call test_assembled_qfunction()
  call test_multigrid()
  call test_context_and_composite()

  call ceedvectordestroy(ones, err)
  call ceedvectordestroy(v, err)
  call ceeddestroy(ceed, err)

contains

  subroutine test_diagonal()
    call ceedoperatorlinearassemblediagonal(op, v, ceed_request_immediate, err)
    call expect_close('the diagonal', values_of(v, 7), [4, 16, 8, 16, 8, 16, 4] / 90d0)
  end subroutine

  subroutine test_assembled_qfunction()
    integer :: assembled, rstr

    call ceedoperatorlinearassembleqfunction(op, assembled, rstr, ceed_request_ordered, err)
    call expect_close('the weights'' sum', [sum(values_of(assembled, num_elem * num_points))], [1d0])
    call ceedvectordestroy(assembled, err)
    call ceedelemrestrictiondestroy(rstr, err)
  end subroutine

  subroutine test_multigrid()
    integer :: multiplicity, rstr, basis, coarse, prolong, restrict, line, w

    multiplicity = new_vector(ceed, spread(1d0, 1, 7))
    call create_space(ceed, 2, rstr, basis)
    call ceedoperatormultigridlevelcreate(op, multiplicity, rstr, basis, coarse, prolong, restrict, err)
    line = new_vector(ceed, [0d0, 2d0, 4d0, 6d0])
    call ceedoperatorapply(prolong, line, v, ceed_request_immediate, err)
    call expect_close('the prolonged line', values_of(v, 7), [0d0, 1d0, 2d0, 3d0, 4d0, 5d0, 6d0])
    call ceedvectorcreate(ceed, 4, w, err)
    call ceedoperatorapply(coarse, line, w, ceed_request_immediate, err)
    call expect_close('the coarse mass', values_of(w, 4), [1, 6, 12, 8] / 9d0)

    call ceedoperatordestroy(coarse, err)
    call ceedoperatordestroy(prolong, err)
    call ceedoperatordestroy(restrict, err)
    call ceedelemrestrictiondestroy(rstr, err)
    call ceedbasisdestroy(basis, err)
    call ceedvectordestroy(multiplicity, err)
    call ceedvectordestroy(line, err)
    call ceedvectordestroy(w, err)
  end subroutine

  subroutine test_context_and_composite()
    real(8), target :: base(1)
    real(8), pointer :: factors(:)
    integer(8) :: offset
    integer :: twice

    call ceedqfunctioncontextgetdata(ctx, ceed_mem_host, base, offset, err)
    factors => at_offset(base, offset, 2)
    factors(1) = 5
    call ceedqfunctioncontextrestoredata(ctx, base, offset, err)
    call ceedqfunctioncontextdestroy(ctx, err)

    call ceedoperatorcreatecomposite(ceed, twice, err)
    call ceedoperatorcompositeaddsub(twice, op, err)
    call ceedoperatorcompositeaddsub(twice, op, err)
    call ceedoperatordestroy(op, err)
    call ceedvectorsetvalue(v, 1d0, err)
    call ceedoperatorapplyadd(twice, ones, v, ceed_request_immediate, err)
    call expect_close('the sum, with the new density', values_of(v, 7), 1 + 10 * simpson)
    call ceedoperatordestroy(twice, err)
  end subroutine
end program
