/* From a network and the options of a picture to its box, its axes and its kind. */
#include "report/picture.h"

#include "base/fail.h"
#include "base/memory.h"
#include "report/cache.h"

static crease_status check_inputs(const crease_net *net, const crease_picture_options *options,
                                  slong dim, crease_error *err)
{
    CREASE_REQUIRE((unsigned)options->colour <= CREASE_FILL_NONE, err);
    CREASE_REQUIRE((unsigned)options->axes <= CREASE_AXES_ORTHONORMAL, err);
    CREASE_REQUIRE(!options->anchors || crease_points_dim(options->anchors) == net->dim, err);
    if (dim < 1 || dim > 2)
        return crease_fail(err, CREASE_ESHAPE,
                           "%ld inputs cannot be drawn; give `slice` with three points for the "
                           "plane through them, or two for the line, or a `box` that fixes all "
                           "but two",
                           dim);
    if (dim == 1 && (options->colour != CREASE_FILL_DEGREE || options->boundary || options->graph ||
                     options->with_classes))
        return crease_fail(err, CREASE_ESHAPE, "%s two inputs, and there is one",
                           options->with_classes ? "`with_classes` needs"
                                                 : "`colour`, `boundary` and `graph` need");
    if (net->outputs == 0 &&
        (options->colour == CREASE_FILL_CLASS || options->boundary || options->with_classes))
        return crease_fail(err, CREASE_ESHAPE, "a network without outputs has no classes");
    if (options->points && crease_points_dim(options->points) != net->dim)
        return crease_fail(err, CREASE_ESHAPE, "the points have %ld coordinates for %ld inputs",
                           crease_points_dim(options->points), net->dim);
    return CREASE_OK;
}

/* The axes will have one scale, so a thin triangle gets room beside it. */
static void frame_anchors(crease_box *box, const crease_points *anchors)
{
    crease_box_around_points(box, anchors);
    fmpq *sides = crease_rationals_new(3);
    for (int j = 0; box->dim == 2 && j < 2; j++) {
        fmpq_sub(sides + j, box->high + j, box->low + j);
        fmpq_sub(sides + 1 - j, box->high + 1 - j, box->low + 1 - j);
        fmpq_div_2exp(sides + 2, sides + 1 - j, 1);
        fmpq_sub(sides + 2, sides + 2, sides + j);
        fmpq_div_2exp(sides + 2, sides + 2, 1);
        if (fmpq_sgn(sides + 2) > 0) {
            fmpq_sub(box->low + j, box->low + j, sides + 2);
            fmpq_add(box->high + j, box->high + j, sides + 2);
        }
    }
    crease_rationals_free(sides, 3);
}

/* A slice's own points are at 0 and 1 on its axes. */
static void choose_box(crease_box *box, const crease_net *net,
                       const crease_picture_options *options, const crease_run *run)
{
    if (options->axes == CREASE_AXES_SLICE)
        crease_box_parse(box, "-0.5:1.5", NULL);
    else if (options->axes == CREASE_AXES_ORTHONORMAL && options->anchors)
        frame_anchors(box, options->anchors);
    else if (options->points)
        crease_box_around_points(box, options->points);
    else
        crease_box_around_creases(box, net, run);
}

/* Returns the points in the free coordinates, and says which of them are in the box. */
static crease_points *project_points(bool *shown, slong *outside, const crease_domain *domain,
                                     const crease_points *points)
{
    slong count = crease_points_count(points), dim = domain->net->dim;
    fmpq *coordinates = crease_rationals_new(count * dim);
    for (slong i = 0; i < count; i++) {
        shown[i] =
            crease_domain_project(coordinates + i * dim, domain, crease_points_at(points, i));
        *outside += !shown[i];
    }
    crease_points *projected = NULL;
    crease_points_moved(&projected, points, coordinates, dim, NULL);
    crease_rationals_free(coordinates, count * dim);
    return projected;
}

static char *axis_name(const crease_figure *figure, const crease_domain *domain, crease_axes axes,
                       int j)
{
    static const char *const names[] = {"Input", "Feature", "Towards point", "Distance along axis"};
    const char *asked = crease_axis_label(figure, j, NULL);
    return asked ? crease_format("%s", asked)
                 : crease_format("%s %ld", names[axes],
                                 domain->input[j] + 1 + (axes == CREASE_AXES_SLICE));
}

static crease_status draw(crease_figure *figure, const crease_domain *domain,
                          const crease_picture_options *options, const crease_run *run,
                          crease_error *err)
{
    slong count = crease_points_count(options->points), outside = 0;
    bool *shown = crease_alloc(count + crease_points_count(options->anchors), sizeof(bool));
    crease_points *points =
        options->points ? project_points(shown, &outside, domain, options->points) : NULL;
    if (outside > 0)
        crease_figure_add_remark(
            figure, "%ld of the %ld points lie outside the box, and are not drawn", outside, count);
    crease_points *anchors =
        options->anchors ? project_points(shown + count, &outside, domain, options->anchors) : NULL;
    char *names[2] = {NULL, NULL};
    for (int j = 0; j < domain->net->dim; j++)
        names[j] = axis_name(figure, domain, options->axes, j);
    crease_picture picture = {options, domain, domain->net, domain->box,  run, {names[0], names[1]},
                              points,  shown,  anchors,     shown + count};
    slong regions = 0;
    crease_status status = (picture.net->dim == 1 ? crease_draw_function : crease_draw_regions)(
        figure, &regions, &picture, err);
    json_object_set_new(figure->facts, "regions", json_integer(regions));
    json_object_set_new(figure->facts, "box", crease_box_json(domain->whole_box));
    json_object_set_new(figure->facts, "notes", crease_json_notes(domain->whole_net));
    crease_points_free(points);
    crease_points_free(anchors);
    flint_free(names[0]);
    flint_free(names[1]);
    flint_free(shown);
    return status;
}

static crease_status frame_and_draw(crease_figure *figure, const crease_net *net,
                                    const crease_picture_options *options, const crease_run *run,
                                    crease_error *err)
{
    crease_box usual;
    crease_box_init(&usual, net->dim);
    crease_domain domain; /* It borrows the usual box, whose ends may still move. */
    crease_status status =
        crease_domain_init(&domain, net, options->box ? options->box : &usual, err);
    if (status == CREASE_OK)
        status = check_inputs(net, options, domain.net->dim, err);
    if (status == CREASE_OK && !options->box)
        choose_box(&usual, net, options, run);
    if (status == CREASE_OK)
        status = draw(figure, &domain, options, run, err);
    crease_domain_clear(&domain);
    crease_box_clear(&usual);
    return status;
}

crease_status crease_plot_regions(crease_figure **figure, const crease_net *net,
                                  const crease_picture_options *picture,
                                  const crease_figure_options *options, crease_error *err)
{
    crease_picture_options chosen = picture ? *picture : (crease_picture_options){0};
    crease_status status = crease_figure_begin(figure, "regions", options, err);
    if (status != CREASE_OK)
        return status;
    status = net ? frame_and_draw(*figure, net, &chosen, options ? options->run : NULL, err)
                 : crease_fail(err, CREASE_EINPUT, "there is no network");
    return crease_figure_end(figure, status, options, err);
}
