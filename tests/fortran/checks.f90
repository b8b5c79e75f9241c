! Assertions, and short ways to fill and read a vector. The default error handler fails a test on any error.
module checks
  use constants
  implicit none
  integer(8), parameter :: no_offset = 0

contains

  subroutine expect(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds

    if (holds) return
    print '(2a)', 'failed: ', what
    error stop
  end subroutine

  subroutine expect_close(what, got, want)
    character(*), intent(in) :: what
    real(8), intent(in) :: got(:), want(:)

    if (all(abs(got - want) <= 1d-12 * maxval(abs(want)))) return
    print *, 'got', got, 'want', want
    call expect(what, .false.)
  end subroutine

  ! The resource is the first argument, padded with blanks.
  integer function new_ceed() result(ceed)
    character(64) :: resource
    integer :: err

    call get_command_argument(1, resource)
    call ceedinit(resource, ceed, err)
  end function

  integer function new_vector(ceed, values) result(vec)
    integer, intent(in) :: ceed
    real(8), intent(in) :: values(:)
    integer :: err

    call ceedvectorcreate(ceed, size(values), vec, err)
    call ceedvectorsetarray(vec, ceed_mem_host, ceed_copy_values, values, no_offset, err)
  end function

  ! The n values at an offset from base. Indexing base out of its bounds would do, but optimisers may assume otherwise.
  function at_offset(base, offset, n) result(values)
    use, intrinsic :: iso_c_binding
    real(8), intent(in), target :: base(*)
    integer(8), intent(in) :: offset
    integer, intent(in) :: n
    real(8), pointer :: values(:)

    call c_f_pointer(transfer(transfer(c_loc(base), offset) + 8 * offset, c_null_ptr), values, [n])
  end function

  function values_of(vec, n) result(values)
    integer, intent(in) :: vec, n
    real(8) :: values(n)
    real(8), target :: base(1)
    real(8), pointer :: lent(:)
    integer(8) :: offset
    integer :: err

    call ceedvectorgetarrayread(vec, ceed_mem_host, base, offset, err)
    lent => at_offset(base, offset, n)
    values = lent
    call ceedvectorrestorearrayread(vec, base, offset, err)
  end function
end module
