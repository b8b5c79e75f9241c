! The constants of libCEED's Fortran interface, for fixed or free form.
!
! Each C function is a subroutine of the same name. An object is an
! integer, and the last argument is the error code.

! Where an array is, and who owns it
      integer, parameter :: ceed_mem_host = 0
      integer, parameter :: ceed_mem_device = 1
      integer, parameter :: ceed_copy_values = 0
      integer, parameter :: ceed_use_pointer = 1
      integer, parameter :: ceed_own_pointer = 2

      integer, parameter :: ceed_scalar_fp32 = 0
      integer, parameter :: ceed_scalar_fp64 = 1

      integer, parameter :: ceed_norm_1 = 0
      integer, parameter :: ceed_norm_2 = 1
      integer, parameter :: ceed_norm_max = 2

      integer, parameter :: ceed_notranspose = 0
      integer, parameter :: ceed_transpose = 1

      integer, parameter :: ceed_eval_none = 0
      integer, parameter :: ceed_eval_interp = 1
      integer, parameter :: ceed_eval_grad = 2
      integer, parameter :: ceed_eval_div = 4
      integer, parameter :: ceed_eval_curl = 8
      integer, parameter :: ceed_eval_weight = 16

      integer, parameter :: ceed_gauss = 0
      integer, parameter :: ceed_gauss_lobatto = 1

! The upper 16 bits of a topology are its dimension.
      integer, parameter :: ceed_line = 1 * 2**16
      integer, parameter :: ceed_triangle = 2 * 2**16 + 1
      integer, parameter :: ceed_quad = 2 * 2**16 + 2
      integer, parameter :: ceed_tet = 3 * 2**16 + 3
      integer, parameter :: ceed_pyramid = 3 * 2**16 + 4
      integer, parameter :: ceed_prism = 3 * 2**16 + 5
      integer, parameter :: ceed_hex = 3 * 2**16 + 6
! This is how libCEED spells it.
      integer, parameter :: ceed_pryamid = ceed_pyramid

! Stand-ins for objects. A destroyed handle becomes ceed_null.
      integer, parameter :: ceed_request_immediate = -1
      integer, parameter :: ceed_request_ordered = -2
      integer, parameter :: ceed_null = -3
      integer, parameter :: ceed_strides_backend = -4
      integer, parameter :: ceed_vector_active = -5
      integer, parameter :: ceed_vector_none = -6
      integer, parameter :: ceed_elemrestriction_none = -7
      integer, parameter :: ceed_basis_none = -8
      integer, parameter :: ceed_qfunction_none = -9
