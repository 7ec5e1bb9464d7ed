/* The little of a mesh that needs numbers: points, orientation and area. */
#include "analysis/surface/mesh.h"

#include <math.h>

#include <flint/fmpq_mat.h>

#include "base/memory.h"
#include "cell/cursor.h"

/* An operation loses at most 2^-53 of its result, or far less than 2^-1000 by underflow. The factor
 * pays for the roundings of the radius itself. An overflow leaves a radius that is not finite. */
static crease_ball rounded(double middle, double radius)
{
    return (crease_ball){middle, (radius + fabs(middle) * 0x1p-53) * (1 + 0x1p-49) + 0x1p-1000};
}

static crease_ball plus(crease_ball a, int sign, crease_ball b)
{
    return rounded(a.middle + sign * b.middle, a.radius + b.radius);
}

static crease_ball times(crease_ball a, crease_ball b)
{
    return rounded(a.middle * b.middle,
                   fabs(a.middle) * b.radius + a.radius * (fabs(b.middle) + b.radius));
}

typedef struct {
    crease_ball at[3];
} vector;

static vector difference(vector to, vector from)
{
    for (int j = 0; j < 3; j++)
        to.at[j] = plus(to.at[j], -1, from.at[j]);
    return to;
}

static crease_ball cross_entry(const vector *a, const vector *b, int j)
{
    const int k = (j + 1) % 3, l = (j + 2) % 3;
    return plus(times(a->at[k], b->at[l]), -1, times(a->at[l], b->at[k]));
}

static const crease_ball *vertex_balls(crease_cursor *cursor)
{
    const crease_ball *balls;
    slong count;
    crease_cursor_generators(&balls, &count, cursor, CREASE_VERTICES, NULL);
    return balls;
}

void crease_surface_point(double point[3], crease_cursor *cursor, slong dim, slong vertex)
{
    point[2] = 0;
    crease_cursor_round(point, cursor, vertex, vertex_balls(cursor) + vertex * dim);
}

static int exact_orientation(crease_cursor *cursor, slong dim, const slong *vertices)
{
    fmpq *points = crease_rationals_new(2 * dim);
    fmpq_mat_t edges;
    fmpq_mat_init(edges, dim, dim);
    crease_cursor_exact_generator(points, cursor, vertices[0], NULL);
    for (slong k = 0; k < dim; k++) {
        crease_cursor_exact_generator(points + dim, cursor, vertices[k + 1], NULL);
        for (slong j = 0; j < dim; j++)
            fmpq_sub(fmpq_mat_entry(edges, k, j), points + dim + j, points + j);
    }
    fmpq_mat_det(points, edges);
    const int sign = fmpq_sgn(points);
    fmpq_mat_clear(edges);
    crease_rationals_free(points, 2 * dim);
    return sign;
}

int crease_surface_orientation(crease_cursor *cursor, slong dim, const slong *vertices)
{
    const crease_ball *balls = vertex_balls(cursor);
    vector corners[4] = {0};
    for (slong k = 0; k <= dim; k++)
        for (slong j = 0; j < dim; j++)
            corners[k].at[j] = balls[vertices[k] * dim + j];
    const vector a = difference(corners[1], corners[0]), b = difference(corners[2], corners[0]);
    const vector c =
        dim == 3 ? difference(corners[3], corners[0]) : (vector){{{0, 0}, {0, 0}, {1, 0}}};
    crease_ball determinant = {0, 0};
    for (int j = 0; j < 3; j++)
        determinant = plus(determinant, 1, times(cross_entry(&a, &b, j), c.at[j]));
    if (fabs(determinant.middle) > determinant.radius)
        return determinant.middle > 0 ? 1 : -1;
    return exact_orientation(cursor, dim, vertices);
}

/* A coordinate that was subnormal is off by 2^-1074; `scale` is at most 2^60. */
static vector scaled_vertex(const crease_mesh *mesh, slong vertex, double scale)
{
    vector v;
    for (int j = 0; j < 3; j++) {
        double x = mesh->points[3 * vertex + j] * scale;
        v.at[j] = (crease_ball){x, fabs(x) * 0x1p-52 + 0x1p-1000};
    }
    return v;
}

/* A segment's length, or twice a polygon's area. That is the length of a vector, which moves by no
 * more than its entries do together. Squares that underflow lose less than 2^-500 of it. */
static crease_ball facet_size(const crease_mesh *mesh, slong facet, double scale)
{
    const slong *corners, count = crease_mesh_facet(&corners, mesh, facet);
    const vector apex = scaled_vertex(mesh, corners[0], scale);
    vector spoke = difference(scaled_vertex(mesh, corners[1], scale), apex);
    vector sum = count == 2 ? spoke : (vector){0};
    for (slong k = 2; k < count; k++) {
        vector next = difference(scaled_vertex(mesh, corners[k], scale), apex);
        for (int j = 0; j < 3; j++)
            sum.at[j] = plus(sum.at[j], 1, cross_entry(&spoke, &next, j));
        spoke = next;
    }
    double squares = 0, radius = 0x1p-500;
    for (int j = 0; j < 3; j++) {
        squares += sum.at[j].middle * sum.at[j].middle;
        radius += sum.at[j].radius;
    }
    return rounded(sqrt(squares), radius + sqrt(squares) * 0x1p-51);
}

void crease_mesh_measure(crease_mesh *mesh)
{
    double largest = 0x1p-60;
    for (slong k = 0; k < 3 * mesh->counts[CREASE_MESH_VERTICES]; k++)
        largest = fmax(largest, fabs(mesh->points[k]));
    const int exponent = ilogb(largest);
    MPFR_DECL_INIT(lower, 128);
    MPFR_DECL_INIT(upper, 128);
    mpfr_set_zero(lower, 1);
    mpfr_set_zero(upper, 1);
    for (slong facet = 0; facet < mesh->counts[CREASE_MESH_FACETS]; facet++) {
        crease_ball size = facet_size(mesh, facet, ldexp(1, -exponent));
        mpfr_add_d(lower, lower, fmax(nextafter(size.middle - size.radius, -1), 0), MPFR_RNDD);
        mpfr_add_d(upper, upper, nextafter(size.middle + size.radius, INFINITY), MPFR_RNDU);
    }
    const long shift = mesh->counts[CREASE_MESH_DIM] == 3 ? 2 * exponent - 1 : exponent;
    MPFR_DECL_INIT(bound, 53);
    mpq_t exact;
    mpq_init(exact);
    for (int up = 0; up < 2; up++) {
        mpfr_mul_2si(bound, up ? upper : lower, shift, up ? MPFR_RNDU : MPFR_RNDD);
        mpfr_get_q(exact, bound);
        fmpq_set_mpq(up ? mesh->area_upper : mesh->area_lower, exact);
    }
    mpq_clear(exact);
}
