! Density, buoyancy differences and double diffusion, in the style of the Parallel Ocean Program:
! a loop over levels around whole-array statements on 2-D work arrays. Units are cm, g and s.

module kinds_mod
   implicit none
   integer, parameter :: i4 = selected_int_kind(6), r8 = selected_real_kind(13)
end module kinds_mod

module constants
   use kinds_mod
   implicit none
   real (r8), parameter :: c0 = 0.0_r8, c1 = 1.0_r8, c2 = 2.0_r8, c3 = 3.0_r8, c4 = 4.0_r8, &
                           c1000 = 1000.0_r8, c1p5 = 1.5_r8, p5 = 0.5_r8, p001 = 0.001_r8
   real (r8), parameter :: grav = 980.6_r8
end module constants

module state_mod
   use kinds_mod
   use constants
   implicit none
   private
   public :: state, density, derivatives

   real (r8), parameter :: tmin = -2.0_r8, tmax = 999.0_r8, smin = c0, smax = 0.999_r8

   ! McDougall, Jackett, Wright and Feistel (2003). A name gives the powers of p, s and t; `sq` is
   ! the power 1.5.
   real (r8), parameter ::                                                        &
      np0s0t0 =  9.99843699e+2_r8*p001,  np0s0t1 =  7.35212840e+0_r8*p001,        &
      np0s0t2 = -5.45928211e-2_r8*p001,  np0s0t3 =  3.98476704e-4_r8*p001,        &
      np0s1t0 =  2.96938239e+0_r8*p001,  np0s1t1 = -7.23268813e-3_r8*p001,        &
      np0s2t0 =  2.12382341e-3_r8*p001,  np1s0t0 =  1.04004591e-2_r8*p001,        &
      np1s0t2 =  1.03970529e-7_r8*p001,  np1s1t0 =  5.18761880e-6_r8*p001,        &
      np2s0t0 = -3.24041825e-8_r8*p001,  np2s0t2 = -1.23869360e-11_r8*p001
   real (r8), parameter ::                                                        &
      dp0s0t0 =  1.0_r8,                 dp0s0t1 =  7.28606739e-3_r8,             &
      dp0s0t2 = -4.60835542e-5_r8,       dp0s0t3 =  3.68390573e-7_r8,             &
      dp0s0t4 =  1.80809186e-10_r8,      dp0s1t0 =  2.14691708e-3_r8,             &
      dp0s1t1 = -9.27062484e-6_r8,       dp0s1t3 = -1.78343643e-10_r8,            &
      dp0sqt0 =  4.76534122e-6_r8,       dp0sqt2 =  1.63410736e-9_r8,             &
      dp1s0t0 =  5.30848875e-6_r8,       dp2s0t3 = -3.03175128e-16_r8,            &
      dp3s0t1 = -1.27934137e-17_r8

contains

   ! Density and its derivatives at every level's own pressure.
   subroutine state(nx, ny, nz, pressure, TEMP, SALT, RHO, DRHO_DT, DRHO_DS)
      integer (i4), intent(in) :: nx, ny, nz
      real (r8), intent(in) :: pressure(nz)
      real (r8), dimension(nx,ny,nz), intent(in) :: TEMP, SALT
      real (r8), dimension(nx,ny,nz), intent(out) :: RHO, DRHO_DT, DRHO_DS
      !$portmark pressure = 0, 5500
      !$portmark temp = -3, 30
      !$portmark salt = 0.030, 0.038
      integer (i4) :: k

      do k = 1, nz
         call derivatives(nx, ny, pressure(k), TEMP(:,:,k), SALT(:,:,k), &
                          RHO(:,:,k), DRHO_DT(:,:,k), DRHO_DS(:,:,k))
      end do
   end subroutine state

   ! The clamped tracers of one level, and density's numerator and inverse denominator.
   subroutine polynomials(nx, ny, p, TEMPK, SALTK, TQ, SQ, SQR, WORK1, DENOMK)
      integer (i4), intent(in) :: nx, ny
      real (r8), intent(in) :: p
      real (r8), dimension(nx,ny), intent(in) :: TEMPK, SALTK
      real (r8), dimension(nx,ny), intent(out) :: TQ, SQ, SQR, WORK1, DENOMK
      real (r8), dimension(nx,ny) :: WORK2
      real (r8) :: ns0t0, ns0t2, ns1t0, ds0t0, ds0t1, ds0t3

      TQ = min(TEMPK, tmax)
      TQ = max(TQ, tmin)
      SQ = min(SALTK, smax)
      SQ = max(SQ, smin)
      SQ = c1000*SQ
      SQR = sqrt(SQ)

      ns0t0 = np0s0t0 + p*(np1s0t0 + p*np2s0t0)
      ns0t2 = np0s0t2 + p*(np1s0t2 + p*np2s0t2)
      ns1t0 = np0s1t0 + p*np1s1t0
      WORK1 = ns0t0 + TQ*(np0s0t1 + TQ*(ns0t2 + np0s0t3*TQ)) &
                    + SQ*(ns1t0 + np0s1t1*TQ + np0s2t0*SQ)

      ds0t0 = dp0s0t0 + p*dp1s0t0
      ds0t1 = dp0s0t1 + p**3*dp3s0t1
      ds0t3 = dp0s0t3 + p**2*dp2s0t3
      WORK2 = ds0t0 + TQ*(ds0t1 + TQ*(dp0s0t2 + TQ*(ds0t3 + dp0s0t4*TQ)))  &
                    + SQ*(dp0s1t0 + TQ*(dp0s1t1 + TQ*TQ*dp0s1t3)           &
                                  + SQR*(dp0sqt0 + TQ*TQ*dp0sqt2))
      DENOMK = c1/WORK2
   end subroutine polynomials

   subroutine density(nx, ny, p, TEMPK, SALTK, RHOK)
      integer (i4), intent(in) :: nx, ny
      real (r8), intent(in) :: p
      real (r8), dimension(nx,ny), intent(in) :: TEMPK, SALTK
      real (r8), dimension(nx,ny), intent(out) :: RHOK
      real (r8), dimension(nx,ny) :: TQ, SQ, SQR, WORK1, DENOMK

      call polynomials(nx, ny, p, TEMPK, SALTK, TQ, SQ, SQR, WORK1, DENOMK)
      RHOK = WORK1*DENOMK
   end subroutine density

   subroutine derivatives(nx, ny, p, TEMPK, SALTK, RHOK, DRHODT, DRHODS)
      integer (i4), intent(in) :: nx, ny
      real (r8), intent(in) :: p
      real (r8), dimension(nx,ny), intent(in) :: TEMPK, SALTK
      real (r8), dimension(nx,ny), intent(out) :: RHOK, DRHODT, DRHODS
      real (r8), dimension(nx,ny) :: TQ, SQ, SQR, WORK1, WORK3, WORK4, DENOMK
      real (r8) :: ns0t2, ns1t0, ds0t1, ds0t3

      call polynomials(nx, ny, p, TEMPK, SALTK, TQ, SQ, SQR, WORK1, DENOMK)
      RHOK = WORK1*DENOMK

      ns0t2 = np0s0t2 + p*(np1s0t2 + p*np2s0t2)
      ns1t0 = np0s1t0 + p*np1s1t0
      ds0t1 = dp0s0t1 + p**3*dp3s0t1
      ds0t3 = dp0s0t3 + p**2*dp2s0t3

      WORK3 = np0s0t1 + TQ*(c2*ns0t2 + c3*np0s0t3*TQ) + np0s1t1*SQ
      WORK4 = ds0t1 + SQ*dp0s1t1 + TQ*(c2*(dp0s0t2 + SQ*SQR*dp0sqt2)  &
                    + TQ*(c3*(ds0t3 + SQ*dp0s1t3) + TQ*c4*dp0s0t4))
      DRHODT = (WORK3 - WORK1*DENOMK*WORK4)*DENOMK

      WORK3 = ns1t0 + np0s1t1*TQ + c2*np0s2t0*SQ
      WORK4 = dp0s1t0 + TQ*(dp0s1t1 + TQ*TQ*dp0s1t3) + c1p5*SQR*(dp0sqt0 + TQ*TQ*dp0sqt2)
      DRHODS = (WORK3 - WORK1*DENOMK*WORK4)*DENOMK*c1000
   end subroutine derivatives

end module state_mod

module vmix_kpp
   use kinds_mod
   use constants
   use state_mod, only: density, derivatives
   implicit none

   real (r8), parameter :: Rrho0 = 2.55_r8    ! the largest density ratio of salt fingering
   real (r8), parameter :: dsfmax = 1.0_r8    ! the largest diffusivity of salt fingering

contains

   ! Buoyancy against the layer above and against the surface.
   subroutine buoydiff(nx, ny, nz, pressure, KMT, TEMP, SALT, DBLOC, DBSFC)
      integer (i4), intent(in) :: nx, ny, nz
      real (r8), intent(in) :: pressure(nz)
      integer (i4), intent(in) :: KMT(nx,ny)
      real (r8), dimension(nx,ny,nz), intent(in) :: TEMP, SALT
      real (r8), dimension(nx,ny,nz), intent(out) :: DBLOC, DBSFC
      !$portmark pressure = 0, 5500
      !$portmark temp = -3, 30
      !$portmark salt = 0.030, 0.038
      real (r8), dimension(nx,ny) :: RHO1, RHOKM, RHOK
      integer (i4) :: k

      DBSFC(:,:,1) = c0
      do k = 2, nz
         call density(nx, ny, pressure(k), TEMP(:,:,1), SALT(:,:,1), RHO1)
         call density(nx, ny, pressure(k), TEMP(:,:,k-1), SALT(:,:,k-1), RHOKM)
         call density(nx, ny, pressure(k), TEMP(:,:,k), SALT(:,:,k), RHOK)

         where (RHOK /= c0)
            DBSFC(:,:,k)   = grav*(c1 - RHO1/RHOK)
            DBLOC(:,:,k-1) = grav*(c1 - RHOKM/RHOK)
         elsewhere
            DBSFC(:,:,k)   = c0
            DBLOC(:,:,k-1) = c0
         end where
         where (k-1 >= KMT) DBLOC(:,:,k-1) = c0
      end do
      DBLOC(:,:,nz) = c0
   end subroutine buoydiff

   ! The diffusivities with salt fingering and diffusive convection added.
   subroutine ddmix(nx, ny, nz, pressure, TEMP, SALT, KAPPA_T, KAPPA_S, DDMIX_T, DDMIX_S)
      integer (i4), intent(in) :: nx, ny, nz
      real (r8), intent(in) :: pressure(nz)
      real (r8), dimension(nx,ny,nz), intent(in) :: TEMP, SALT, KAPPA_T, KAPPA_S
      real (r8), dimension(nx,ny,nz), intent(out) :: DDMIX_T, DDMIX_S
      !$portmark pressure = 0, 5500
      !$portmark temp = -3, 30
      !$portmark salt = 0.030, 0.038
      !$portmark kappa_t = 0.1, 10
      !$portmark kappa_s = 0.1, 10
      real (r8), dimension(nx,ny) :: ALPHADT, BETADS, RRHO, DIFFDD, PRANDTL
      real (r8), dimension(nx,ny,2) :: TALPHA, SBETA
      integer (i4) :: k, kup, knxt

      kup = 1
      knxt = 2
      call derivatives(nx, ny, pressure(1), TEMP(:,:,1), SALT(:,:,1), &
                       RRHO, TALPHA(:,:,kup), SBETA(:,:,kup))
      do k = 1, nz
         if (k < nz) then
            call derivatives(nx, ny, pressure(k+1), TEMP(:,:,k+1), SALT(:,:,k+1), &
                             RRHO, TALPHA(:,:,knxt), SBETA(:,:,knxt))
            ALPHADT = -p5*(TALPHA(:,:,kup) + TALPHA(:,:,knxt))*(TEMP(:,:,k) - TEMP(:,:,k+1))
            BETADS  =  p5*( SBETA(:,:,kup) +  SBETA(:,:,knxt))*(SALT(:,:,k) - SALT(:,:,k+1))
            kup = knxt
            knxt = 3 - kup
         else
            ALPHADT = c0
            BETADS  = c0
         end if

         DDMIX_T(:,:,k) = KAPPA_T(:,:,k)
         DDMIX_S(:,:,k) = KAPPA_S(:,:,k)

         where (ALPHADT > BETADS .and. BETADS > c0)
            RRHO = min(ALPHADT/BETADS, Rrho0)
            DIFFDD = dsfmax*(c1 - (RRHO - c1)/(Rrho0 - c1))**3
            DDMIX_T(:,:,k) = DDMIX_T(:,:,k) + 0.7_r8*DIFFDD
            DDMIX_S(:,:,k) = DDMIX_S(:,:,k) + DIFFDD
         end where

         where (ALPHADT < c0 .and. BETADS < c0 .and. ALPHADT > BETADS)
            RRHO = ALPHADT/BETADS
            DIFFDD = 1.5e-2_r8*0.909_r8*exp(4.6_r8*exp(-0.54_r8*(c1/RRHO - c1)))
            PRANDTL = 0.15_r8*RRHO
         elsewhere
            RRHO = c0
            DIFFDD = c0
            PRANDTL = c0
         end where
         where (RRHO > p5) PRANDTL = (1.85_r8 - 0.85_r8/RRHO)*RRHO

         DDMIX_T(:,:,k) = DDMIX_T(:,:,k) + DIFFDD
         DDMIX_S(:,:,k) = DDMIX_S(:,:,k) + PRANDTL*DIFFDD
      end do
   end subroutine ddmix

end module vmix_kpp
