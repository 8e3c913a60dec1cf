! Lateral diffusion, advection and the barotropic operator, in the style of the Parallel Ocean
! Program. Inputs have a ring of ghost cells, which the caller has filled. Units are cm, g and s.

module lateral
   implicit none
   integer, parameter :: i4 = selected_int_kind(6), r8 = selected_real_kind(13)
   real (r8), parameter :: c0 = 0.0_r8, c1 = 1.0_r8, p5 = 0.5_r8

contains

   ! Laplacian diffusion of both tracers. Nothing crosses a coast.
   subroutine hdifft(nx, ny, nz, ah, KMT, AREA, LEN_N, LEN_E, DIST_N, DIST_E, TEMP, SALT, &
                     HDIFF_T, HDIFF_S)
      integer (i4), intent(in) :: nx, ny, nz
      real (r8), intent(in) :: ah
      integer (i4), intent(in) :: KMT(0:nx+1,0:ny+1)
      real (r8), dimension(0:nx+1,0:ny+1), intent(in) :: AREA, LEN_N, LEN_E, DIST_N, DIST_E
      real (r8), dimension(0:nx+1,0:ny+1,nz), intent(in) :: TEMP, SALT
      real (r8), dimension(nx,ny,nz), intent(out) :: HDIFF_T, HDIFF_S
      real (r8), dimension(0:nx+1,0:ny+1) :: WORK
      real (r8), dimension(nx,ny) :: DTN, DTS, DTE, DTW, CC, CN, CS, CE, CW
      integer (i4), dimension(nx,ny) :: KMTC, KMTN, KMTS, KMTE, KMTW
      integer (i4) :: k

      WORK = LEN_N/DIST_N
      DTN = WORK(1:nx,1:ny  )/AREA(1:nx,1:ny)
      DTS = WORK(1:nx,0:ny-1)/AREA(1:nx,1:ny)
      WORK = LEN_E/DIST_E
      DTE = WORK(1:nx  ,1:ny)/AREA(1:nx,1:ny)
      DTW = WORK(0:nx-1,1:ny)/AREA(1:nx,1:ny)

      KMTC = KMT(1:nx  ,1:ny  )
      KMTN = KMT(1:nx  ,2:ny+1)
      KMTS = KMT(1:nx  ,0:ny-1)
      KMTE = KMT(2:nx+1,1:ny  )
      KMTW = KMT(0:nx-1,1:ny  )

      do k = 1, nz
         CN = merge(DTN, c0, k <= KMTN .and. k <= KMTC)
         CS = merge(DTS, c0, k <= KMTS .and. k <= KMTC)
         CE = merge(DTE, c0, k <= KMTE .and. k <= KMTC)
         CW = merge(DTW, c0, k <= KMTW .and. k <= KMTC)
         CC = -(CN + CS + CE + CW)
         call laplacian(TEMP(:,:,k), HDIFF_T(:,:,k))
         call laplacian(SALT(:,:,k), HDIFF_S(:,:,k))
      end do

   contains

      subroutine laplacian(TMIX, HDTK)
         real (r8), intent(in) :: TMIX(0:nx+1,0:ny+1)
         real (r8), intent(out) :: HDTK(nx,ny)

         HDTK = ah*(CC*TMIX(1:nx,1:ny) + CN*TMIX(1:nx,2:ny+1) + CS*TMIX(1:nx,0:ny-1) &
                                       + CE*TMIX(2:nx+1,1:ny) + CW*TMIX(0:nx-1,1:ny))
      end subroutine laplacian

   end subroutine hdifft

   ! Centred advection of both tracers, and the vertical velocity that continuity demands.
   subroutine advt(nx, ny, nz, dz, KMT, AREA, W0, DXU, DYU, U, V, TEMP, SALT, W, ADV_T, ADV_S)
      integer (i4), intent(in) :: nx, ny, nz
      real (r8), intent(in) :: dz(nz)
      integer (i4), intent(in) :: KMT(nx,ny)
      real (r8), dimension(nx,ny), intent(in) :: AREA, W0
      real (r8), dimension(0:nx+1,0:ny+1), intent(in) :: DXU, DYU
      real (r8), dimension(0:nx+1,0:ny+1,nz), intent(in) :: U, V, TEMP, SALT
      real (r8), dimension(nx,ny,nz), intent(out) :: W, ADV_T, ADV_S
      real (r8), dimension(0:nx+1,0:ny+1) :: WORK
      real (r8) :: UTE(0:nx,ny), VTN(nx,0:ny)
      real (r8), dimension(nx,ny) :: AREA_R, FC, WTK, WTKB
      integer (i4) :: k

      AREA_R = c1/AREA
      WTK = W0
      do k = 1, nz
         WORK = U(:,:,k)*DYU
         UTE = p5*(WORK(0:nx,1:ny) + WORK(0:nx,0:ny-1))
         WORK = V(:,:,k)*DXU
         VTN = p5*(WORK(1:nx,0:ny) + WORK(0:nx-1,0:ny))
         FC = VTN(:,1:ny) - VTN(:,0:ny-1) + UTE(1:nx,:) - UTE(0:nx-1,:)

         where (k < KMT)
            WTKB = WTK + dz(k)*FC*AREA_R
         elsewhere
            WTKB = c0
         end where
         W(:,:,k) = WTKB

         call centered(TEMP, ADV_T(:,:,k))
         call centered(SALT, ADV_S(:,:,k))
         WTK = WTKB
      end do

   contains

      subroutine centered(TRCR, LTK)
         real (r8), intent(in) :: TRCR(0:nx+1,0:ny+1,nz)
         real (r8), intent(out) :: LTK(nx,ny)
         real (r8) :: dz2r

         dz2r = p5/dz(k)
         LTK = p5*(FC*TRCR(1:nx,1:ny,k)                                                 &
                   + VTN(:,1:ny)*TRCR(1:nx,2:ny+1,k) - VTN(:,0:ny-1)*TRCR(1:nx,0:ny-1,k) &
                   + UTE(1:nx,:)*TRCR(2:nx+1,1:ny,k) - UTE(0:nx-1,:)*TRCR(0:nx-1,1:ny,k))*AREA_R
         if (k > 1)  LTK = LTK + dz2r*WTK *(TRCR(1:nx,1:ny,k-1) + TRCR(1:nx,1:ny,k))
         if (k < nz) LTK = LTK - dz2r*WTKB*(TRCR(1:nx,1:ny,k) + TRCR(1:nx,1:ny,k+1))
      end subroutine centered

   end subroutine advt

   ! The nine-point operator of the surface-pressure solver.
   subroutine barotropic(nx, ny, BTROP_C, BTROP_N, BTROP_E, BTROP_NE, X, BTROP_Y)
      integer (i4), intent(in) :: nx, ny
      real (r8), dimension(0:nx+1,0:ny+1), intent(in) :: BTROP_C, BTROP_N, BTROP_E, BTROP_NE, X
      real (r8), intent(out) :: BTROP_Y(nx,ny)

      BTROP_Y = BTROP_C (1:nx  ,1:ny  )*X(1:nx  ,1:ny  ) + &
                BTROP_N (1:nx  ,1:ny  )*X(1:nx  ,2:ny+1) + &
                BTROP_N (1:nx  ,0:ny-1)*X(1:nx  ,0:ny-1) + &
                BTROP_E (1:nx  ,1:ny  )*X(2:nx+1,1:ny  ) + &
                BTROP_E (0:nx-1,1:ny  )*X(0:nx-1,1:ny  ) + &
                BTROP_NE(1:nx  ,1:ny  )*X(2:nx+1,2:ny+1) + &
                BTROP_NE(1:nx  ,0:ny-1)*X(2:nx+1,0:ny-1) + &
                BTROP_NE(0:nx-1,1:ny  )*X(0:nx-1,2:ny+1) + &
                BTROP_NE(0:nx-1,0:ny-1)*X(0:nx-1,0:ny-1)
   end subroutine barotropic

end module lateral
