! Holds the examples to the results of POP's own routines, in the folder that it is given.
program pop_results
   use state_mod
   use vmix_kpp, only: buoydiff, ddmix
   use lateral, only: hdifft, advt, barotropic
   use vertical_mix, only: impvmixt
   implicit none
   integer, parameter :: nx = 12, ny = 10, nz = 8
   real(8), dimension(nx,ny,nz) :: a, b, c
   real(8) :: pressure(nz), dz(nz)

   pressure = values('out_pressure')
   dz = values('in_dz')
   call state(nx, ny, nz, pressure, values('in_temp'), values('in_salt'), a, b, c)
   call compare('rho', a); call compare('drho_dt', b); call compare('drho_ds', c)
   call buoydiff(nx, ny, nz, pressure, nint(values('in_kmt')), values('in_temp'), values('in_salt'), a, b)
   call compare('dbloc', a); call compare('dbsfc', b)
   call ddmix(nx, ny, nz, pressure, values('in_temp'), values('in_salt'), values('in_kappa_t'), &
              values('in_kappa_s'), a, b)
   call compare('ddmix_t', a); call compare('ddmix_s', b)
   call hdifft(nx, ny, nz, sum(values('in_ah')), nint(ghosted('in_kmt')), ghosted('in_area'), &
               ghosted('in_len_n'), ghosted('in_len_e'), ghosted('in_dist_n', 1d0), &
               ghosted('in_dist_e', 1d0), ghosted('in_temp'), ghosted('in_salt'), a, b)
   call compare('hdiff_t', a); call compare('hdiff_s', b)
   call advt(nx, ny, nz, dz, nint(values('in_kmt')), values('in_area'), values('in_w0'), &
             ghosted('in_dxu'), ghosted('in_dyu'), ghosted('in_u'), ghosted('in_v'), &
             ghosted('in_temp'), ghosted('in_salt'), a, b, c)
   call compare('w', a); call compare('adv_t', b); call compare('adv_s', c)
   call impvmixt(nx, ny, nz, sum(values('in_tau')), sum(values('in_theta')), dz, &
                 nint(values('in_kmt')), values('in_psurf'), values('in_temp'), values('in_salt'), &
                 values('in_rhs_t'), values('in_rhs_s'), values('in_kappa_t'), values('in_kappa_s'), a, b)
   call compare('vmix_t', a); call compare('vmix_s', b)
   call barotropic(nx, ny, ghosted('out_btrop_c'), ghosted('out_btrop_n'), ghosted('out_btrop_e'), &
                   ghosted('out_btrop_ne'), ghosted('in_x'), a)
   call compare('btrop_y', a(:,:,1:1))

contains

   function values(name)
      character(*), intent(in) :: name
      real(8), allocatable :: values(:)
      character(4096) :: folder
      integer :: file, extents(3)
      call get_command_argument(1, folder)
      open (newunit=file, file=trim(folder)//'/'//name//'.txt', action='read')
      read (file, *) extents
      allocate (values(product(extents)))
      read (file, *) values
      close (file)
   end function

   ! Cyclic from east to west, with land to the north and south.
   function ghosted(name, land) result(field)
      character(*), intent(in) :: name
      real(8), intent(in), optional :: land
      real(8), allocatable :: field(:,:,:)
      allocate (field(0:nx+1, 0:ny+1, size(values(name))/(nx*ny)), source=0d0)
      if (present(land)) field = land
      field(1:nx,1:ny,:) = reshape(values(name), [nx, ny, size(field, 3)])
      field(0,:,:) = field(nx,:,:)
      field(nx+1,:,:) = field(1,:,:)
   end function

   subroutine compare(name, result)
      character(*), intent(in) :: name
      real(8), intent(in) :: result(:,:,:)
      real(8) :: expected(size(result))
      expected = values('out_'//name)
      if (all(abs(pack(result, .true.) - expected) <= 1d-11*maxval(abs(expected)))) return
      error stop name//' differs'
   end subroutine

end program
