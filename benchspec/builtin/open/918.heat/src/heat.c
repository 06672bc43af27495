/* Heat conduction by backward Euler steps, each solved by conjugate gradients.
 *
 * The plate is the square from 1 to 2, held at zero on its edges. Its conductivity is x^2 along x and
 * y^2 along y, so sin(m pi log2 x) / sqrt(x) is an exact mode along each axis, with a known rate of decay.
 * The solver takes a fixed number of iterations, so every machine does the same work; the residual is checked. */
#include "grid.h"

#define DIFFUSION_NUMBER 4.0 /* the time step over the square of the cell size */
#define ITERATIONS 120
#define MODES 3
#define COLD_WALL (-1.0) /* a ghost of the opposite sign puts zero on the edge */

typedef struct {
    Grid grid;
    double *west, *south; /* conductance of those faces of a cell, over one step */
    double *temperature, *residual, *direction, *product;
} Plate;

DEVICE_FUNCTION double mode_rate(int m) { return 0.25 + (m * PI / log(2.0)) * (m * PI / log(2.0)); }

/* The exact solution in space, after that many backward Euler steps. Finer plates get finer modes. */
DEVICE_FUNCTION double exact_temperature(int i, int j, int size, int steps)
{
    const double x = 1 + (i + 0.5) / size, y = 1 + (j + 0.5) / size, dt = DIFFUSION_NUMBER / size / size;
    const double phase_x = PI * log2(x), phase_y = PI * log2(y);
    double sum = 0;
    for (int mode = 0; mode < MODES; mode++) {
        const int m = 1 + mode * size / 64, n = 2 + mode * size / 90;
        sum += sin(m * phase_x) * sin(n * phase_y) * pow(1 + dt * (mode_rate(m) + mode_rate(n)), -steps);
    }
    return sum / sqrt(x * y);
}

static void initialise(Grid g, double *west, double *south, double *temperature)
{
    const int size = g.block.whole[0], i0 = g.block.first[0], j0 = g.block.first[1];
    FOR_2D(USING(west, south, temperature))
    for (int j = 0; j <= g.ny; j++)
        for (int i = 0; i <= g.nx; i++) {
            const double x = 1 + (double)(i0 + i) / size, y = 1 + (double)(j0 + j) / size;
            west[CELL(g, i, j, 0)] = DIFFUSION_NUMBER * x * x;
            south[CELL(g, i, j, 0)] = DIFFUSION_NUMBER * y * y;
            temperature[CELL(g, i, j, 0)] = exact_temperature(i0 + i, j0 + j, size, 0);
        }
}

/* Sets out = A in, where A takes a temperature one step back in time. Returns in . out. */
static double apply_operator(const Plate *p, double *restrict in, double *restrict out)
{
    const int nx = p->grid.nx, ny = p->grid.ny;
    const ptrdiff_t row = p->grid.row, origin = p->grid.origin;
    const double *west = p->west, *south = p->south;
    double dot = 0;
    exchange(p->grid, in, COLD_WALL);
    FOR_2D(USING(in, out, west, south) SUM(dot))
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < nx; i++) {
            const ptrdiff_t c = origin + j * row + i;
            out[c] = in[c] + west[c] * (in[c] - in[c - 1]) + west[c + 1] * (in[c] - in[c + 1]) +
                     south[c] * (in[c] - in[c - row]) + south[c + row] * (in[c] - in[c + row]);
            dot += in[c] * out[c];
        }
    return open_sum(dot);
}

/* Sets out = a + factor b. Any two may be the same array. */
static void combine(const Grid *g, double *out, const double *a, double factor, const double *b)
{
    const int nx = g->nx, ny = g->ny;
    const ptrdiff_t row = g->row, origin = g->origin;
    FOR_2D(USING(out, a, b))
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < nx; i++) {
            const ptrdiff_t c = origin + j * row + i;
            out[c] = a[c] + factor * b[c];
        }
}

/* Moves the temperature along the direction, and returns the square of the new residual. */
static double descend(const Plate *p, double distance)
{
    const int nx = p->grid.nx, ny = p->grid.ny;
    const ptrdiff_t row = p->grid.row, origin = p->grid.origin;
    double *restrict temperature = p->temperature, *restrict residual = p->residual;
    const double *direction = p->direction, *product = p->product;
    double square = 0;
    FOR_2D(USING(temperature, residual, direction, product) SUM(square))
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < nx; i++) {
            const ptrdiff_t c = origin + j * row + i;
            temperature[c] += distance * direction[c];
            residual[c] -= distance * product[c];
            square += residual[c] * residual[c];
        }
    return open_sum(square);
}

/* Solves A new = old, starting from old. Returns the root mean square of the residual. */
static double take_step(const Plate *p)
{
    apply_operator(p, p->temperature, p->product);
    combine(&p->grid, p->residual, p->temperature, -1, p->product);
    double square = descend(p, 0), keep = 0;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        combine(&p->grid, p->direction, p->residual, keep, p->direction);
        const double next = descend(p, square / apply_operator(p, p->direction, p->product));
        keep = next / square;
        square = next;
    }
    return sqrt(square / grid_whole_cells(p->grid));
}

static void report(Grid g, const double *temperature, int steps, double residual)
{
    const int size = g.block.whole[0], i0 = g.block.first[0], j0 = g.block.first[1];
    double square = 0, error = 0;
    FOR_2D(USING(temperature) SUM(square, error))
    for (int j = 0; j < g.ny; j++)
        for (int i = 0; i < g.nx; i++) {
            const double t = temperature[CELL(g, i, j, 0)], miss = t - exact_temperature(i0 + i, j0 + j, size, steps);
            square += t * t;
            error += miss * miss;
        }
    square = open_sum(square);
    open_figure("root mean square temperature", sqrt(square / grid_whole_cells(g)));
    open_figure("signature", grid_signature(g, temperature));
    open_check("mean residual of a step", residual, 1e-11);
    open_check("temperature against the exact modes", sqrt(open_sum(error) / square), 1e-3);
}

int main(int argc, char **argv)
{
    int arguments[2];
    start(argc, argv, "SIZE STEPS", arguments);
    const int size = arguments[0], steps = arguments[1];
    open_require(size >= 64, "the size must be at least 64");
    const Grid g = grid_of(open_split(size, size, 1, 1, OPEN_WALLS));
    const Plate plate = {g, zeros_new(g.cells), zeros_new(g.cells), zeros_new(g.cells),
                         zeros_new(g.cells), zeros_new(g.cells), zeros_new(g.cells)};
    initialise(g, plate.west, plate.south, plate.temperature);

    double residual = 0;
    open_core_begin();
    for (int step = 0; step < steps; step++)
        residual += take_step(&plate) / steps;
    open_core_end();

    report(g, plate.temperature, steps, residual);
    double *const fields[] = {plate.west,     plate.south,     plate.temperature,
                              plate.residual, plate.direction, plate.product};
    for (size_t f = 0; f < sizeof fields / sizeof *fields; f++)
        zeros_free(fields[f], g.cells);
    open_finish(grid_whole_cells(g) * steps * ITERATIONS);
    return 0;
}
