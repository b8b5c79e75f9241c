! Weighs the annulus 1 < r < 2 on a ring of curved elements. No call's result is checked, because libCEED's default
! error handler ends the program.
!
!   annulus [resource]
module physics
  implicit none
  include 'ceed/fortran.h'

contains

  ! The mass at each point: density * weight * |J|. A QFunction takes its context, the number of points, 16 inputs,
  ! 16 outputs and an error code.
  subroutine weigh(density, q, J, weight, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                   mass, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, err)
    integer, intent(in) :: q
    real(8), intent(in) :: density, J(q, 2, 2), weight(q)
    real(8), intent(out) :: mass(q)
    real(8), dimension(*) :: u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16
    real(8), dimension(*) :: v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16
    integer, intent(out) :: err

    mass = density * weight * (J(:, 1, 1) * J(:, 2, 2) - J(:, 2, 1) * J(:, 1, 2))
    err = 0
  end subroutine
end module

program annulus
  use physics
  implicit none
  integer, parameter :: num_elem = 16, p = 6, q = p + 1, around = num_elem * (p - 1), num_nodes = p * around
  real(8), parameter :: pi = acos(-1d0), density(1) = 2.5d0
  integer(8), parameter :: no_offset = 0

  character(64) :: resource = '/cpu/self'
  integer :: nodes(p, p, 0:num_elem - 1), e, i, k, node, err
  integer :: ceed, x, masses, x_nodes, m_nodes, x_basis, m_basis, ctx, qf, op
  real(8) :: lobatto(p), weights(p), position(0:num_nodes - 1, 2), angle, mass

  if (command_argument_count() > 0) call get_command_argument(1, resource)
  call ceedinit(resource, ceed, err)

  ! Nodes are numbered from zero, with the radius fastest.
  call ceedlobattoquadrature(p, lobatto, weights, err)
  do e = 0, num_elem - 1
    do k = 1, p
      angle = 2 * pi * (e + (lobatto(k) + 1) / 2) / num_elem
      do i = 1, p
        node = p * mod(e * (p - 1) + k - 1, around) + i - 1
        nodes(i, k, e) = node
        position(node, :) = (lobatto(i) + 3) / 2 * [cos(angle), sin(angle)]
      end do
    end do
  end do
  call ceedelemrestrictioncreate(ceed, num_elem, p * p, 2, num_nodes, 2 * num_nodes, ceed_mem_host, ceed_copy_values, &
                                 nodes, x_nodes, err)
  call ceedelemrestrictioncreate(ceed, num_elem, p * p, 1, 1, num_nodes, ceed_mem_host, ceed_copy_values, &
                                 nodes, m_nodes, err)
  call ceedbasiscreatetensorh1lagrange(ceed, 2, 2, p, q, ceed_gauss, x_basis, err)
  call ceedbasiscreatetensorh1lagrange(ceed, 2, 1, p, q, ceed_gauss, m_basis, err)

  ! A CPU calls the subroutine. A GPU compiles its twin in C.
  call ceedqfunctioncreateinterior(ceed, 1, weigh, SOURCE_DIR // '/annulus.h:weigh', qf, err)
  call ceedqfunctionaddinput(qf, 'J', 4, ceed_eval_grad, err)
  call ceedqfunctionaddinput(qf, 'weight', 1, ceed_eval_weight, err)
  call ceedqfunctionaddoutput(qf, 'mass', 1, ceed_eval_interp, err)
  call ceedqfunctioncontextcreate(ceed, ctx, err)
  call ceedqfunctioncontextsetdata(ctx, ceed_mem_host, ceed_copy_values, 1, density, no_offset, err)
  call ceedqfunctionsetcontext(qf, ctx, err)

  call ceedoperatorcreate(ceed, qf, ceed_qfunction_none, ceed_qfunction_none, op, err)
  call ceedoperatorsetfield(op, 'J', x_nodes, x_basis, ceed_vector_active, err)
  call ceedoperatorsetfield(op, 'weight', ceed_elemrestriction_none, x_basis, ceed_vector_none, err)
  call ceedoperatorsetfield(op, 'mass', m_nodes, m_basis, ceed_vector_active, err)

  call ceedvectorcreate(ceed, 2 * num_nodes, x, err)
  call ceedvectorsetarray(x, ceed_mem_host, ceed_copy_values, position, no_offset, err)
  call ceedvectorcreate(ceed, num_nodes, masses, err)
  call ceedoperatorapply(op, x, masses, ceed_request_immediate, err)
  call ceedvectornorm(masses, ceed_norm_1, mass, err)
  print '(a, f14.10)', 'computed mass:', mass, '   exact mass:', 3 * pi * density

  call ceedoperatordestroy(op, err)
  call ceedqfunctiondestroy(qf, err)
  call ceedqfunctioncontextdestroy(ctx, err)
  call ceedbasisdestroy(x_basis, err)
  call ceedbasisdestroy(m_basis, err)
  call ceedelemrestrictiondestroy(x_nodes, err)
  call ceedelemrestrictiondestroy(m_nodes, err)
  call ceedvectordestroy(x, err)
  call ceedvectordestroy(masses, err)
  call ceeddestroy(ceed, err)
end program
