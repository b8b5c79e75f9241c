! Threads make and use objects at once, and enough of them that the arena of handles grows meanwhile.
program threads
  use interval
  implicit none
  integer :: thread

  !$omp parallel do num_threads(4)
  do thread = 1, 4
    call work(real(thread, 8))
  end do

contains

  subroutine work(density)
    real(8), intent(in) :: density
    integer :: ceed, op, ctx, vectors(4000), v, i, err

    ceed = new_ceed()
    call ceedvectorcreate(ceed, 7, v, err)
    do i = 1, size(vectors)
      vectors(i) = new_vector(ceed, spread(real(i, 8), 1, 7))
    end do
    do i = 1, size(vectors)
      if (mod(i, 20) == 1) call create_mass(ceed, density, op, ctx)
      call ceedoperatorapply(op, vectors(i), v, ceed_request_immediate, err)
      call expect_close('a thread''s own mass', values_of(v, 7), density * i * simpson)
      call ceedvectordestroy(vectors(i), err)
      if (mod(i, 20) /= 0) cycle
      call ceedoperatordestroy(op, err)
      call ceedqfunctioncontextdestroy(ctx, err)
    end do
    call ceedvectordestroy(v, err)
    call ceeddestroy(ceed, err)
  end subroutine
end program
