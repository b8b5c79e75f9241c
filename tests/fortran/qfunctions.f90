module qfunctions
  implicit none

contains

  ! v = density * Jacobian * weight * u, with the first two in the context.
  subroutine mass(factors, q, weight, u, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                  v, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, err)
    integer :: q, err
    real(8) :: factors(2), weight(q), u(q), v(q)
    real(8), dimension(*) :: u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16
    real(8), dimension(*) :: v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16

    v = product(factors) * weight * u
  end subroutine

  ! Copies the 16 inputs to the 16 outputs, last to first.
  subroutine reverse(ctx, q, u1, u2, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                     v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, err)
    integer :: q, err
    real(8) :: ctx(*)
    real(8), dimension(q) :: u1, u2, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16
    real(8), dimension(q) :: v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16

    v1 = u16; v2 = u15; v3 = u14; v4 = u13; v5 = u12; v6 = u11; v7 = u10; v8 = u9
    v9 = u8; v10 = u7; v11 = u6; v12 = u5; v13 = u4; v14 = u3; v15 = u2; v16 = u1
  end subroutine

  subroutine refuse(ctx, q, u1, u2, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                    v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, err)
    integer :: q, err
    real(8), dimension(*) :: ctx, u1, u2, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16
    real(8), dimension(*) :: v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16

    err = 42
  end subroutine

  ! Applies a QFunction to two lists of 16 handles.
  subroutine apply(qf, q, u, v)
    integer, intent(in) :: qf, q, u(16), v(16)
    integer :: err

    call ceedqfunctionapply(qf, q, u(1), u(2), u(3), u(4), u(5), u(6), u(7), u(8), u(9), u(10), u(11), u(12), &
                            u(13), u(14), u(15), u(16), v(1), v(2), v(3), v(4), v(5), v(6), v(7), v(8), v(9), &
                            v(10), v(11), v(12), v(13), v(14), v(15), v(16), err)
  end subroutine
end module
