#include "directives.inc"

! The compressible Euler equations in two dimensions: limited linear reconstruction, HLL fluxes and Heun steps.
!
! A uniform wind carries a periodic array of isentropic vortices, each of its own strength. They should travel
! unchanged, and mass and energy must be conserved. Every step takes its length from the fastest wave on any rank.
module euler
  use layer
  implicit none

  integer, parameter :: density = 1, energy = 4, pressure = 4 ! values 2 and 3 are momenta, or velocities
  integer, parameter :: tile = 128                            ! cells along the square of one vortex
  real(dp), parameter :: tile_width = 14, h = tile_width / tile
  real(dp), parameter :: gas_gamma = 1.4_dp, courant = 0.8_dp, wind_x = 0.9_dp, wind_y = 0.5_dp

  type :: totals_t
    real(dp) :: mass, energy, dip, error
  end type

contains

  ! The density and velocity in cell (i, j) of the whole box, which has that many tiles on a side.
  pure subroutine exact_flow(i, j, tiles, time, rho, u, v)
    integer, value :: i, j, tiles
    real(dp), value :: time
    real(dp), intent(out) :: rho, u, v
    real(dp) :: x, y, swirl
    integer :: column, row
    DEVICE_ROUTINE
    x = (i - 0.5_dp) * h - wind_x * time
    y = (j - 0.5_dp) * h - wind_y * time
    column = floor(x / tile_width)
    row = floor(y / tile_width)
    x = x - (column + 0.5_dp) * tile_width
    y = y - (row + 0.5_dp) * tile_width
    column = modulo(column, tiles)
    row = modulo(row, tiles)
    swirl = (0.4_dp + 0.3_dp * (column + 2 * row + 1) / (3 * tiles)) * exp((1 - x * x - y * y) / 2)
    rho = (1 - (gas_gamma - 1) / (2 * gas_gamma) * swirl**2)**(1 / (gas_gamma - 1))
    u = wind_x - swirl * y
    v = wind_y + swirl * x
  end subroutine

  subroutine initialise(nx, ny, i0, j0, tiles, q)
    integer, value :: nx, ny, i0, j0, tiles
    real(dp), intent(inout) :: q(-1:nx + 2, -1:ny + 2, 4)
    real(dp) :: rho, u, v
    integer :: i, j
    LOOP_2D private(rho, u, v)
    do j = 1, ny
      do i = 1, nx
        call exact_flow(i0 + i, j0 + j, tiles, 0.0_dp, rho, u, v)
        q(i, j, density) = rho
        q(i, j, 2) = rho * u
        q(i, j, 3) = rho * v
        q(i, j, energy) = rho**gas_gamma / (gas_gamma - 1) + rho * (u * u + v * v) / 2
      end do
    end do
  end subroutine

  ! Turns the conserved values q into density, velocities and pressure.
  subroutine find_primitives(nx, ny, q, w)
    integer, value :: nx, ny
    real(dp), intent(in) :: q(-1:nx + 2, -1:ny + 2, 4)
    real(dp), intent(inout) :: w(-1:nx + 2, -1:ny + 2, 4)
    real(dp) :: u, v
    integer :: i, j
    LOOP_2D private(u, v)
    do j = 1, ny
      do i = 1, nx
        u = q(i, j, 2) / q(i, j, density)
        v = q(i, j, 3) / q(i, j, density)
        w(i, j, density) = q(i, j, density)
        w(i, j, 2) = u
        w(i, j, 3) = v
        w(i, j, pressure) = (gas_gamma - 1) * (q(i, j, energy) - q(i, j, density) * (u * u + v * v) / 2)
      end do
    end do
  end subroutine

  real(dp) function stable_step(nx, ny, w)
    integer, value :: nx, ny
    real(dp), intent(in) :: w(-1:nx + 2, -1:ny + 2, 4)
    real(dp) :: fastest
    integer :: i, j
    fastest = 0
    REDUCE_2D reduction(max:fastest)
    do j = 1, ny
      do i = 1, nx
        fastest = max(fastest, abs(w(i, j, 2)) + abs(w(i, j, 3)) + 2 * sqrt(gas_gamma * w(i, j, pressure) / w(i, j, density)))
      end do
    end do
    stable_step = courant * h / open_max(fastest)
  end function

  ! The value of a cell at its face towards the next. This is van Albada's slope, which is smooth,
  ! so that rounding can't tip it from one branch to another.
  pure real(dp) function at_face(behind, here, ahead)
    real(dp), value :: behind, here, ahead
    real(dp), parameter :: flat = 1e-3_dp
    DEVICE_ROUTINE
    at_face = here + ((here - behind) * (ahead - here) + flat) * (ahead - behind) / &
                     (2 * ((here - behind)**2 + (ahead - here)**2) + 4 * flat)
  end function

  ! The flux through the lower face of each cell along x, where (di, dj) is (1, 0), or along y.
  subroutine find_fluxes(nx, ny, di, dj, w, flux)
    integer, value :: nx, ny, di, dj
    real(dp), intent(in) :: w(-1:nx + 2, -1:ny + 2, 4)
    real(dp), intent(inout) :: flux(-1:nx + 2, -1:ny + 2, 4)
    real(dp) :: l(4), r(4)
    integer :: i, j, k, across, along
    across = 2 + dj
    along = 3 - dj
    LOOP_2D private(l, r, k)
    do j = 1, ny + dj
      do i = 1, nx + di
        do k = 1, 4
          l(k) = at_face(w(i - 2 * di, j - 2 * dj, k), w(i - di, j - dj, k), w(i, j, k))
          r(k) = at_face(w(i + di, j + dj, k), w(i, j, k), w(i - di, j - dj, k))
        end do
        call hll(l(density), l(across), l(along), l(pressure), r(density), r(across), r(along), r(pressure), &
                 flux(i, j, density), flux(i, j, across), flux(i, j, along), flux(i, j, energy))
      end do
    end do
  end subroutine

  ! Here u is the velocity across the face and v along it; l and r are its sides.
  pure subroutine hll(rho_l, u_l, v_l, p_l, rho_r, u_r, v_r, p_r, mass_flux, u_flux, v_flux, energy_flux)
    real(dp), value :: rho_l, u_l, v_l, p_l, rho_r, u_r, v_r, p_r
    real(dp), intent(out) :: mass_flux, u_flux, v_flux, energy_flux
    real(dp) :: sound, slow, fast, share_l, share_r, carry_l, carry_r
    DEVICE_ROUTINE
    sound = sqrt(gas_gamma * max(p_l / rho_l, p_r / rho_r))
    slow = min(0.0_dp, min(u_l, u_r) - sound)
    fast = max(0.0_dp, max(u_l, u_r) + sound)
    share_l = fast / (fast - slow)
    share_r = 1 - share_l
    carry_l = share_l * (u_l - slow)
    carry_r = share_r * (u_r - fast)
    mass_flux = carry_l * rho_l + carry_r * rho_r
    u_flux = carry_l * rho_l * u_l + carry_r * rho_r * u_r + share_l * p_l + share_r * p_r
    v_flux = carry_l * rho_l * v_l + carry_r * rho_r * v_r
    energy_flux = carry_l * (p_l / (gas_gamma - 1) + rho_l * (u_l**2 + v_l**2) / 2) + share_l * p_l * u_l + &
                  carry_r * (p_r / (gas_gamma - 1) + rho_r * (u_r**2 + v_r**2) / 2) + share_r * p_r * u_r
  end subroutine

  ! Takes an Euler step from q, and mixes that share of the result into blend.
  subroutine apply_fluxes(nx, ny, dt, q, flux_x, flux_y, share, blend)
    integer, value :: nx, ny
    real(dp), value :: dt, share
    real(dp), intent(in), dimension(-1:nx + 2, -1:ny + 2, 4) :: q, flux_x, flux_y
    real(dp), intent(inout) :: blend(-1:nx + 2, -1:ny + 2, 4)
    integer :: i, j, k
    LOOP_3D
    do j = 1, ny
      do k = 1, 4
        do i = 1, nx
          blend(i, j, k) = (1 - share) * blend(i, j, k) + share * (q(i, j, k) - dt / h * &
                           ((flux_x(i + 1, j, k) - flux_x(i, j, k)) + (flux_y(i, j + 1, k) - flux_y(i, j, k))))
        end do
      end do
    end do
  end subroutine

  ! Sums over all ranks. Mass and energy are taken from those of the wind, which keeps rounding small.
  type(totals_t) function measure(nx, ny, i0, j0, tiles, time, q)
    integer, value :: nx, ny, i0, j0, tiles
    real(dp), value :: time
    real(dp), intent(in) :: q(-1:nx + 2, -1:ny + 2, 4)
    real(dp) :: rho, u, v, mass, e, dip, error
    integer :: i, j
    mass = 0; e = 0; dip = 0; error = 0
    REDUCE_2D private(rho,u,v) reduction(+:mass,e,dip,error)
    do j = 1, ny
      do i = 1, nx
        call exact_flow(i0 + i, j0 + j, tiles, time, rho, u, v)
        mass = mass + (q(i, j, density) - 1)
        e = e + (q(i, j, energy) - (1 / (gas_gamma - 1) + (wind_x**2 + wind_y**2) / 2))
        dip = dip + (1 - rho)**2
        error = error + (q(i, j, density) - rho)**2
      end do
    end do
    measure%mass = open_sum(mass)
    measure%energy = open_sum(e)
    measure%dip = open_sum(dip)
    measure%error = open_sum(error)
  end function
end module

program hydro
  use euler
  implicit none
  real(dp), allocatable, save :: q(:), trial(:), w(:), flux_x(:), flux_y(:)
  type(grid_t) :: g
  type(totals_t) :: before, after
  integer :: arguments(2), tiles, steps, step, nx, ny, i0, j0
  real(dp) :: time, dt, cells

  call start('TILES STEPS', arguments)
  tiles = arguments(1)
  steps = arguments(2)
  call require(tiles <= 10000, 'there may be at most 10000 tiles on a side')
  g = grid_of(tile * tiles, tile * tiles, 1, 2, open_periodic_x + open_periodic_y)
  nx = g%part%n(1); ny = g%part%n(2); i0 = g%part%first(1); j0 = g%part%first(2)
  cells = real(tile * tiles, dp)**2
  call field_new(g, 4, q)
  call field_new(g, 4, trial)
  call field_new(g, 4, w)
  call field_new(g, 4, flux_x)
  call field_new(g, 4, flux_y)
  call initialise(nx, ny, i0, j0, tiles, q)
  time = 0
  before = measure(nx, ny, i0, j0, tiles, time, q)

  call open_core_begin()
  do step = 1, steps
    call find_all_fluxes(q)
    dt = stable_step(nx, ny, w)
    call apply_fluxes(nx, ny, dt, q, flux_x, flux_y, 1.0_dp, trial)
    call find_all_fluxes(trial)
    call apply_fluxes(nx, ny, dt, trial, flux_x, flux_y, 0.5_dp, q)
    time = time + dt
  end do
  call open_core_end()

  after = measure(nx, ny, i0, j0, tiles, time, q)
  call figure('time reached', time)
  call figure('signature', signature(g, q, 4))
  call check('change of mass', (after%mass - before%mass) / cells, 1e-11_dp)
  call check('change of energy', (after%energy - before%energy) / cells, 1e-11_dp)
  call check('density against the exact vortices', sqrt(after%error / after%dip), 0.01_dp)
  call field_free(q)
  call field_free(trial)
  call field_free(w)
  call field_free(flux_x)
  call field_free(flux_y)
  call open_finish(cells * steps)

contains

  subroutine find_all_fluxes(state)
    real(dp), intent(in) :: state(*)
    call find_primitives(nx, ny, state, w)
    call exchange(g, w, [1.0_dp, 1.0_dp, 1.0_dp, 1.0_dp])
    call find_fluxes(nx, ny, 1, 0, w, flux_x)
    call find_fluxes(nx, ny, 0, 1, w, flux_y)
  end subroutine
end program
