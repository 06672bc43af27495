/* Lattice Boltzmann flow: nine velocities in two dimensions, with two relaxation times.
 *
 * A periodic array of Taylor-Green vortices drifts with a uniform stream and decays. That is an exact
 * solution of the Navier-Stokes equations, which the result must match. Lengths are in cells, times in steps. */
#include "grid.h"

#define VISCOSITY 0.02
#define SWIRL 0.02 /* the vortices' peak speed at the start */
#define DRIFT_X 0.013
#define DRIFT_Y 0.007
#define WAVELENGTH 61 /* roughly: a whole number of waves must fit */

/* Each moving population is followed by its opposite. */
enum { REST, EAST, WEST, NORTH, SOUTH, NORTHEAST, SOUTHWEST, NORTHWEST, SOUTHEAST, POPULATIONS };

typedef struct {
    double density, u, v;
} Flow;

DEVICE_FUNCTION double wave_number(int cells) { return 2 * PI * (cells / WAVELENGTH + 1) / cells; }

DEVICE_FUNCTION Flow exact_flow(int i, int j, int nx, int ny, double time)
{
    const double kx = wave_number(nx), ky = wave_number(ny), aspect = kx / ky;
    const double x = kx * (i - DRIFT_X * time), y = ky * (j - DRIFT_Y * time);
    const double swirl = SWIRL * exp(-VISCOSITY * (kx * kx + ky * ky) * time);
    const double cx = cos(x), sx = sin(x), cy = cos(y), sy = sin(y);
    const double pressure = -swirl * swirl / 4 * (cx * cx - sx * sx + aspect * aspect * (cy * cy - sy * sy));
    const Flow flow = {1 + 3 * pressure, DRIFT_X - swirl * cx * sy, DRIFT_Y + swirl * aspect * sx * cy};
    return flow;
}

/* The equilibrium of two opposite populations is even + odd and even - odd. `along` is the speed in their direction. */
DEVICE_FUNCTION double even_equilibrium(double weight, Flow f, double along)
{
    return weight * f.density * (1 + 4.5 * along * along - 1.5 * (f.u * f.u + f.v * f.v));
}

DEVICE_FUNCTION double odd_equilibrium(double weight, Flow f, double along) { return 3 * weight * f.density * along; }

DEVICE_FUNCTION void set_pair(double *pair, ptrdiff_t cells, double weight, Flow f, double along)
{
    pair[0] = even_equilibrium(weight, f, along) + odd_equilibrium(weight, f, along);
    pair[cells] = even_equilibrium(weight, f, along) - odd_equilibrium(weight, f, along);
}

static void initialise(Grid g, double *f)
{
    const ptrdiff_t n = g.cells;
    FOR_2D(USING(f))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++) {
            const Flow flow =
                exact_flow(g.block.first[0] + i, g.block.first[1] + j, g.block.whole[0], g.block.whole[1], 0);
            double *cell = f + CELL(g, i, j, 0);
            cell[REST * n] = even_equilibrium(4.0 / 9, flow, 0);
            set_pair(cell + EAST * n, n, 1.0 / 9, flow, flow.u);
            set_pair(cell + NORTH * n, n, 1.0 / 9, flow, flow.v);
            set_pair(cell + NORTHEAST * n, n, 1.0 / 36, flow, flow.u + flow.v);
            set_pair(cell + NORTHWEST * n, n, 1.0 / 36, flow, flow.v - flow.u);
        }
}

/* The even rate sets the viscosity. The odd rate makes the product of the two reduced times 1/12,
 * which cancels the leading error of advection. */
#define EVEN_RATE (1 / (3 * VISCOSITY + 0.5))
#define ODD_RATE (1 / (1 / (36 * VISCOSITY) + 0.5))

DEVICE_FUNCTION void relax_pair(double *pair, ptrdiff_t cells, double forth, double back, double weight, Flow f,
                                double along)
{
    const double even = EVEN_RATE * (0.5 * (forth + back) - even_equilibrium(weight, f, along));
    const double odd = ODD_RATE * (0.5 * (forth - back) - odd_equilibrium(weight, f, along));
    pair[0] = forth - even - odd;
    pair[cells] = back - even + odd;
}

static void stream_and_collide(Grid g, const double *restrict from, double *restrict to)
{
    const int nx = g.nx, ny = g.ny;
    const ptrdiff_t n = g.cells, row = g.row, origin = g.origin;
    FOR_2D(USING(from, to))
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < nx; i++) {
            const ptrdiff_t c = origin + j * row + i;
            const double rest = from[REST * n + c];
            const double e = from[EAST * n + c - 1], w = from[WEST * n + c + 1];
            const double north = from[NORTH * n + c - row], south = from[SOUTH * n + c + row];
            const double ne = from[NORTHEAST * n + c - row - 1], sw = from[SOUTHWEST * n + c + row + 1];
            const double nw = from[NORTHWEST * n + c - row + 1], se = from[SOUTHEAST * n + c + row - 1];
            const double density = rest + (e + w) + (north + south) + (ne + sw) + (nw + se), volume = 1 / density;
            const Flow f = {density, (e - w + (ne - sw) - (nw - se)) * volume,
                            (north - south + (ne - sw) + (nw - se)) * volume};
            to[REST * n + c] = rest - EVEN_RATE * (rest - even_equilibrium(4.0 / 9, f, 0));
            relax_pair(to + EAST * n + c, n, e, w, 1.0 / 9, f, f.u);
            relax_pair(to + NORTH * n + c, n, north, south, 1.0 / 9, f, f.v);
            relax_pair(to + NORTHEAST * n + c, n, ne, sw, 1.0 / 36, f, f.u + f.v);
            relax_pair(to + NORTHWEST * n + c, n, nw, se, 1.0 / 36, f, f.v - f.u);
        }
}

static void report(Grid g, const double *f, int steps)
{
    const ptrdiff_t n = g.cells;
    const double cells = grid_whole_cells(g);
    double mass = 0, momentum = 0, energy = 0, error = 0, signature = 0;
    FOR_2D(USING(f) SUM(mass, momentum, energy, error, signature))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++) {
            const Flow exact =
                exact_flow(g.block.first[0] + i, g.block.first[1] + j, g.block.whole[0], g.block.whole[1], steps);
            const double *cell = f + CELL(g, i, j, 0);
            const double rising = cell[NORTHEAST * n] - cell[SOUTHWEST * n],
                         falling = cell[SOUTHEAST * n] - cell[NORTHWEST * n];
            double density = 0;
            for (int p = 0; p < POPULATIONS; p++)
                density += cell[p * n];
            const double u = (cell[EAST * n] - cell[WEST * n] + rising + falling) / density;
            const double v = (cell[NORTH * n] - cell[SOUTH * n] + rising - falling) / density;
            mass += density - 1;
            momentum += density * (u + v) - (DRIFT_X + DRIFT_Y);
            energy += (u - DRIFT_X) * (u - DRIFT_X) + (v - DRIFT_Y) * (v - DRIFT_Y);
            error += (u - exact.u) * (u - exact.u) + (v - exact.v) * (v - exact.v);
            signature += random_weight(CELL_ID(g, i, j, 0)) * (density - 1 + u + 2 * v);
        }
    energy = open_sum(energy);
    open_figure("energy of the vortices", energy / (cells * SWIRL * SWIRL));
    open_figure("signature", open_sum(signature) / (sqrt(cells) * SWIRL));
    open_check("change of mass", open_sum(mass) / cells, 1e-11);
    open_check("change of momentum", open_sum(momentum) / cells, 1e-11);
    open_check("velocity against the exact flow", sqrt(open_sum(error) / energy), 5e-3);
}

int main(int argc, char **argv)
{
    int arguments[3];
    start(argc, argv, "NX NY STEPS", arguments);
    open_require(arguments[0] >= WAVELENGTH && arguments[1] >= WAVELENGTH, "the box is smaller than one wave");
    const int steps = arguments[2];
    const Grid g = grid_of(open_split(arguments[0], arguments[1], 1, 1, OPEN_PERIODIC_X | OPEN_PERIODIC_Y));
    const Layout layout = {POPULATIONS, g.cells, 1};
    double *f[2] = {zeros_new(POPULATIONS * g.cells), zeros_new(POPULATIONS * g.cells)};
    initialise(g, f[0]);

    open_core_begin();
    for (int step = 0; step < steps; step++) {
        exchange_values(g, f[step % 2], layout, 0);
        stream_and_collide(g, f[step % 2], f[1 - step % 2]);
    }
    open_core_end();

    report(g, f[steps % 2], steps);
    zeros_free(f[0], POPULATIONS * g.cells);
    zeros_free(f[1], POPULATIONS * g.cells);
    open_finish(grid_whole_cells(g) * steps);
    return 0;
}
