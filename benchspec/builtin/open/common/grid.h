/* Fields on a block of cells with one ring of ghost cells, and the exchange that fills the ghosts. */
#ifndef OPEN_GRID_H
#define OPEN_GRID_H

#include "layer.h"

/* Kernels take a Grid by value, so it holds no pointers. */
typedef struct {
    Block block;
    int nx, ny, nz;          /* cells in the block */
    ptrdiff_t row, plane;    /* steps to the next cell in y and z */
    ptrdiff_t origin, cells; /* where cell (0, 0, 0) is, and how many there are with the ghosts */
} Grid;

/* How a field with several values in a cell is laid out. */
typedef struct {
    int values;
    ptrdiff_t value_step, cell_step;
} Layout;

static inline int grid_ghosts(const Block *b, int axis) { return b->whole[axis] > 1; }

static inline Grid grid_of(Block b)
{
    Grid g;
    g.block = b;
    g.nx = b.n[0], g.ny = b.n[1], g.nz = b.n[2];
    g.row = g.nx + 2 * grid_ghosts(&b, 0);
    g.plane = g.row * (g.ny + 2 * grid_ghosts(&b, 1));
    g.cells = g.plane * (g.nz + 2 * grid_ghosts(&b, 2));
    g.origin = grid_ghosts(&b, 0) + g.row * grid_ghosts(&b, 1) + g.plane * grid_ghosts(&b, 2);
    return g;
}

#define CELL(g, i, j, k) ((g).origin + (i) + (j) * (g).row + (k) * (g).plane)
/* The cell's number in the whole box, which is the same at any rank count. */
#define CELL_ID(g, i, j, k) \
    ((g).block.first[0] + (i) + \
     (g).block.whole[0] * ((g).block.first[1] + (j) + (int64_t)(g).block.whole[1] * ((g).block.first[2] + (k))))

static inline double grid_whole_cells(Grid g) { return (double)g.block.whole[0] * g.block.whole[1] * g.block.whole[2]; }

/* One face of a field: `count` values along each of three strides. */
typedef struct {
    int count[3];
    ptrdiff_t step[3];
} Face;

static inline void pack_face(Face f, const double *field, ptrdiff_t start, double *buffer, ptrdiff_t offset)
{
    const int na = f.count[0], nb = f.count[1], nc = f.count[2];
    const ptrdiff_t sa = f.step[0], sb = f.step[1], sc = f.step[2];
    FOR_3D(USING(field, buffer) THREADS_IF(na * nb * nc > 4096))
    for (int c = 0; c < nc; c++)
        for (int b = 0; b < nb; b++)
            for (int a = 0; a < na; a++)
                buffer[offset + (c * nb + b) * na + a] = field[start + a * sa + b * sb + c * sc];
}

static inline void unpack_face(Face f, double *field, ptrdiff_t start, const double *buffer, ptrdiff_t offset,
                               double factor)
{
    const int na = f.count[0], nb = f.count[1], nc = f.count[2];
    const ptrdiff_t sa = f.step[0], sb = f.step[1], sc = f.step[2];
    FOR_3D(USING(field, buffer) THREADS_IF(na * nb * nc > 4096))
    for (int c = 0; c < nc; c++)
        for (int b = 0; b < nb; b++)
            for (int a = 0; a < na; a++)
                field[start + a * sa + b * sb + c * sc] = factor * buffer[offset + (c * nb + b) * na + a];
}

/* One buffer serves every exchange, and grows to the largest. */
static inline double *halo_buffer(ptrdiff_t count)
{
    static double *buffer;
    static ptrdiff_t capacity;
    if (count > capacity) {
        if (buffer)
            zeros_free(buffer, capacity);
        buffer = zeros_new(count);
        capacity = count;
    }
    return buffer;
}

static inline void exchange_along(int axis, const Grid *g, double *field, Layout layout, double wall)
{
    const Block *b = &g->block;
    const int u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2, n = b->n[axis], self = open_rank();
    const int *neighbour = b->neighbour[axis];
    const ptrdiff_t step[3] = {layout.cell_step, g->row * layout.cell_step, g->plane * layout.cell_step};
    const Face face = {{b->n[u] + 2 * grid_ghosts(b, u), b->n[v] + 2 * grid_ghosts(b, v), layout.values},
                       {step[u], step[v], layout.value_step}};
    const int count = face.count[0] * face.count[1] * face.count[2];
    double *buffer = halo_buffer(4 * (ptrdiff_t)count); /* out below, out above, in below, in above */

    for (int side = 0; side < 2; side++)
        pack_face(face, field, (side ? n : 1) * step[axis], buffer, side * count);
    if (n < b->whole[axis]) {
        to_host(buffer, 2 * sizeof(double) * count);
        open_swap(buffer, buffer + 2 * count, count, neighbour);
        to_device(buffer + 2 * count, 2 * sizeof(double) * count);
    }
    for (int side = 0; side < 2; side++) {
        const int at_wall = neighbour[side] == OPEN_NOBODY;
        const int part = at_wall ? side : neighbour[side] == self ? 1 - side : 2 + side;
        unpack_face(face, field, (side ? n + 1 : 0) * step[axis], buffer, part * count, at_wall ? wall : 1);
    }
}

/* Fills the ghosts, corners included. At a wall, a ghost gets `wall` times the cell beside it. */
static inline void exchange_values(Grid g, double *field, Layout layout, double wall)
{
    for (int axis = 0; axis < 3; axis++)
        if (grid_ghosts(&g.block, axis))
            exchange_along(axis, &g, field, layout, wall);
}

/* The same for a field with one value in a cell. */
static inline void exchange(Grid g, double *field, double wall)
{
    const Layout single = {1, 0, 1};
    exchange_values(g, field, single, wall);
}

/* The signature of a field with one value in a cell, over all ranks. It is about as large as those values. */
static inline double grid_signature(Grid g, const double *field)
{
    double sum = 0;
    FOR_3D(USING(field) SUM(sum))
    for (int k = 0; k < g.nz; k++)
        for (int j = 0; j < g.ny; j++)
            for (int i = 0; i < g.nx; i++)
                sum += random_weight(CELL_ID(g, i, j, k)) * field[CELL(g, i, j, k)];
    return open_sum(sum) / sqrt(grid_whole_cells(g));
}

#endif
