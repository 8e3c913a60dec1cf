! Implicit vertical mixing, in the style of the Parallel Ocean Program: a tridiagonal system in each
! column, solved for a whole level at a time. Units are cm, g and s.

module vertical_mix
   implicit none
   integer, parameter :: i4 = selected_int_kind(6), r8 = selected_real_kind(13)
   real (r8), parameter :: c0 = 0.0_r8, p5 = 0.5_r8, grav = 980.6_r8

contains

   subroutine impvmixt(nx, ny, nz, tau, theta, dz, KMT, PSURF, TEMP, SALT, RHS_T, RHS_S, &
                       KAPPA_T, KAPPA_S, VMIX_T, VMIX_S)
      integer (i4), intent(in) :: nx, ny, nz
      real (r8), intent(in) :: tau, theta, dz(nz)
      integer (i4), intent(in) :: KMT(nx,ny)
      real (r8), intent(in) :: PSURF(nx,ny)
      real (r8), dimension(nx,ny,nz), intent(in) :: TEMP, SALT, RHS_T, RHS_S, KAPPA_T, KAPPA_S
      real (r8), dimension(nx,ny,nz), intent(out) :: VMIX_T, VMIX_S
      real (r8) :: hfac_t(nz), afac_t(nz), H1(nx,ny)

      hfac_t = dz/tau
      afac_t(1:nz-1) = theta/(p5*(dz(1:nz-1) + dz(2:nz)))
      afac_t(nz) = theta/(p5*dz(nz))
      H1 = hfac_t(1) + PSURF/(grav*tau)

      call solve(TEMP, RHS_T, KAPPA_T, VMIX_T)
      call solve(SALT, RHS_S, KAPPA_S, VMIX_S)

   contains

      subroutine solve(TOLD, RHS, VDC, TNEW)
         real (r8), dimension(nx,ny,nz), intent(in) :: TOLD, RHS, VDC
         real (r8), dimension(nx,ny,nz), intent(out) :: TNEW
         real (r8), dimension(nx,ny) :: A, B, C, D
         real (r8), dimension(nx,ny,nz) :: E, F
         integer (i4) :: k

         A = afac_t(1)*VDC(:,:,1)
         D = H1 + A
         E(:,:,1) = A/D
         B = H1*E(:,:,1)
         F(:,:,1) = hfac_t(1)*RHS(:,:,1)/D

         do k = 2, nz
            C = A
            A = afac_t(k)*VDC(:,:,k)
            D = merge(hfac_t(k) + B, hfac_t(k) + A + B, k == KMT)
            where (k <= KMT)
               E(:,:,k) = A/D
               B = (hfac_t(k) + B)*E(:,:,k)
               F(:,:,k) = (hfac_t(k)*RHS(:,:,k) + C*F(:,:,k-1))/D
            elsewhere
               F(:,:,k) = c0
            end where
         end do

         do k = nz-1, 1, -1
            where (k < KMT) F(:,:,k) = F(:,:,k) + E(:,:,k)*F(:,:,k+1)
         end do

         TNEW = TOLD + F
      end subroutine solve

   end subroutine impvmixt

end module vertical_mix
